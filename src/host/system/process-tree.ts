import type { ChildProcess } from 'node:child_process'
import { setTimeout as delay } from 'node:timers/promises'
import pidtree from 'pidtree'
import { TREE_VARIABLE } from './environment'
import { mapInBatches, namesIn } from './files'
import { isAlive, procFields, ps, signal, takesSignals, variablesInPs } from './processes'
import { withoutSupervised } from './supervised'
import { endWindowsTree } from './windows-processes'

/** Time for Claude Code to write its transcript and for servers to close, before they are killed. */
const GRACE_MS = 2_000
const POLL_MS = 25
/** A child that inherited the pipes can hold them open long after its parent has died. */
const DRAIN_LIMIT_MS = 500

/** The process that we started. It leads its own process group. */
export interface Root {
  pid: number
  /** Once it has gone, its id may be given to another process. */
  isAlive: () => boolean
}

/** A root that is our own child, so that we hear of its exit. */
export interface Child extends Root {
  onExit(listener: () => void): void
}

/** Takes what `ps -E` printed, with each process's id first. */
export const markedInPs = (printed: string, variable: string) =>
  printed.split('\n').flatMap((line) => (variablesInPs(line).includes(variable) ? parseInt(line) : []))

async function markedProcesses(mark: string): Promise<number[]> {
  const variable = `${TREE_VARIABLE}=${mark}`
  if (process.platform === 'darwin') return markedInPs(await ps('-xE', '-o', 'pid=,command='), variable)
  const pids = (await namesIn('/proc')).map(Number).filter(Boolean)
  const marked = await mapInBatches(pids, async (pid) => (await procFields(pid, 'environ'))?.includes(variable))
  return pids.filter((_, index) => marked[index])
}

/** No process gets the id of a group that has members. So if one has the id of a root that has gone, the group is not ours. */
const groupOf = (root: Root | undefined) => (root && (root.isAlive() || !takesSignals(root.pid)) ? [-root.pid] : [])

async function members(mark: string | undefined, root: Root | undefined): Promise<number[]> {
  const descendants = root?.isAlive() ? await pidtree(root.pid, { root: true }).catch(() => [root.pid]) : []
  const marked = (mark ? await markedProcesses(mark) : []).filter((pid) => pid !== process.pid)
  return withoutSupervised([...new Set([...descendants, ...marked])], root?.pid)
}

async function survivorsAfter(limitMs: number, pids: number[]): Promise<number[]> {
  const deadline = Date.now() + limitMs
  // An id that was once seen free is not looked at again, since it may be another process's by then.
  for (let survivors = pids; ;) {
    const running = await Promise.all(survivors.map((pid) => isAlive(pid)))
    survivors = survivors.filter((_, index) => running[index])
    if (survivors.length === 0 || Date.now() > deadline) return survivors
    await delay(POLL_MS)
  }
}

/**
 * Ends a process and all that it started: politely first, then by force. With no root, only what bears the mark.
 * Claude Code's supervisor and its background sessions are spared. Windows has no polite way, and shows no marks.
 * `isOrphaned`: a new Taskdeck may soon start the same agent again, so only what bears the mark now is ended.
 */
export async function endProcessTree(mark: string, root?: Root, isOrphaned = false): Promise<void> {
  if (process.platform === 'win32') {
    if (root) await survivorsAfter(GRACE_MS, await endWindowsTree(root))
    return
  }
  const asked = await members(mark, root)
  for (const pid of [...groupOf(root), ...asked]) signal(pid, 'SIGTERM')
  // A dying process may have started others.
  const survivors = await survivorsAfter(GRACE_MS, asked)
  const forced = asked.length === 0 ? [] : [...survivors, ...(await members(isOrphaned ? undefined : mark, root))]
  for (const pid of [...groupOf(root), ...forced]) signal(pid, 'SIGKILL')
  await survivorsAfter(GRACE_MS, forced)
}

/** For the watchdog, whose agent has outlived Taskdeck. With no `pid`, the agent itself had exited before. */
export function endOrphan(mark: string, pid: number | undefined): Promise<void> {
  let hasGone = false
  const root = pid === undefined ? undefined : { pid, isAlive: () => !(hasGone ||= !takesSignals(pid)) }
  return endProcessTree(mark, root, true)
}

/** Ends a process and its group, and nothing that has left the group. Windows has no groups, so there only the process. */
export async function endProcessGroup(root: Root): Promise<void> {
  for (const name of ['SIGTERM', 'SIGKILL'] as const) {
    if (!root.isAlive()) return
    signal(process.platform === 'win32' ? root.pid : -root.pid, name)
    await survivorsAfter(GRACE_MS, [root.pid])
  }
}

/** Makes sure that a piped child's `close` event follows its exit. */
export function rootOf(child: ChildProcess): Child {
  child.on('exit', () => setTimeout(() => child.stdio.forEach((pipe) => pipe?.destroy()), DRAIN_LIMIT_MS).unref())
  return {
    pid: child.pid as number,
    isAlive: () => child.exitCode === null && child.signalCode === null,
    onExit: (listener) => void child.once('exit', listener),
  }
}

import { execFile, type ChildProcess } from 'node:child_process'
import { setTimeout as delay } from 'node:timers/promises'
import pidtree from 'pidtree'
import { TREE_VARIABLE } from './environment'
import { errorCode } from './file-errors'
import { mapInBatches, namesIn } from './files'
import { isAlive, procFields } from './processes'
import { withoutSupervised } from './supervised'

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

async function markedProcesses(mark: string): Promise<number[]> {
  const pids = (await namesIn('/proc')).map(Number).filter(Boolean)
  const hasMark = async (pid: number) => (await procFields(pid, 'environ'))?.includes(`${TREE_VARIABLE}=${mark}`)
  const marked = await mapInBatches(pids, hasMark)
  return pids.filter((pid, index) => marked[index] && pid !== process.pid)
}

/** A negative id names a process group. */
function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name)
  } catch (error) {
    if (errorCode(error) !== 'ESRCH' && errorCode(error) !== 'EPERM') throw error
  }
}

async function members(mark: string | undefined, root: Root | undefined): Promise<number[]> {
  const descendants = root?.isAlive() ? await pidtree(root.pid, { root: true }).catch(() => [root.pid]) : []
  return withoutSupervised([...new Set([...descendants, ...(mark ? await markedProcesses(mark) : [])])], root?.pid)
}

async function survivorsAfter(limitMs: number, pids: number[]): Promise<number[]> {
  const deadline = Date.now() + limitMs
  for (;;) {
    const running = await Promise.all(pids.map((pid) => isAlive(pid)))
    const survivors = pids.filter((_, index) => running[index])
    if (survivors.length === 0 || Date.now() > deadline) return survivors
    await delay(POLL_MS)
  }
}

/**
 * Ends a process and all that it started: politely first, then by force. With no root, only what bears the mark.
 * Claude Code's supervisor and its background sessions are spared, except on Windows.
 * `isOrphaned`: a new Taskdeck may soon start the same agent again, so only what bears the mark now is ended.
 */
export async function endProcessTree(mark: string, root?: Root, isOrphaned = false): Promise<void> {
  if (process.platform === 'win32') {
    if (root?.isAlive()) await new Promise((done) => execFile('taskkill', ['/pid', `${root.pid}`, '/T', '/F'], done))
    return
  }
  const group = root ? [-root.pid] : []
  const asked = await members(mark, root)
  for (const pid of [...group, ...asked]) signal(pid, 'SIGTERM')
  // A dying process may have started others.
  const survivors = await survivorsAfter(GRACE_MS, asked)
  const forced = asked.length === 0 ? [] : [...survivors, ...(await members(isOrphaned ? undefined : mark, root))]
  for (const pid of [...group, ...forced]) signal(pid, 'SIGKILL')
  await survivorsAfter(GRACE_MS, forced)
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
export function rootOf(child: ChildProcess): Root {
  child.on('exit', () => setTimeout(() => child.stdio.forEach((pipe) => pipe?.destroy()), DRAIN_LIMIT_MS).unref())
  return { pid: child.pid as number, isAlive: () => child.exitCode === null && child.signalCode === null }
}

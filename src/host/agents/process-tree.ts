import { execFile } from 'node:child_process'
import { readdir, readFile } from 'node:fs/promises'
import { setTimeout as delay } from 'node:timers/promises'
import pidtree from 'pidtree'
import { errorCode } from '../file-errors'

/** Everything that an agent starts inherits this variable, even a process that leaves the tree. */
export const TREE_VARIABLE = 'TASKDECK_AGENT'

/** Time for Claude Code to write its transcript and for servers to close, before they are killed. */
const GRACE_MS = 2_000
const POLL_MS = 25

export interface ProcessTree {
  /** The root, which also leads its own process group. */
  pid: number
  /** The value of `TREE_VARIABLE`. */
  mark: string
  /** Once the root has gone, its id may be given to another process. */
  isRootAlive(): boolean
}

const readProc = (pid: number, file: string) => readFile(`/proc/${pid}/${file}`, 'latin1').catch(() => '')

async function markedProcesses(mark: string): Promise<number[]> {
  if (process.platform !== 'linux') return []
  const marked = []
  for (const pid of (await readdir('/proc')).map(Number).filter(Boolean)) {
    if ((await readProc(pid, 'environ')).includes(`${TREE_VARIABLE}=${mark}\0`)) marked.push(pid)
  }
  return marked
}

/** A negative id names a process group. Returns whether anything was there. */
function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name)
  } catch (error) {
    if (errorCode(error) === 'ESRCH' || errorCode(error) === 'EPERM') return false
    throw error
  }
}

async function isRunning(pid: number): Promise<boolean> {
  // A zombie takes signals for as long as nobody collects it.
  return signal(pid, 0) && !/\) Z /.test(await readProc(pid, 'stat'))
}

async function members(tree: ProcessTree): Promise<number[]> {
  const descendants = tree.isRootAlive() ? await pidtree(tree.pid, { root: true }).catch(() => [tree.pid]) : []
  return [...new Set([...descendants, ...(await markedProcesses(tree.mark))])]
}

async function survivorsAfter(limitMs: number, pids: number[]): Promise<number[]> {
  const deadline = Date.now() + limitMs
  for (;;) {
    const running = await Promise.all(pids.map(isRunning))
    const survivors = pids.filter((_, index) => running[index])
    if (survivors.length === 0 || Date.now() > deadline) return survivors
    await delay(POLL_MS)
  }
}

/** Ends a process and all that it started: politely first, then by force. */
export async function endProcessTree(tree: ProcessTree): Promise<void> {
  if (process.platform === 'win32') {
    if (tree.isRootAlive()) await new Promise((done) => execFile('taskkill', ['/pid', `${tree.pid}`, '/T', '/F'], done))
    return
  }
  const asked = await members(tree)
  for (const pid of [-tree.pid, ...asked]) signal(pid, 'SIGTERM')
  // A dying process may have started others.
  const forced = [...(await survivorsAfter(GRACE_MS, asked)), ...(await members(tree))]
  for (const pid of [-tree.pid, ...forced]) signal(pid, 'SIGKILL')
  await survivorsAfter(GRACE_MS, forced)
}

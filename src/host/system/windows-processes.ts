// Windows has no process groups or signals, gives an id out again at once, and goes on naming a parent that has gone.
import { join } from 'node:path'
import { capture } from './capture'
import { signal } from './processes'
import { SUPERVISION_FLAGS } from './supervised'

export interface WindowsProcess {
  pid: number
  parentPid: number
  startedAt: number
  /** It is Claude Code's supervisor, or holds one of its background sessions. */
  supervises: boolean
}

const QUERY_LIMIT_MS = 15_000
const QUERY =
  "Get-CimInstance Win32_Process | ForEach-Object { '{0} {1} {2:o} {3}' -f $_.ProcessId, $_.ParentProcessId, " +
  `$_.CreationDate, ($_.CommandLine -match ' (${SUPERVISION_FLAGS.join('|')})( |$)') }`

export const readProcessTable = (printed: string): WindowsProcess[] =>
  [...printed.matchAll(/^(\d+) (\d+) (\S+) (True|False)/gm)].map(([, pid, parentPid, time = '', supervises]) => ({
    pid: Number(pid),
    parentPid: Number(parentPid),
    startedAt: Date.parse(time),
    supervises: supervises === 'True',
  }))

/** Empty where PowerShell may not run. */
export function windowsProcesses(): Promise<WindowsProcess[]> {
  const { env } = process
  const powershell = join(env.SystemRoot ?? 'C:\\Windows', 'System32', 'WindowsPowerShell', 'v1.0', 'powershell.exe')
  const args = ['-NoProfile', '-NonInteractive', '-Command', QUERY]
  return capture(powershell, args, env, QUERY_LIMIT_MS).then(readProcessTable, () => [])
}

/** A process and its descendants, less the supervised. One that is older than its parent had an earlier parent of that id. */
export function treeIn(table: WindowsProcess[], rootPid: number): number[] {
  const tree = new Set(table.filter(({ pid }) => pid === rootPid))
  for (const parent of tree)
    for (const child of table)
      if (child.parentPid === parent.pid && child.startedAt >= parent.startedAt && !child.supervises) tree.add(child)
  return [...new Set([rootPid, ...[...tree].map(({ pid }) => pid)])]
}

/** Gives the ids that it has ended. A root that lives after the table was read had its id all the while. */
export async function endWindowsTree(
  root: { pid: number; isAlive: () => boolean },
  list = windowsProcesses,
): Promise<number[]> {
  const table = root.isAlive() ? await list() : []
  const pids = root.isAlive() ? treeIn(table, root.pid) : []
  for (const pid of pids) signal(pid, 'SIGKILL')
  return pids
}

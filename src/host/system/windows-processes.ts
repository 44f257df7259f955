// Windows has no process groups or signals, gives an id out again at once, and goes on naming a parent that has gone.
import { join } from 'node:path'
import { capture } from './capture'
import { signal } from './processes'
import { SUPERVISION_FLAGS } from './supervised'

export interface WindowsProcess {
  pid: number
  parentPid: number
  startedAt: number
  /** The same time as PowerShell writes it, to the millisecond. */
  startText: string
  /** It is Claude Code's supervisor, or holds one of its background sessions. */
  supervises: boolean
}

const QUERY_LIMIT_MS = 15_000
const QUERY =
  "Get-CimInstance Win32_Process | ForEach-Object { '{0} {1} {2:o} {3}' -f $_.ProcessId, $_.ParentProcessId, " +
  `$_.CreationDate, ($_.CommandLine -match ' (${SUPERVISION_FLAGS.join('|')})( |$)') }`

export const readProcessTable = (printed: string): WindowsProcess[] =>
  [...printed.matchAll(/^(\d+) (\d+) ([\dT:.+Z-]+) (True|False)/gm)].map(
    ([, pid, parentPid, time = '', supervises]) => ({
      pid: Number(pid),
      parentPid: Number(parentPid),
      startedAt: Date.parse(time),
      startText: time.replace(/(\.\d{3}).*/, '$1'),
      supervises: supervises === 'True',
    }),
  )

/** Empty where PowerShell may not run. */
function inPowerShell(script: string): Promise<string> {
  const { env } = process
  const powershell = join(env.SystemRoot ?? 'C:\\Windows', 'System32', 'WindowsPowerShell', 'v1.0', 'powershell.exe')
  return capture(powershell, ['-NoProfile', '-NonInteractive', '-Command', script], env, QUERY_LIMIT_MS).catch(() => '')
}

export const windowsProcesses = () => inPowerShell(QUERY).then(readProcessTable)

/** Ends each process that is still the one that was listed. An open handle keeps its id from being given out meanwhile. */
export function endingScript(processes: WindowsProcess[]): string {
  const listed = processes.map(({ pid, startText }) => `'${pid} ${startText}'`).join()
  const found = `(('{0} {1:o}' -f $_.Id, $_.StartTime) -replace '(\\.\\d{3}).*', '$1')`
  return (
    `Get-Process -Id ${processes.map(({ pid }) => pid).join()} -ErrorAction Ignore | ` +
    `Where-Object { $_.Handle -and (@(${listed}) -contains ${found}) } | Stop-Process -Force`
  )
}

/** A process's descendants, less the supervised. One that is older than its parent had an earlier parent of that id. */
export function descendantsIn(table: WindowsProcess[], rootPid: number): WindowsProcess[] {
  const tree = new Set(table.filter(({ pid }) => pid === rootPid))
  for (const parent of tree)
    for (const child of table)
      if (child.parentPid === parent.pid && child.startedAt >= parent.startedAt && !child.supervises) tree.add(child)
  return [...tree].filter(({ pid }) => pid !== rootPid)
}

/** Gives the ids that it meant to end. A root that lives after the table was read had its id all the while. */
export async function endWindowsTree(
  root: { pid: number; isAlive: () => boolean },
  run = inPowerShell,
): Promise<number[]> {
  const table = root.isAlive() ? readProcessTable(await run(QUERY)) : []
  if (!root.isAlive()) return []
  signal(root.pid, 'SIGKILL')
  const descendants = descendantsIn(table, root.pid)
  if (descendants.length > 0) await run(endingScript(descendants))
  return [root.pid, ...descendants.map(({ pid }) => pid)]
}

// Tells a process from a later one with the same id, where there is no `/proc` to ask.
import { ps } from './processes'

/** `ps` gives whole seconds, and clocks get set. An id is not given out again this soon after its process began. */
const SLACK_MS = 60_000
/** Asking takes a process of its own, and PowerShell half a second. */
const KEPT_MS = 5 * 60_000

const verdicts = new Map<string, Promise<boolean>>()

/** Not a number if the system does not say. */
async function startTimeOf(pid: number, platform: NodeJS.Platform): Promise<number> {
  if (platform !== 'win32') return Date.parse(`${(await ps('-o', 'lstart=', '-p', `${pid}`)).trim()} UTC`)
  const table = await (await import('./windows-processes')).windowsProcesses()
  return table.find((row) => row.pid === pid)?.startedAt ?? NaN
}

/** Whether the id now belongs to a process that began after `knownAt`, when the one that we mean was running. */
export function isReused(pid: number, knownAt: number | undefined, platform = process.platform): Promise<boolean> {
  if (platform === 'linux' || !knownAt || Date.now() - knownAt < SLACK_MS) return Promise.resolve(false)
  const key = `${pid} ${knownAt}`
  if (!verdicts.has(key)) setTimeout(() => verdicts.delete(key), KEPT_MS).unref()
  const verdict = verdicts.get(key) ?? startTimeOf(pid, platform).then((time) => time > knownAt + SLACK_MS)
  verdicts.set(key, verdict)
  return verdict
}

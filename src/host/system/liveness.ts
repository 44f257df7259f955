// Guesses whether a log's program still runs, since a log does not say that it has died.
import { readlink, realpath } from 'node:fs/promises'
import { mapInBatches, namesIn, textIn } from './files'

/** With no process to ask, a log that has been silent for this long is taken to have ended. */
export const SILENCE_MS = 10 * 60_000
/** Looking at every process's open files is too dear to do more often. */
export const LIVENESS_MS = 15_000

async function writes(pid: string, path: string): Promise<boolean> {
  for (const descriptor of await namesIn(`/proc/${pid}/fd`)) {
    if ((await readlink(`/proc/${pid}/fd/${descriptor}`).catch(() => '')) !== path) continue
    // The last octal digit of the flags is zero for a reader.
    if (/^flags:\s*\d*[12]$/m.test((await textIn(`/proc/${pid}/fdinfo/${descriptor}`)) ?? '')) return true
  }
  return false
}

/** `lastSign` is the time of its last record, or when it was last seen to grow. `changedAt` is the file's own. */
export async function mayBeWritten(path: string, lastSign: number | undefined, changedAt: number): Promise<boolean> {
  // Copying an old log makes its file new, so the file's time counts only where open files cannot be seen.
  const isLinux = process.platform === 'linux'
  if (Date.now() - (lastSign ?? (isLinux ? 0 : changedAt)) < SILENCE_MS) return true
  if (!isLinux) return false
  const real = await realpath(path).catch(() => path)
  const pids = (await namesIn('/proc')).filter((name) => /^\d+$/.test(name))
  return (await mapInBatches(pids, (pid) => writes(pid, real))).includes(true)
}

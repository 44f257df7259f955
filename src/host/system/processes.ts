// What the system tells of other processes. Beyond whether one lives, only Linux tells anything.
import { errorCode } from './file-errors'
import { textIn } from './files'

/** The fields of a file in `/proc`, or undefined where it cannot be read. */
export async function procFields(pid: number, file: 'environ' | 'cmdline'): Promise<string[] | undefined> {
  return (await textIn(`/proc/${pid}/${file}`))?.split('\0')
}

/** The fields of `/proc/PID/stat` from the state on. */
async function statFields(pid: number): Promise<string[] | undefined> {
  const stat = await textIn(`/proc/${pid}/stat`)
  return stat?.slice(stat.lastIndexOf(')') + 2).split(' ')
}

export const startTicksOf = async (pid: number) => (await statFields(pid))?.[19]

export function takesSignals(pid: number): boolean {
  try {
    return Number.isInteger(pid) && pid > 0 && process.kill(pid, 0)
  } catch (error) {
    return errorCode(error) === 'EPERM'
  }
}

/** `startTicks` tells a process from a later one that was given the same id. */
export async function isAlive(pid: number, startTicks?: string): Promise<boolean> {
  if (!takesSignals(pid)) return false
  const fields = await statFields(pid)
  if (!fields) return true
  // A zombie takes signals for as long as nobody collects it.
  return fields[0] !== 'Z' && (startTicks === undefined || fields[19] === startTicks)
}

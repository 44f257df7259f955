// What the system tells of other processes: Linux in `/proc`, and macOS through `ps`.
import { errorCode } from './file-errors'
import { textIn } from './files'

const PS_LIMIT_MS = 5_000

/** Empty if it fails. Its code is loaded late, since Linux never needs it. */
export async function ps(...args: string[]): Promise<string> {
  const { capture } = await import('./capture')
  // In any other locale, `ps` would escape letters that are not ASCII, or translate its dates.
  return capture('/bin/ps', ['-ww', ...args], { LC_ALL: 'en_US.UTF-8', TZ: 'UTC' }, PS_LIMIT_MS).catch(() => '')
}

/** `ps -E` prints the variables after the arguments, and parts them only by spaces, which a value can hold too. */
export const variablesInPs = (line: string) =>
  line
    .trimEnd()
    .split(/ (?=[A-Za-z_][^\s=]*=)/)
    .slice(1)

/** Its flags, each followed by all that comes before the next. */
export const argumentsInPs = (line: string) =>
  line
    .trimEnd()
    .split(/ (?=-)/)
    .flatMap((part) => /^(-\S*) (.*)/.exec(part)?.slice(1) ?? part)

/** A process's variables or arguments. Undefined on Windows. macOS hides the variables of its own programs, such as `sh`. */
export async function procFields(
  pid: number,
  file: 'environ' | 'cmdline',
  platform = process.platform,
): Promise<string[] | undefined> {
  if (platform === 'win32') return undefined
  if (platform !== 'darwin') return (await textIn(`/proc/${pid}/${file}`))?.split('\0')
  const query = ['-o', 'command=', '-p', `${pid}`]
  return file === 'environ' ? variablesInPs(await ps('-E', ...query)) : argumentsInPs(await ps(...query))
}

/** A negative id names a process group. */
export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name)
  } catch (error) {
    if (errorCode(error) !== 'ESRCH' && errorCode(error) !== 'EPERM') throw error
  }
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

import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { clip, oneLine } from '../../core/text'

export const MAX_LOG_BYTES = 512 * 1024
const MAX_ENTRY = 4_000
/** API keys, to be masked. None should reach the log, but a path or a name could have one pasted into it. */
const KEY = /\b(sk|ghp|gho|github_pat|xox[a-z])[-_][\w-]{16,}/g

export const errorLogPath = (dataFolder: string) => join(dataFolder, 'errors.log')

/** Takes Taskdeck's own words and stack traces. A full file replaces the one before it. */
export class RotatedLog {
  #last?: string

  constructor(
    private readonly path: string,
    private readonly title: string,
  ) {}

  /** Writes at once, since the process may be about to die. */
  add(text: string): void {
    if (text === this.#last) return
    this.#last = text
    const lines = clip(text.replace(KEY, '[key]'), MAX_ENTRY).split('\n').map(oneLine)
    try {
      const entry = `${new Date().toISOString()} ${lines.join('\n  ')}\n`
      appendFileSync(this.prepare(Buffer.byteLength(entry)), entry)
    } catch {
      // The log itself has failed, so there is nowhere to report this.
    }
  }

  /** Makes sure that the file exists and has room. Returns its path. */
  prepare(bytesToCome = 0): string {
    const { path, title } = this
    const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0
    const isFull = size + bytesToCome > MAX_LOG_BYTES
    if (isFull) renameSync(path, path.replace(/log$/, 'old.log'))
    mkdirSync(dirname(path), { recursive: true })
    if (isFull || size === 0)
      appendFileSync(path, `Taskdeck ${title}, format 1. It holds no prompts, keys or output of agents.\n`, {
        mode: 0o600,
      })
    return path
  }
}

export const errorLogIn = (dataFolder: string) => new RotatedLog(errorLogPath(dataFolder), 'error log')
/** When and why the host started and ended, and what it stopped unasked. */
export const hostLogIn = (dataFolder: string) => new RotatedLog(join(dataFolder, 'host.log'), 'host log')

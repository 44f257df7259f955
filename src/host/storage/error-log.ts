import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { clip, oneLine } from '../../core/text'

export const MAX_LOG_BYTES = 512 * 1024
const MAX_ENTRY = 4_000
const HEADER = 'Taskdeck error log, format 1. It holds no prompts, keys or output of agents.\n'
/** API keys, to be masked. None should reach the log, but a path or a name could have one pasted into it. */
const KEY = /\b(sk|ghp|gho|github_pat|xox[a-z])[-_][\w-]{16,}/g

export const errorLogPath = (dataFolder: string) => join(dataFolder, 'errors.log')

/** Takes Taskdeck's own words and stack traces. A full file replaces the one before it. */
export class ErrorLog {
  readonly #path: string
  #last?: string

  constructor(dataFolder: string) {
    this.#path = errorLogPath(dataFolder)
  }

  /** Writes at once, since the process may be about to die. */
  add(text: string): void {
    if (text === this.#last) return
    this.#last = text
    const lines = clip(text.replace(KEY, '[key]'), MAX_ENTRY).split('\n').map(oneLine)
    try {
      const entry = `${new Date().toISOString()} ${lines.join('\n  ')}\n`
      appendFileSync(this.prepare(Buffer.byteLength(entry)), entry)
    } catch {
      // The error log itself has failed, so there is nowhere to report this.
    }
  }

  /** Makes sure that the file exists and has room. Returns its path. */
  prepare(bytesToCome = 0): string {
    const path = this.#path
    const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0
    const isFull = size + bytesToCome > MAX_LOG_BYTES
    if (isFull) renameSync(path, path.replace(/log$/, 'old.log'))
    mkdirSync(dirname(path), { recursive: true })
    if (isFull || size === 0) appendFileSync(path, HEADER, { mode: 0o600 })
    return path
  }
}

import { readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { AgentInfo } from '../../core/agent/info'
import { LogReader } from '../../core/agent/log-reader'
import { errorCode, whyFileFailed } from '../system/file-errors'
import { LAZY_BACKSTOP_MS } from '../system/folder-watch'
import { Follower } from '../system/follower'
import { isUnchanged, stampOf, type Stamp } from '../system/stamp'

const MAX_BYTES = 1024 * 1024
const MAX_WARNINGS = 5
/** A file that is unreadable for less than this is only being written. */
const PATIENCE_MS = 1_000

/** Follows `.claude/progress.json` in an agent's folder. */
export class PhaseWatch {
  phase: AgentInfo['phase']
  readonly #path: string
  readonly #follower = new Follower(() => this.#update(), { backstopMs: LAZY_BACKSTOP_MS })
  #stamp?: Stamp

  constructor(
    folder: string,
    private readonly changed: () => void,
  ) {
    this.#path = join(folder, '.claude', 'progress.json')
    this.#follower.watch([join(folder, '.claude')], (name) => name === 'progress.json')
    void this.#follower.read()
  }

  close(): void {
    this.#follower.close()
  }

  async #update(): Promise<void> {
    const phase = await this.#read().catch((error: unknown) =>
      ['ENOENT', 'ENOTDIR'].includes(errorCode(error) ?? '') ? undefined : { trouble: whyFileFailed(error) },
    )
    if (phase === this.phase) return
    this.phase = phase
    this.changed()
  }

  async #read(): Promise<AgentInfo['phase']> {
    const stats = await stat(this.#path)
    const stamp = stampOf(stats)
    if (isUnchanged(this.#stamp, stamp)) return this.phase
    const reader = new LogReader({ onlyLists: true })
    if (stats.isFile() && stats.size <= MAX_BYTES) reader.push(await readFile(this.#path))
    reader.finish()
    const { phase, warnings } = reader.contents
    if (!phase && Math.abs(Date.now() - stats.mtimeMs) < PATIENCE_MS) {
      this.#follower.readAgainIn(PATIENCE_MS)
      return this.phase
    }
    this.#stamp = stamp
    if (!phase) return { trouble: reader.skipped.cause ?? 'it is not a known format' }
    return warnings.length > 0 ? { ...phase, warnings: warnings.slice(0, MAX_WARNINGS) } : phase
  }
}

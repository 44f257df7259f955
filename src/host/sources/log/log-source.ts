import { basename, dirname } from 'node:path'
import { unreadableLog } from '../../../core/log/problems'
import { LogFile } from '../../logs/log-file'
import type { LogTab, StoredTab } from '../../storage/tab-format'
import { errorCode, whyFileFailed } from '../../system/file-errors'
import { Follower } from '../../system/follower'
import { Spool } from '../../system/spool'
import type { Source, SourceContext, SourceInfo } from '../source'

/** Follows a log file of any format as it grows, is truncated or is replaced. */
export class LogSource implements Source {
  readonly #file: LogFile
  readonly #follower = new Follower(() => this.#update())
  #trouble?: string

  constructor(
    private readonly tab: LogTab,
    private readonly context: SourceContext,
  ) {
    this.#file = new LogFile(tab.path, { folder: dirname(tab.path), details: new Spool() })
    this.#follower.watch([dirname(tab.path)], (name) => name === basename(tab.path))
    void this.#follower.read()
  }

  get fold() {
    return this.#file.reader.fold
  }

  get info(): SourceInfo {
    const { path, reader, stage } = this.#file
    const { facts, phase } = this.fold
    const common = { kind: 'watched', folder: dirname(path), facts, phase } as const
    const why = this.#trouble ?? (stage === 'reading' ? undefined : reader.refusal)
    if (why)
      return {
        ...common,
        status: 'failed',
        problem: unreadableLog(path, why),
        cannotResume: `It cannot be read: ${why}.`,
      }
    if (stage === 'ended')
      return { ...common, status: 'ended', cannotResume: 'This is a log, and nothing seems to be writing it.' }
    const status = reader.isWorking ? 'working' : 'idle'
    return { ...common, status, isLoading: stage === 'reading', cannotResume: 'This is a log.' }
  }

  shows(tab: StoredTab): boolean {
    return tab.kind === 'log' && tab.path === this.tab.path
  }

  save(): LogTab {
    return this.tab
  }

  close(): void {
    this.#follower.close()
  }

  async #update(): Promise<void> {
    try {
      await this.#file.read()
      this.#trouble = undefined
    } catch (error) {
      // A file that is being replaced is gone for a moment.
      if (errorCode(error) !== 'ENOENT' || this.#file.stage === 'reading') this.#trouble = whyFileFailed(error)
    }
    this.context.changed()
  }
}

import { basename, dirname } from 'node:path'
import type { AgentInfo } from '../../../core/protocol/requests'
import { unreadableLog, type Problem } from '../../../core/log/problems'
import type { Agent } from '../source'
import { PLAIN_INFO } from '../plain-info'
import { errorCode, whyFileFailed } from '../../system/file-errors'
import type { LogTab } from '../../storage/tab-format'
import { LogFile } from '../../logs/log-file'
import { Follower } from '../../system/follower'
import { Spool } from '../../system/spool'

/** Follows a log file of any format as it grows, is truncated or is replaced. */
export class LogAgent implements Agent {
  readonly id: string
  readonly path: string
  name: string
  draft = ''
  readonly #file: LogFile
  #trouble?: string
  readonly #follower = new Follower(() => this.#update())

  constructor(
    tab: LogTab,
    private readonly changed: () => void,
  ) {
    this.id = tab.id
    this.path = tab.path
    this.name = tab.name
    this.#file = new LogFile(tab.path, { folder: dirname(tab.path), details: new Spool() })
    this.#follower.watch([dirname(tab.path)], (name) => name === basename(tab.path))
    void this.#follower.read()
  }

  get log() {
    return this.#file.reader.fold.log
  }

  get lists() {
    return this.#file.reader.fold.lists
  }

  get info(): AgentInfo {
    const { reader, stage } = this.#file
    const [isCaughtUp, isClosed] = [stage !== 'reading', stage === 'ended']
    const why = this.#trouble ?? (isCaughtUp ? reader.refusal : undefined)
    const problem: Problem | null = why === undefined ? null : unreadableLog(this.path, why)
    return {
      ...PLAIN_INFO,
      ...reader.fold.facts,
      id: this.id,
      kind: 'watched',
      name: this.name,
      folder: dirname(this.path),
      phase: reader.fold.phase ?? null,
      problem,
      isLoading: !isCaughtUp && !problem,
      status: problem ? 'failed' : isClosed ? 'ended' : reader.isWorking ? 'working' : 'idle',
      cannotResume: why
        ? `It cannot be read: ${why}.`
        : `This is a log${isClosed ? ', and nothing seems to be writing it' : ''}.`,
    }
  }

  get stored(): LogTab {
    return { id: this.id, kind: 'log', name: this.name, path: this.path }
  }

  close(): Promise<void> {
    return Promise.resolve(this.#follower.close())
  }

  async #update(): Promise<void> {
    try {
      await this.#file.read()
      this.#trouble = undefined
    } catch (error) {
      // A file that is being replaced is gone for a moment.
      if (errorCode(error) !== 'ENOENT' || this.#file.stage === 'reading') this.#trouble = whyFileFailed(error)
    }
    this.changed()
  }
}

import { basename, dirname } from 'node:path'
import type { AgentInfo } from '../../../core/protocol/requests'
import { unreadableLog, type Problem } from '../../../core/log/problems'
import { ProgramOutput } from '../../../core/agent/program-output'
import type { Agent } from '../source'
import { PLAIN_INFO } from '../plain-info'
import { errorCode, whyFileFailed } from '../../system/file-errors'
import type { LogTab } from '../../storage/tab-format'
import { coalesce } from '../../system/coalesce'
import { FolderWatch } from '../../system/folder-watch'
import { FileTail, LogReplacedError } from '../../system/file-tail'
import { LIVENESS_MS, mayBeWritten } from '../../system/liveness'
import { Spool } from '../../system/spool'

/** One pass over one file. */
interface Reading {
  tail: FileTail
  output: ProgramOutput
  /** When it was last seen to grow. Until then, a record with no time of its own has none. */
  grewAt?: number
  isCaughtUp: boolean
  /** It has been taken to have ended, so anything more means reading it again. */
  isClosed: boolean
  checkedAt: number
}

/** Follows a log file of any format as it grows, is truncated or is replaced. */
export class LogAgent implements Agent {
  readonly id: string
  readonly path: string
  name: string
  draft = ''
  #reading: Reading
  #trouble?: string
  readonly #watch: FolderWatch

  constructor(
    tab: LogTab,
    private readonly changed: () => void,
  ) {
    this.id = tab.id
    this.path = tab.path
    this.name = tab.name
    this.#reading = this.#newReading()
    this.#watch = new FolderWatch(
      dirname(tab.path),
      () => void this.#refresh(),
      (name) => name === basename(tab.path),
    )
    void this.#refresh()
  }

  get log() {
    return this.#reading.output.log
  }

  get lists() {
    return this.#reading.output.reader.contents.lists
  }

  get info(): AgentInfo {
    const { output, isCaughtUp, isClosed } = this.#reading
    const why = this.#trouble ?? (isCaughtUp ? output.reader.refusal() : undefined)
    const problem: Problem | null = why === undefined ? null : unreadableLog(this.path, why)
    return {
      ...PLAIN_INFO,
      ...output.facts,
      id: this.id,
      kind: 'watched',
      name: this.name,
      folder: dirname(this.path),
      phase: output.reader.contents.phase ?? null,
      problem,
      isLoading: !isCaughtUp && !problem,
      status: problem ? 'failed' : isClosed ? 'ended' : output.reader.isWorking ? 'working' : 'idle',
      cannotResume: why
        ? `It cannot be read: ${why}.`
        : `This is a log${isClosed ? ', and nothing seems to be writing it' : ''}.`,
    }
  }

  get stored(): LogTab {
    return { id: this.id, kind: 'log', name: this.name, path: this.path }
  }

  close(): Promise<void> {
    return Promise.resolve(this.#watch.close())
  }

  #newReading(grewAt?: number): Reading {
    const now = () => (reading.isCaughtUp ? Date.now() : undefined)
    const output = new ProgramOutput({ folder: dirname(this.path), details: new Spool(), now })
    const reading: Reading = {
      tail: new FileTail(this.path),
      output,
      grewAt,
      isCaughtUp: false,
      isClosed: false,
      checkedAt: 0,
    }
    return reading
  }

  readonly #refresh = coalesce(async () => {
    try {
      await this.#read(this.#reading).catch((error: unknown) => {
        if (!(error instanceof LogReplacedError)) throw error
        return this.#read(this.#newReading(Date.now()))
      })
      this.#trouble = undefined
    } catch (error) {
      // A file that is being replaced is gone for a moment.
      if (errorCode(error) !== 'ENOENT' || !this.#reading.isCaughtUp) this.#trouble = whyFileFailed(error)
    }
    this.changed()
  })

  async #read(reading: Reading): Promise<void> {
    const { tail, output } = reading
    for await (const bytes of tail.read()) {
      if (reading.isClosed) throw new LogReplacedError()
      if (reading.isCaughtUp) reading.grewAt = Date.now()
      output.push(bytes)
    }
    output.pause()
    if (!reading.isClosed && Date.now() - reading.checkedAt > LIVENESS_MS) {
      reading.checkedAt = Date.now()
      const { lastAt } = output.reader
      reading.isClosed = !(await mayBeWritten(this.path, reading.grewAt ?? lastAt, tail.changedAt))
      if (reading.isClosed) output.end(lastAt)
    }
    reading.isCaughtUp = true
    this.#reading = reading
  }
}

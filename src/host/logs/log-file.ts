import { LogReader, type LogOptions } from '../../core/agent/log-reader'
import { Transcript } from '../claude/transcript'
import { FileTail, LogReplacedError } from '../system/file-tail'
import { LIVENESS_MS, mayBeWritten } from '../system/liveness'

/** One reading of the file, from its start. */
interface Pass {
  reader: LogReader
  input: FileTail | Transcript
  /** `ended`: nothing seems to be writing it, so anything more means a new pass. */
  stage: 'reading' | 'live' | 'ended'
  /** When it was last seen to grow. */
  grewAt?: number
  checkedAt: number
}

export interface ReadOptions {
  /** No later read will follow. */
  isFinal?: boolean
  /** Whether to check if the log's program has ended, which takes a look at every process. */
  mayHaveEnded?: (reader: LogReader) => boolean
}

/** A log file of any format, for a tab or a command. Each read takes in what is new, or all of it if it was replaced. */
export class LogFile {
  #pass: Pass

  constructor(
    readonly path: string,
    private readonly options: LogOptions,
  ) {
    this.#pass = this.#newPass()
  }

  get reader(): LogReader {
    return this.#pass.reader
  }

  get stage(): Pass['stage'] {
    return this.#pass.stage
  }

  async read(options: ReadOptions = {}): Promise<void> {
    for (let pass = this.#pass; ; pass = this.#newPass(Date.now())) {
      try {
        await this.#readOn(pass, options)
        return void (this.#pass = pass)
      } catch (error) {
        if (!(error instanceof LogReplacedError)) throw error
      }
    }
  }

  #newPass(grewAt?: number): Pass {
    const { onlyLists } = this.options
    // A record that bears no time has one only if we saw it come.
    const reader = new LogReader({ ...this.options, now: () => (pass.stage === 'reading' ? undefined : Date.now()) })
    const input = onlyLists
      ? new Transcript(this.path, { onlyLists, warnings: reader.skipped })
      : new FileTail(this.path)
    const pass: Pass = { reader, input, stage: 'reading', grewAt, checkedAt: 0 }
    return pass
  }

  async #readOn(pass: Pass, { isFinal, mayHaveEnded = () => true }: ReadOptions): Promise<void> {
    const { reader, input } = pass
    for await (const next of input.read({ isFinal })) {
      if (next.length === 0) continue
      if (pass.stage === 'ended') throw new LogReplacedError()
      if (pass.stage === 'live') pass.grewAt = Date.now()
      reader.push(next)
    }
    if (isFinal) reader.finish()
    else reader.pause()
    if (pass.stage === 'ended') return
    const isDue = Date.now() - pass.checkedAt > LIVENESS_MS && mayHaveEnded(reader)
    if (isDue) pass.checkedAt = Date.now()
    const hasEnded = isDue && !(await mayBeWritten(this.path, pass.grewAt ?? reader.lastAt, input.changedAt))
    if (hasEnded) reader.end()
    pass.stage = hasEnded ? 'ended' : 'live'
  }
}

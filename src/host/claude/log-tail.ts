import { isTranscriptRecord, mattersInTranscript } from '../../core/claude/transcript-records'
import type { JsonObject } from '../../core/json'
import { RecordReader } from '../../core/records/record-reader'
import type { Skipped } from '../../core/records/warnings'
import { FileTail } from '../logs/file-tail'

/** Reads a growing log's records from where it left off. A line that is still being written waits for its end. */
export class LogTail {
  readonly file: FileTail
  #records: JsonObject[] = []
  readonly #reader: RecordReader

  constructor(path: string, skipped: (skipped: Skipped) => void) {
    const record = (read: JsonObject) => {
      // The first is kept whatever it is, to show what kind of log this is.
      if (this.#records.length === 0 || !isTranscriptRecord(read) || mattersInTranscript(read)) this.#records.push(read)
    }
    this.file = new FileTail(path)
    this.#reader = new RecordReader({ record, skipped })
  }

  /** With `isFinal`, nothing more will come, so a last line needs no end. */
  async read(isFinal = false): Promise<JsonObject[]> {
    for await (const bytes of this.file.read()) this.#reader.push(bytes)
    if (isFinal) this.#reader.end()
    else this.#reader.pause()
    return this.#records.splice(0)
  }
}

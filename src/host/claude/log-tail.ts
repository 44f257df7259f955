import { SHAPES } from '../../core/formats'
import { essenceOf, isTranscriptRecord } from '../../core/formats/claude/transcript-records'
import type { JsonObject } from '../../core/json'
import { RecordReader } from '../../core/records/record-reader'
import type { Skipped } from '../../core/records/warnings'
import { FileTail } from '../system/file-tail'
import { Skimmer } from './skimmer'

/** Skimming a megabyte takes no longer than parsing a quarter of one. */
const SKIMMED_CHUNK_BYTES = 1024 * 1024

/** Reads a growing log's records from where it left off. A line that is still being written waits for its end. */
export class LogTail {
  readonly file: FileTail
  #records: JsonObject[] = []
  #hasRecord = false
  readonly #reader: RecordReader
  readonly #skimmer?: Skimmer

  /** With `onlyLists`, records that cannot change a list may be left out. */
  constructor(path: string, skipped: (skipped: Skipped) => void, onlyLists = false) {
    const record = (read: JsonObject) => {
      this.#skimmer?.note(read)
      // The first record is kept whatever it is, to show what kind of log this is.
      const kept = this.#hasRecord && isTranscriptRecord(read) ? essenceOf(read) : read
      if (kept) this.#records.push(kept)
      this.#hasRecord = true
    }
    this.file = new FileTail(path, onlyLists ? SKIMMED_CHUNK_BYTES : undefined)
    this.#reader = new RecordReader(SHAPES, { record, skipped })
    if (onlyLists) this.#skimmer = new Skimmer(this.#reader)
  }

  /** The new records, a chunk's worth at a time. With `isFinal`, nothing more will come, so a last line needs no end. */
  async *read(isFinal = false): AsyncGenerator<JsonObject[]> {
    for await (const bytes of this.file.read()) {
      // Held back by one chunk, so that a short read comes as a single batch.
      if (this.#records.length > 0) yield this.#records.splice(0)
      ;(this.#skimmer ?? this.#reader).push(bytes)
    }
    this.#skimmer?.flush()
    if (isFinal) this.#reader.end()
    else this.#reader.pause()
    yield this.#records.splice(0)
  }
}

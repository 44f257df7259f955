import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { isTranscriptRecord, mattersInTranscript } from '../../core/claude/transcript-records'
import type { JsonObject } from '../../core/json'
import { RecordReader } from '../../core/records/record-reader'

/** Small enough that parsing one never holds up a key. */
const CHUNK_BYTES = 256 * 1024

/** The file is no longer the one that was read so far. */
export class LogReplacedError extends Error {}

/** Reads a growing log from where it left off. A line that is still being written waits for its end. */
export class LogTail {
  changedAt = 0
  #offset = 0
  #inode?: number
  #records: JsonObject[] = []
  readonly #reader: RecordReader

  constructor(
    readonly path: string,
    skipped: (warning: string) => void,
  ) {
    const record = (read: JsonObject) => {
      // The first is kept whatever it is, to show what kind of log this is.
      if (this.#records.length === 0 || !isTranscriptRecord(read) || mattersInTranscript(read)) this.#records.push(read)
    }
    this.#reader = new RecordReader({ record, skipped })
  }

  /** With `isFinal`, nothing more will come, so a last line needs no end. */
  async read(isFinal = false): Promise<JsonObject[]> {
    const stats = await stat(this.path)
    if (stats.size < this.#offset || (this.#inode ??= stats.ino) !== stats.ino) throw new LogReplacedError()
    this.changedAt = stats.mtimeMs
    if (stats.size > this.#offset || !stats.isFile()) {
      const start = stats.isFile() ? this.#offset : undefined
      for await (const bytes of createReadStream(this.path, { start, highWaterMark: CHUNK_BYTES })) {
        this.#offset += (bytes as Buffer).length
        this.#reader.push(bytes as Buffer)
      }
    }
    if (isFinal) this.#reader.end()
    else this.#reader.pause()
    return this.#records.splice(0)
  }
}

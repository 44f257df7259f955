import { FORMATS } from './formats'
import type { FormatReader } from './formats/format'
import type { JsonObject } from './json'
import { RecordReader } from './records/record-reader'
import type { TaskList } from './tasks/model'
import { emptyBoard, reduce } from './tasks/reducer'
import { plural } from './text'

export interface LogContents {
  lists: TaskList[]
  warnings: string[]
}

const MAX_WARNINGS = 100

/** Reads the task lists out of a log of any known format. */
export class LogReader {
  #board = emptyBoard
  #format?: FormatReader
  #unknownRecords = 0
  #skippedLines = 0
  readonly #warnings: string[] = []
  readonly #records = new RecordReader({
    record: (record) => this.#read(record),
    skipped: (warning) => {
      if (++this.#skippedLines <= MAX_WARNINGS) this.#warnings.push(warning)
    },
  })

  push(bytes: Uint8Array): void {
    this.#records.push(bytes)
  }

  /** Throws if the log held something, but nothing that we know. */
  end(): LogContents {
    this.#records.end()
    if (!this.#format && this.#unknownRecords + this.#skippedLines > 0) {
      const known = FORMATS.map(({ name }) => name).join(', ')
      const detail = this.#unknownRecords === 0 ? `; ${this.#warnings[0]}` : ''
      throw new Error(`not a log of a known format (${known})${detail}`)
    }
    const { events = [], warnings = [] } = this.#format?.finish() ?? {}
    const unlisted = this.#skippedLines - MAX_WARNINGS
    if (unlisted > 0) this.#warnings.push(`${plural(unlisted, 'more line')} skipped`)
    return { lists: events.reduce(reduce, this.#board).lists, warnings: [...this.#warnings, ...warnings] }
  }

  #read(record: JsonObject): void {
    this.#format ??= FORMATS.find((format) => format.recognises(record))?.createReader()
    if (this.#format) this.#board = this.#format.read(record).reduce(reduce, this.#board)
    else this.#unknownRecords++
  }
}

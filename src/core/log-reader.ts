import { FORMATS } from './formats'
import type { FormatReader } from './formats/format'
import type { JsonObject } from './json'
import { RecordReader } from './records/record-reader'
import { Warnings } from './records/warnings'
import type { TaskList } from './tasks/model'
import { emptyBoard, reduce } from './tasks/reducer'

export interface LogContents {
  lists: TaskList[]
  warnings: string[]
}

/** Reads the task lists out of a log of any known format. */
export class LogReader {
  #board = emptyBoard
  #format?: FormatReader
  #unknownRecords = 0
  readonly #skipped = new Warnings()
  readonly #records = new RecordReader({
    record: (record) => this.read(record),
    skipped: (warning) => this.#skipped.add(warning),
  })

  push(bytes: Uint8Array): void {
    this.#records.push(bytes)
  }

  read(record: JsonObject): void {
    this.#format ??= FORMATS.find((format) => format.recognises(record))?.createReader()
    if (this.#format) this.#board = this.#format.read(record).reduce(reduce, this.#board)
    else this.#unknownRecords++
  }

  /** What the log has said so far. More may follow. */
  get contents(): LogContents {
    return { lists: this.#board.lists, warnings: this.#skipped.all }
  }

  /** Throws if the log held something, but nothing that we know. `alsoSkipped` is for records that came parsed. */
  end(alsoSkipped: string[] = []): LogContents {
    this.#records.end()
    const skipped = [...this.#skipped.all, ...alsoSkipped]
    if (!this.#format && this.#unknownRecords + skipped.length > 0) {
      const known = FORMATS.map(({ name }) => name).join(', ')
      throw new Error(`not a log of a known format (${known})${this.#unknownRecords === 0 ? `; ${skipped[0]}` : ''}`)
    }
    const { events = [], warnings = [] } = this.#format?.finish() ?? {}
    return { lists: events.reduce(reduce, this.#board).lists, warnings: [...skipped, ...warnings] }
  }
}

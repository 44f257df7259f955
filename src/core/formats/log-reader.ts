import { FORMATS } from '.'
import type { Format, FormatReader, Sink } from './format'
import { isObject, type JsonObject } from '../json'
import { MAX_TASKS } from '../limits'
import type { Line } from '../records/line-splitter'
import { RecordReader } from '../records/record-reader'
import { Warnings, type Skipped } from '../records/warnings'
import { itemsIn, looksLikeItem } from '../tasks/items'
import { TODOS_SOURCE, type TaskList } from '../tasks/model'
import type { Phase } from '../tasks/phase'
import { boardOf, reduce, stopAll, type Board } from '../tasks/reducer'

export interface LogContents {
  lists: TaskList[]
  phase?: Phase
  warnings: string[]
}

export interface LogOptions extends Partial<Pick<Sink, 'message' | 'now' | 'defaultSession' | 'warn'>> {
  /** Lists to go on from. */
  lists?: TaskList[]
  /** All that is no record of a known format. */
  other?(skipped: Skipped): void
}

const KNOWN_FORMATS = [...new Set(FORMATS.map(({ name }) => name))].join(', ')

/** Reads the task lists out of a log. Each record goes to the format that its shape belongs to. */
export class LogReader {
  /** The time of the latest record that had one. */
  lastAt?: number
  #board: Board
  #phase?: Phase
  /** In the order in which their formats appeared. */
  readonly #readers = new Map<Format, FormatReader>()
  #unknownRecords = 0
  /** A bare array of todos, which is all that a file in `todos/` holds. */
  #bareItems: JsonObject[] = []
  #bareItemsRead = 0
  readonly #skipped = new Warnings()
  readonly #warnings = new Set<string>()
  readonly #sink: Sink
  readonly #records: RecordReader

  constructor(private readonly options: LogOptions = {}) {
    const { message, now = () => undefined, defaultSession = 'log', lists = [] } = options
    this.#board = boardOf(lists)
    this.#sink = {
      message: (said) => {
        this.lastAt = said.writtenAt ?? this.lastAt
        message?.(said)
      },
      now,
      defaultSession,
      event: (event) => {
        this.#board = reduce(this.#board, event)
        if ('at' in event) this.lastAt = event.at ?? this.lastAt
      },
      phase: (phase) => (this.#phase = phase),
      warn: (warning) => this.#warnings.size < this.#warnings.add(warning).size && options.warn?.(warning),
    }
    this.#records = new RecordReader({
      record: (record, text) => this.read(record) || options.other?.({ text }),
      skipped: (skipped) => {
        this.#skipped.add(skipped)
        options.other?.(skipped)
      },
    })
  }

  /** Whether the log's own records say that something is running. */
  get isWorking(): boolean {
    return this.#board.running.length > 0
  }

  get hasKnownRecords(): boolean {
    return this.#readers.size > 0 || (this.#unknownRecords === 0 && this.#bareItems.length > 0)
  }

  /** What the log has said so far. More may follow. */
  get contents(): LogContents {
    this.#writeBareItems()
    return { lists: this.#board.lists, phase: this.#phase, warnings: [...this.#skipped.all, ...this.#warnings] }
  }

  get unfinished(): Line[] {
    return this.#records.unfinished
  }

  push(bytes: Uint8Array): void {
    this.#records.push(bytes)
  }

  pause(): void {
    this.#records.pause()
  }

  /** Returns whether the record is of a known format. */
  read(record: JsonObject): boolean {
    const format =
      FORMATS.find((some) => some.recognises(record)) ??
      [...this.#readers.keys()].findLast((some) => some.alsoReads?.(record))
    if (format) {
      const reader = this.#readers.get(format) ?? format.createReader(this.#sink)
      this.#readers.set(format, reader)
      reader.read(record)
      return true
    }
    // Any format can travel in named server-sent events.
    if (typeof record.event === 'string' && isObject(record.data)) return this.read(record.data)
    if (this.#readers.size > 0 && JSON.stringify(record).includes('"todos":'))
      this.#sink.warn('a record of no known format holds todos, and was not read')
    if (!looksLikeItem(record)) this.#unknownRecords++
    else if (this.#bareItems.length <= MAX_TASKS) this.#bareItems.push(record)
    return false
  }

  /** Nothing is running, whatever the records have said. */
  halt(at: number | undefined): void {
    this.#writeBareItems()
    this.#board = stopAll(this.#board, at)
  }

  /** No more will come. Where a log holds no results at all, its calls now count. */
  finish(): void {
    this.#records.end()
    for (const reader of this.#readers.values()) reader.finish?.()
  }

  /** Why the log cannot be read, if it held something, but nothing that we know. */
  refusal(alsoSkipped: string[] = []): string | undefined {
    const [skipped] = [...this.#skipped.all, ...alsoSkipped]
    if (this.hasKnownRecords || (this.#unknownRecords === 0 && skipped === undefined)) return undefined
    return `not a known format (${KNOWN_FORMATS})${this.#unknownRecords === 0 ? `; ${skipped}` : ''}`
  }

  /** Throws the `refusal`, if there is one. `alsoSkipped` is for records that came parsed. */
  end(alsoSkipped: string[] = []): LogContents {
    this.finish()
    const refusal = this.refusal(alsoSkipped)
    if (refusal) throw new Error(refusal)
    const { warnings, ...contents } = this.contents
    return { ...contents, warnings: [...alsoSkipped, ...warnings] }
  }

  #writeBareItems(): void {
    if (this.#readers.size > 0 || !this.hasKnownRecords || this.#bareItemsRead === this.#bareItems.length) return
    this.#bareItemsRead = this.#bareItems.length
    const sessionId = this.#sink.defaultSession
    this.#sink.event({ type: 'activity', memberId: sessionId, working: true })
    this.#sink.event({
      type: 'written',
      list: { key: sessionId, source: TODOS_SOURCE, scope: 'session', sessionId },
      items: itemsIn(this.#bareItems) ?? [],
    })
  }
}

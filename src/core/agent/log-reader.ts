import { FORMATS, SHAPES } from '../formats'
import type { FormatEvent, Sink } from '../formats/format'
import { Router } from '../formats/router'
import type { JsonObject } from '../json'
import type { PlainLine } from '../log/plain-text'
import { LineSplitter, type Line } from '../records/line-splitter'
import { RecordReader } from '../records/record-reader'
import { Warnings, type Skipped } from '../records/warnings'
import type { LogContents } from '../tasks/report'
import { AgentFold, type FoldOptions } from './fold'

export type LogOptions = FoldOptions & Partial<Pick<Sink, 'now' | 'defaultSession'>>

const KNOWN_FORMATS = [...new Set(FORMATS.map(({ name }) => name))].join(', ')
/** Tells broken JSON from a traceback, which has quotes and brackets too, but no keys. */
const HAS_KEY = /"\s*:|^\s*[{[]+\s*"/

const plainLine = ({ text = '(a line too long to show)', overwrites }: Line, isError: boolean): PlainLine => ({
  text,
  isError,
  overwrites,
})

/** Reads a log of any format, or a program's output, into a fold. What is of no known format becomes plain text. */
export class LogReader {
  readonly fold: AgentFold
  /** The time of the latest record that had one. */
  lastAt?: number
  /** Warnings about lines that are not records. A caller that does the parsing adds its own. */
  readonly skipped = new Warnings()
  readonly #router: Router
  readonly #records: RecordReader
  readonly #errors = new LineSplitter()
  readonly #warnings = new Set<string>()

  constructor(private readonly options: LogOptions = {}) {
    const { now = () => undefined, defaultSession = 'log' } = options
    this.fold = new AgentFold(options)
    this.#router = new Router({
      now,
      defaultSession,
      emit: (event) => this.#emit(event),
      warn: (warning) => this.#warn(warning),
    })
    this.#records = new RecordReader(SHAPES, {
      record: (record, text) => this.#router.read(record) || this.#skip({ text }),
      skipped: (skipped) => this.#skip(skipped),
    })
  }

  /** Whether the log's own records say that something is running. */
  get isWorking(): boolean {
    return this.fold.board.running.length > 0
  }

  get hasKnownRecords(): boolean {
    return this.#router.hasKnownRecords
  }

  /** What the log has said so far. More may follow. */
  get contents(): LogContents {
    const { lists, phase } = this.fold
    return { lists, phase, warnings: [...this.skipped.all, ...this.#warnings] }
  }

  /** Why the log cannot be read, if it held something, but nothing that we know. */
  get refusal(): string | undefined {
    const { hasKnownRecords, hasUnknownRecords } = this.#router
    const [skipped] = hasKnownRecords ? [] : this.skipped.all
    if (hasKnownRecords || (!hasUnknownRecords && skipped === undefined)) return undefined
    return this.skipped.cause ?? `not a known format (${KNOWN_FORMATS})${hasUnknownRecords ? '' : `; ${skipped}`}`
  }

  /** Takes the log's next bytes or, from a caller that has parsed them, its next records. */
  push(next: Uint8Array | JsonObject[]): void {
    if (!Array.isArray(next)) this.#records.push(next)
    else for (const record of next) this.#router.read(record)
  }

  /** Takes a program's standard error. */
  pushErrors(bytes: Uint8Array): void {
    for (const line of this.#errors.push(bytes)) this.fold.take({ kind: 'plain', line: plainLine(line, true) })
  }

  /** Nothing more has come for now, so lines that have no end yet are shown as they are. */
  pause(): void {
    this.#records.pause()
    this.#router.pause()
    if (this.options.onlyLists) return
    const errors = [this.#errors.unfinished].filter(({ text }) => text)
    const lines = [
      ...this.#records.unfinished.map((line) => plainLine(line, false)),
      ...errors.map((line) => plainLine(line, true)),
    ]
    this.fold.take({ kind: 'unfinished', lines })
  }

  /** No more will be read. Where a log holds no results at all, its calls now count. */
  finish(): void {
    this.#records.end()
    this.#router.finish()
  }

  /** The log's program has ended, whatever its records have said: at the time given, or else with its last record. */
  end(at?: number): void {
    this.finish()
    for (const line of this.#errors.end()) this.fold.take({ kind: 'plain', line: plainLine(line, true) })
    this.fold.take({ type: 'stopped', at: at ?? this.lastAt })
    this.fold.take({ kind: 'halt' })
  }

  #emit(event: FormatEvent): void {
    const { at, writtenAt } = event as { at?: number; writtenAt?: number }
    this.lastAt = at ?? writtenAt ?? this.lastAt
    this.fold.take(event, writtenAt ?? this.options.now?.())
  }

  #warn(warning: string): void {
    if (!this.#warnings.has(warning)) this.fold.take({ kind: 'warning', text: `Warning: ${warning}.` })
    this.#warnings.add(warning)
  }

  #skip(skipped: Skipped): void {
    const { text, warning, isDamaged, overwrites } = skipped
    this.skipped.add(skipped)
    if (this.options.onlyLists) return
    // Among records, broken JSON could have held a list. Anywhere else it is only text.
    const isLoss = warning && isDamaged && (text === '' || (this.hasKnownRecords && HAS_KEY.test(text)))
    if (isLoss) this.fold.take({ kind: 'warning', text: `In the output, ${warning}.` })
    this.fold.take({ kind: 'plain', line: { text, isError: false, overwrites } })
  }
}

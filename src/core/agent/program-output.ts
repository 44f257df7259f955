import { LogReader } from '../formats/log-reader'
import type { ConversationEvent } from '../formats/events'
import { LineSplitter, type Line } from '../records/line-splitter'
import type { Skipped } from '../records/warnings'
import type { TaskList } from '../tasks/model'
import { factsFromEvent, noFacts, type Facts } from './facts'
import { Log, type DetailStore } from '../log/log'
import { PlainText, type PlainLine } from '../log/plain-text'
import { apiProblem } from '../log/problems'

/** A traceback has quotes and brackets too, but no keys. */
const HAS_KEY = /"\s*:|^\s*[{[]+\s*"/

const plainLine = ({ text = '(a line too long to show)', overwrites }: Line, isError: boolean): PlainLine => ({
  text,
  isError,
  overwrites,
})

export interface OutputOptions {
  folder: string
  /** Of earlier runs. */
  lists?: TaskList[]
  defaultSession?: string
  details?: DetailStore
  now(): number | undefined
}

/** What any program printed: bytes in, a log and lists out. What is of no known format is shown as plain text. */
export class ProgramOutput {
  readonly log: Log
  readonly reader: LogReader
  facts: Facts = noFacts
  readonly #plain: PlainText
  readonly #errors = new LineSplitter()

  constructor({ folder, details, ...options }: OutputOptions) {
    this.log = new Log(folder, details)
    this.#plain = new PlainText(this.log)
    this.reader = new LogReader({
      ...options,
      message: (event) => this.#show(event),
      other: (skipped) => this.#showSkipped(skipped),
      warn: (warning) => this.#warn(`Warning: ${warning}.`),
    })
  }

  push(bytes: Uint8Array): void {
    this.#plain.retract()
    this.reader.push(bytes)
  }

  pushErrors(bytes: Uint8Array): void {
    this.#plain.retract()
    for (const line of this.#errors.push(bytes)) this.#plain.add(plainLine(line, true))
  }

  /** Nothing more has come for now, so lines that have no end yet are shown as they are. */
  pause(): void {
    this.#plain.retract()
    this.reader.pause()
    const errors = [this.#errors.unfinished].filter(({ text }) => text)
    this.#plain.showUnfinished([
      ...this.reader.unfinished.map((line) => plainLine(line, false)),
      ...errors.map((line) => plainLine(line, true)),
    ])
  }

  /** The program has ended, whatever its records have said. */
  end(at: number | undefined): void {
    this.#plain.retract()
    this.reader.finish()
    for (const line of this.#errors.end()) this.#plain.add(plainLine(line, true))
    this.#plain.flush()
    this.reader.halt(at)
    this.log.halt()
  }

  #show(event: ConversationEvent): void {
    this.#plain.flush()
    const isOthersPrompt = event.kind === 'echo' && !event.text.startsWith('<')
    this.log.read(isOthersPrompt ? { ...event, kind: 'prompt', isMidTurn: true } : event, () => false)
    if (event.kind === 'api-error') this.log.add({ kind: 'problem', problem: apiProblem(event) })
    this.facts = { ...this.facts, ...factsFromEvent(this.facts, event) }
  }

  #warn(text: string): void {
    this.#plain.flush()
    this.log.warn(text)
  }

  #showSkipped({ text, warning, isDamaged, overwrites }: Skipped): void {
    // Among records, broken JSON could have held a list. Anywhere else it is only text.
    const isLoss = warning && isDamaged && (text === '' || (this.reader.hasKnownRecords && HAS_KEY.test(text)))
    if (isLoss) this.#warn(`In the output, ${warning}.`)
    this.#plain.add({ text, isError: false, overwrites })
  }
}

import { LogReader } from '../log-reader'
import type { Message } from '../claude/messages'
import type { Skipped } from '../records/warnings'
import type { TaskList } from '../tasks/model'
import { clip, withoutEscapeCodes } from '../text'
import { factsFromMessage, noFacts, type Facts } from './facts'
import { Log, type DetailStore } from './log'
import { apiProblem } from './problems'

/** Plain lines share an entry up to this length, so that a flood makes few of them. */
const ENTRY_LENGTH = 4_000
const MAX_LINE = 10_000
/** Past this much plain text only the newest is shown, or a flood would fill memory. */
const MAX_PLAIN = 4_000_000
const MAX_NOTICES = 100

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
  #plainLength = 0
  #notices = 0
  /** The entry that holds the newest plain text, once there is too much to keep. */
  #tailId?: number

  constructor({ folder, details, ...options }: OutputOptions) {
    this.log = new Log(folder, details)
    this.reader = new LogReader({
      ...options,
      message: (message) => this.#show(message),
      other: (skipped) => this.#showSkipped(skipped),
      warn: (warning) => this.#notice(`Warning: ${warning}.`),
    })
  }

  addPlain(line: string, isError: boolean): void {
    const text = withoutEscapeCodes(clip(line, MAX_LINE))
    const { entries } = this.log
    this.#plainLength += text.length + 1
    if (this.#plainLength > MAX_PLAIN && this.#tailId === undefined) {
      this.log.add({
        kind: 'notice',
        text: 'There is too much plain output to keep. From here on, only its newest lines are shown.',
      })
      this.#tailId = this.log.add({ kind: 'plain', text: '', isError: false })
    }
    const last = entries[this.#tailId ?? entries.length - 1]
    if (last?.kind === 'plain' && this.#tailId !== undefined) {
      const longer = `${last.text}\n${text}`
      this.log.replace({ ...last, text: longer.length > 4 * ENTRY_LENGTH ? longer.slice(-2 * ENTRY_LENGTH) : longer })
    } else if (last?.kind === 'plain' && last.isError === isError && last.text.length < ENTRY_LENGTH) {
      this.log.replace({ ...last, text: `${last.text}\n${text}` })
    } else if (text.trim() !== '') {
      this.log.add({ kind: 'plain', text, isError })
    }
  }

  /** The program has ended, whatever its records have said. */
  end(at: number | undefined): void {
    this.reader.finish()
    this.reader.halt(at)
    this.log.halt()
  }

  #show(message: Message): void {
    const isOthersPrompt = message.kind === 'echo' && !message.text.startsWith('<')
    this.log.read(isOthersPrompt ? { ...message, kind: 'prompt', isMidTurn: true } : message, () => false)
    if (message.kind === 'api-error') this.log.add({ kind: 'problem', problem: apiProblem(message) })
    this.facts = { ...this.facts, ...factsFromMessage(this.facts, message) }
  }

  #showSkipped({ text, warning, isDamaged }: Skipped): void {
    // Among records, broken JSON could have held a list. Anywhere else it is only text.
    const isLoss = warning !== undefined && isDamaged && (this.reader.hasKnownRecords || text === '')
    if (isLoss) this.#notice(`In the output, ${warning}.`)
    else this.addPlain(text, false)
  }

  #notice(text: string): void {
    if (++this.#notices <= MAX_NOTICES) this.log.add({ kind: 'notice', text })
    if (this.#notices === MAX_NOTICES) this.log.add({ kind: 'notice', text: 'Further warnings are not shown.' })
  }
}

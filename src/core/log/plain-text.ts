import { clip, withColoursOnly, withoutEscapeCodes } from '../text'
import type { Entry } from './entries'
import type { Log } from './log'

type PlainEntry = Extract<Entry, { kind: 'plain' }>

export interface PlainLine {
  text: string
  isError: boolean
  overwrites?: boolean
}

/** Lines share an entry up to this length, so that a flood makes few of them. */
const ENTRY_LENGTH = 4_000
const GATHERED_LENGTH = 500
const MAX_LINE = 10_000
/** Past this much only the newest is shown, or a flood would fill memory. */
const MAX_KEPT = 4_000_000

const isBlank = (entry: Entry | undefined) => entry?.kind === 'plain' && entry.text === ''

/** Puts a program's ordinary lines in its log. */
export class PlainText {
  #length = 0
  #gathered?: PlainLine
  /** The entry that holds the newest text, once there is too much to keep. */
  #tailId?: number
  /** Whether the line before is the end of the last entry, and so can be drawn over. */
  #isLastShown = false
  /** Entries as they were before unfinished lines were added. */
  #beforeUnfinished: PlainEntry[] = []

  constructor(private readonly log: Log) {}

  /** Lines gather until `flush`, so that a flood changes its entry once for each read, and not for each line. */
  add(line: PlainLine): void {
    const gathered = this.#gathered
    const joins = gathered?.isError === line.isError && !gathered.overwrites && !line.overwrites
    if (joins && gathered.text.trim() !== '' && gathered.text.length + line.text.length < GATHERED_LENGTH) {
      gathered.text += `\n${line.text}`
    } else {
      this.flush()
      this.#gathered = { ...line }
    }
  }

  /** Writes the gathered lines. Call it before anything else is added to the log. */
  flush(): void {
    const line = this.#gathered
    this.#gathered = undefined
    if (!line) return
    this.#length += Math.min(line.text.length, MAX_LINE) + 1
    if (this.#length > MAX_KEPT && this.#tailId === undefined) {
      const text = 'There is too much plain output to keep. From here on, only its newest lines are shown.'
      this.log.add({ kind: 'notice', text })
      this.#tailId = this.log.add({ kind: 'plain', text: '', isError: false })
    }
    this.#isLastShown = this.#write(line) !== undefined
  }

  /** Shows lines that have no end yet, until `retract`. Call that before anything else is added to the log. */
  showUnfinished(lines: PlainLine[]): void {
    this.flush()
    this.#beforeUnfinished = lines.flatMap((line) => this.#write(line) ?? [])
  }

  retract(): void {
    if (this.#beforeUnfinished.length === 0) return
    for (const entry of this.#beforeUnfinished.splice(0).reverse()) this.log.replace(entry)
  }

  /** Returns the entry that it wrote to, as that was before. */
  #write({ text: raw, isError, overwrites }: PlainLine): PlainEntry | undefined {
    const text = withColoursOnly(clip(raw, MAX_LINE))
    const { entries } = this.log
    const isTail = this.#tailId !== undefined
    // An entry is never removed, so one that was retracted is blank, and is used again.
    let end = entries.length
    while (isBlank(entries[end - 1])) end--
    const last = entries[this.#tailId ?? end - 1]
    const isOwn = last?.kind === 'plain' && (isTail || last.isError === isError)
    const drawsOver = overwrites === true && this.#isLastShown
    if (isOwn && (isTail || drawsOver || last.text.length < ENTRY_LENGTH)) {
      const kept = drawsOver ? last.text.slice(0, last.text.lastIndexOf('\n') + 1) : last.text && `${last.text}\n`
      const longer = drawsOver && text === '' ? last.text : kept + text
      const isCut = isTail && longer.length > 4 * ENTRY_LENGTH
      this.log.replace({ ...last, text: isCut ? longer.slice(-2 * ENTRY_LENGTH) : longer })
      return last
    }
    if (withoutEscapeCodes(text).trim() === '') return undefined
    const entry = { kind: 'plain', id: end, text, isError } as const
    this.log.replace(entry)
    return { ...entry, text: '' }
  }
}

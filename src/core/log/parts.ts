// Cuts a long text into parts that are each quick to parse and to draw, so that only those in view need be.
import { memoised } from '../memoised'

/** A part ends at the first block that begins past this length. */
const WANTED_LENGTH = 1_000
/** Past either of these, even one block is cut. */
const MAX_LENGTH = 2_000
const MAX_LINES = 40

const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/
/** Parsed apart from its use, the definition of a link or a footnote would vanish, so it is kept as text. */
const DEFINITION = /^ {0,3}(?=\[[^\]]+\]:)/

export interface Part {
  /** Markdown that stands on its own. */
  source: string
  /** It goes on with the block that the last part was cut in. */
  isContinued: boolean
  /** On each part of a block of code that was cut, all of that block's lines. */
  wholeCode?: string[]
}

/** Cuts a line that is too long for a part: after a space, if it has one late enough. */
function piecesOf(line: string): string[] {
  const pieces: string[] = []
  let from = 0
  while (line.length - from > MAX_LENGTH) {
    const longest = line.slice(from, from + MAX_LENGTH).replace(/[\ud800-\udbff]$/, '')
    const afterSentence = longest.lastIndexOf('. ') + 2
    const afterSpace = longest.lastIndexOf(' ') + 1
    const length = [afterSentence, afterSpace].find((end) => end > MAX_LENGTH / 2) ?? longest.length
    pieces.push(line.slice(from, (from += length)))
  }
  return [...pieces, line.slice(from)]
}

const isShort = (text: string) => text.length <= MAX_LENGTH && text.split('\n').length <= MAX_LINES

/** Plain text, in parts that give it back when they are joined. */
export function plainParts(text: string): string[] {
  const parts = ['']
  let lineCount = 0
  for (const line of isShort(text) ? [text] : text.split(/(?<=\n)/).flatMap(piecesOf)) {
    const last = parts.at(-1) ?? ''
    if (last === '' || (last.length + line.length <= MAX_LENGTH && lineCount++ < MAX_LINES))
      parts[parts.length - 1] = last + line
    else {
      parts.push(line)
      lineCount = 0
    }
  }
  return parts
}

class MarkdownCutter {
  readonly #parts: Part[] = []
  #lines: string[] = []
  #length = 0
  #isContinued = false
  #previous = ''
  #fence?: { opening: string; mark: string; lines: string[]; isNested: boolean }
  /** The code that the part under way holds, if it holds nothing else. */
  #code?: string[]
  #tableHead?: string[]

  take(line: string): void {
    const fence = this.#fence
    const mark = FENCE.exec(line)?.[1]
    const isAtMargin = /^\S/.test(line)
    if (fence && mark?.startsWith(fence.mark) && line.trim() === mark) {
      this.#lines.push(line)
      this.#fence = undefined
      if (!fence.isNested) this.#endPart()
    } else if (fence) {
      fence.lines.push(line)
      this.#add(line, [fence.opening])
    } else {
      const beginsBlock = isAtMargin && this.#previous.trim() === ''
      // Code and tables begin a part, so that they are cut only if they fill one.
      const standsAlone = isAtMargin && (mark !== undefined || (beginsBlock && line.startsWith('|')))
      if (standsAlone || (beginsBlock && this.#length >= WANTED_LENGTH)) this.#endPart()
      if (line.trim() === '' || mark) this.#tableHead = undefined
      this.#add(line.replace(DEFINITION, '\\'), this.#tableHead ?? [])
      if (TABLE_RULE.test(line) && this.#previous.includes('|')) this.#tableHead ??= this.#headWith(line)
      if (mark) this.#fence = { opening: line.trimStart().slice(0, 100), mark, lines: [], isNested: !isAtMargin }
      if (mark && isAtMargin) this.#code = this.#fence?.lines
    }
    this.#previous = line
  }

  end(): Part[] {
    this.#endPart()
    return this.#parts
  }

  /** A head that fills a part by itself is not repeated. */
  #headWith(rule: string): string[] | undefined {
    return this.#previous.length + rule.length < MAX_LENGTH ? [this.#previous, rule] : undefined
  }

  /** If the block has to be cut here, the next part begins with `reopening`. */
  #add(line: string, reopening: string[]): void {
    for (const piece of piecesOf(line)) {
      const isFull = this.#length + piece.length > MAX_LENGTH || this.#lines.length >= MAX_LINES
      if (isFull && this.#lines.length > reopening.length) {
        const code = this.#code
        const isInBlock = this.#fence !== undefined || this.#lines.at(-1)?.trim() !== ''
        this.#endPart()
        ;[this.#lines, this.#isContinued, this.#code] = [[...reopening], isInBlock, code]
      }
      this.#lines.push(piece)
      this.#length += piece.length + 1
    }
  }

  #endPart(): void {
    const source = this.#lines.join('\n')
    if (source.trim() !== '') this.#parts.push({ source, isContinued: this.#isContinued, wholeCode: this.#code })
    ;[this.#lines, this.#length, this.#isContinued, this.#code] = [[], 0, false, undefined]
  }
}

/** Cuts between blocks where it can. A block of code that is cut is opened again, and a table gets its head again. */
export function markdownParts(text: string): Part[] {
  if (isShort(text)) return [{ source: text, isContinued: false }]
  const cutter = new MarkdownCutter()
  for (const line of text.split(/\r?\n/)) cutter.take(line)
  return cutter.end()
}

export const partsOfReply = memoised(({ text }: { text: string }) => markdownParts(text))

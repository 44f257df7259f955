// Cuts long Markdown into parts that are each quick to parse, and that read on their own as they did in the whole.
import { memoised } from '../memoised'
import { isShort, MAX_LENGTH, MAX_LINES, piecesOf } from './plain-parts'

/** The marks of the quotes and lists that a fence lies in, and then the fence. */
const OPENER = /^((?:[ \t>]|[-*+] |\d{1,9}[.)] )*)(`{3,}(?=[^`]*$)|~{3,})/
const MAX_OPENER = 200
const ITEM = /^(?:[-*+]|(\d{1,9})[.)])\s/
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

interface Fence {
  opening: string
  /** Its lines, less the marks and the indent of what it lies in. */
  code: string[]
  /** The index of the line after it. */
  end: number
}

const indentOf = (line: string) => line.length - line.trimStart().length

function fenceAt(lines: string[], index: number): Fence | undefined {
  const line = lines[index] ?? ''
  const [, prefix = '', mark] = (line.length < MAX_OPENER && OPENER.exec(line)) || []
  if (!mark) return undefined
  const container = new RegExp(`^[ \\t${prefix.includes('>') ? '>' : ''}]{0,${prefix.length}}`)
  const closer = new RegExp(`^ {0,3}${mark}+\\s*$`)
  const code: string[] = []
  let end = index + 1
  while (end < lines.length) {
    const inner = (lines[end++] ?? '').replace(container, '')
    if (closer.test(inner)) break
    code.push(inner)
  }
  return { opening: line.slice(prefix.length), code, end }
}

class Cutter {
  readonly parts: Part[] = []
  #lines: string[] = []
  #length = 0
  #isContinued = false
  #previous = ''
  #tableHead: string[] = []
  /** The number of the last item of the list at the margin, 0 if it has bullets. Undefined outside any list. */
  #item?: number
  /** How much indent a part that began inside a list leaves out, which would otherwise make it code. */
  #outdent = 0

  takeText(given: string): void {
    const isBlank = given.trim() === ''
    const isAtMargin = !isBlank && indentOf(given) === 0
    const item = isAtMargin ? ITEM.exec(given) : null
    const beginsBlock = isAtMargin && this.#previous.trim() === ''
    const isHalfFull = 2 * this.#length >= MAX_LENGTH || 2 * this.#lines.length >= MAX_LINES
    const leavesOutdent = !isBlank && indentOf(given) < this.#outdent
    // A table begins a part, so that it is cut only if it fills one.
    if (leavesOutdent || ((beginsBlock || item) && isHalfFull) || (beginsBlock && given.startsWith('|')))
      this.endPart(!beginsBlock)
    if (item) this.#item = item[1] === undefined ? 0 : this.#item ? this.#item + 1 : Number(item[1])
    else if (beginsBlock) this.#item = undefined
    if (isBlank) this.#tableHead = []
    // A list may number every item 1, and a part starts at the number that it is given.
    const line = item?.[1] ? given.replace(item[1], `${this.#item}`) : given.replace(DEFINITION, '\\')
    for (const piece of piecesOf(line)) {
      if (!this.#hasRoomFor([piece])) {
        this.endPart(this.#previous.trim() !== '')
        for (const head of this.#tableHead) this.#add(head)
      }
      this.#add(piece)
    }
    const isHead = this.#tableHead.length === 0 && this.#previous.includes('|')
    if (isHead && this.#previous.length + given.length < MAX_LENGTH / 2 && TABLE_RULE.test(given))
      this.#tableHead = [this.#previous, given]
    this.#previous = given
  }

  /** Code stays in its list or quote if it fits. Otherwise it gets parts of its own. */
  takeFence({ opening, code }: Fence, written: string[]): void {
    const [first = '', ...rest] = written
    if (
      first !== opening &&
      indentOf(first) >= this.#outdent &&
      2 * written.length < MAX_LINES &&
      this.#hasRoomFor(written, 1.5)
    ) {
      this.takeText(first)
      for (const line of rest) this.#add(line)
    } else {
      this.endPart()
      this.#addCode(opening, code)
      if (first === opening) this.#item = undefined
    }
    this.#previous = ''
    this.#tableHead = []
  }

  /** `goesOn`: the next part continues this one's last block. */
  endPart(goesOn = false): void {
    const source = this.#lines.join('\n')
    const isEmpty = source.trim() === ''
    if (!isEmpty) this.parts.push({ source, isContinued: this.#isContinued })
    ;[this.#lines, this.#length, this.#outdent, this.#isContinued] = [[], 0, 0, goesOn && !isEmpty]
  }

  #hasRoomFor(lines: string[], share = 1): boolean {
    const length = lines.reduce((sum, line) => sum + line.length, this.#length)
    return length <= MAX_LENGTH * share && this.#lines.length + lines.length <= MAX_LINES * share
  }

  #add(line: string): void {
    if (this.#lines.length === 0 && line.trim() === '') return
    if (this.#lines.length === 0 && this.#item !== undefined) this.#outdent = indentOf(line)
    this.#lines.push(line.slice(Math.min(this.#outdent, indentOf(line))))
    this.#length += line.length + 1
  }

  #addCode(opening: string, wholeCode: string[]): void {
    const chunks: string[][] = [[]]
    let length = 0
    for (const line of wholeCode.flatMap(piecesOf)) {
      if (length > 0 && (length + line.length > MAX_LENGTH || chunks.at(-1)?.length === MAX_LINES)) {
        chunks.push([])
        length = 0
      }
      chunks.at(-1)?.push(line)
      length += line.length + 1
    }
    for (const [index, chunk] of chunks.entries())
      this.parts.push({ source: `${[opening, ...chunk].join('\n')}\n`, isContinued: index > 0, wholeCode })
  }
}

/** Cuts between blocks where it can. A block of code that is cut is opened again, and a table gets its head again. */
export function markdownParts(text: string): Part[] {
  if (isShort(text)) return [{ source: text, isContinued: false }]
  const lines = text.split(/\r?\n/)
  const cutter = new Cutter()
  for (let index = 0; index < lines.length;) {
    const fence = fenceAt(lines, index)
    if (fence) cutter.takeFence(fence, lines.slice(index, fence.end))
    else cutter.takeText(lines[index] ?? '')
    index = fence?.end ?? index + 1
  }
  cutter.endPart()
  return cutter.parts
}

export const partsOfReply = memoised(({ text }: { text: string }) => markdownParts(text))

import { MAX_RECORD_BYTES } from '../limits'

// Every runtime has this class, but core is compiled without the types of any one of them.
declare const TextDecoder: new (encoding: string) => Decoder
interface Decoder {
  decode(bytes?: Uint8Array, options?: { stream: boolean }): string
}

export interface Line {
  number: number
  /** Absent when the line is over the size limit. */
  text?: string
  /** The line follows a lone CR, so a terminal would draw it over the line before. */
  overwrites?: boolean
  /** The input ended before the line did. */
  isLast?: boolean
}

const LINE_END = /\r\n?|\n/g
/** A colour code may follow the value. */
const ENDS_VALUE = /[}\]](\p{Cc}\[[\d;]*m|\s)*$/u
const [HEAD_LENGTH, TAIL_LENGTH] = [10_000, 32]

function encodingOf(first: number, second: number | undefined): string {
  if (first === 0xff && second === 0xfe) return 'utf-16le'
  if (first === 0xfe && second === 0xff) return 'utf-16be'
  // With no mark, UTF-16 shows by the zero byte of its first character.
  if (first !== 0 && second === 0) return 'utf-16le'
  return first === 0 && second !== 0 ? 'utf-16be' : 'utf-8'
}

/** A whole file, in UTF-8 or UTF-16, less any byte-order mark. */
export const decodeText = (bytes: Uint8Array) => new TextDecoder(encodingOf(bytes[0] ?? 1, bytes[1])).decode(bytes)

function utf8Length(text: string): number {
  let length = text.length
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index)
    const isSurrogate = unit >= 0xd800 && unit <= 0xdfff
    if (unit > 0x7f) length += unit <= 0x7ff || isSurrogate ? 1 : 2
  }
  return length
}

/** Turns bytes, however they are cut, into lines. Only CR and LF end a line: JSON may hold a raw U+2028. */
export class LineSplitter {
  #decoder?: Decoder
  #firstByte?: number
  #partial: string | undefined = ''
  /** The ends of the partial line, kept apart: to look into a long one, the engine would copy it whole. */
  #head = ''
  #tail = ''
  #count = 0
  #endedInReturn = false
  #overwrites = false

  constructor(private readonly maxBytes = MAX_RECORD_BYTES) {}

  push(bytes: Uint8Array): Line[] {
    const decoded = this.#decode(bytes)
    const endsReturn = this.#endedInReturn && decoded.startsWith('\n')
    const text = endsReturn ? decoded.slice(1) : decoded
    if (endsReturn) this.#overwrites = false
    if (decoded !== '') this.#endedInReturn = decoded.endsWith('\r')
    const ends = text.includes('\r') ? text.match(LINE_END) : undefined
    const [first = '', ...others] = text.split(ends ? LINE_END : '\n')
    this.#append(first)
    return others.map((next, index) => {
      const line = this.#takeLine()
      this.#overwrites = ends?.[index] === '\r'
      this.#append(next)
      return line
    })
  }

  /** Counts lines that the caller has left out, so that those after them keep their numbers. */
  skip(count: number): void {
    this.#count += count
  }

  /** The start of the line that has not ended. */
  get unfinished(): Line {
    return { number: this.#count + 1, text: this.#head, overwrites: this.#overwrites }
  }

  /** Returns the line so far if `isWhole` says that it needs no more, though its newline has not come. */
  takeIf(isWhole: (text: string) => boolean): Line[] {
    if (!this.#partial || !ENDS_VALUE.test(this.#tail) || !isWhole(this.#partial)) return []
    const line = this.#takeLine()
    this.#count--
    return [line]
  }

  /** Returns the last line if no newline ended it. */
  end(): Line[] {
    this.#append(this.#decoder?.decode() ?? String.fromCharCode(this.#firstByte ?? 0x20).trim())
    return this.#partial === '' ? [] : [{ ...this.#takeLine(), isLast: true }]
  }

  #decode(bytes: Uint8Array): string {
    if (this.#decoder) return this.#decoder.decode(bytes, { stream: true })
    // A byte-order mark takes two bytes to tell.
    const held = this.#firstByte === undefined ? [] : [this.#firstByte]
    const [first, second] = [...held, ...bytes.subarray(0, 2)]
    this.#firstByte = first
    if (first === undefined || second === undefined) return ''
    this.#decoder = new TextDecoder(encodingOf(first, second))
    return this.#decode(Uint8Array.from(held)) + this.#decode(bytes)
  }

  #append(text: string): void {
    if (this.#partial === undefined) return
    if (this.#head.length < HEAD_LENGTH) this.#head += text.slice(0, HEAD_LENGTH)
    this.#tail = text.length < TAIL_LENGTH ? (this.#tail + text).slice(-TAIL_LENGTH) : text.slice(-TAIL_LENGTH)
    this.#partial = this.#partial.length + text.length > this.maxBytes ? undefined : this.#partial + text
  }

  #takeLine(): Line {
    const text = this.#partial
    this.#partial = this.#head = this.#tail = ''
    const fits = text !== undefined && (text.length * 3 <= this.maxBytes || utf8Length(text) <= this.maxBytes)
    return { number: ++this.#count, text: fits ? text : undefined, ...(this.#overwrites && { overwrites: true }) }
  }
}

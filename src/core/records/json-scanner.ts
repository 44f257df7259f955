import { MAX_NESTING } from '../limits'

export type Scan =
  | { state: 'whole'; end: number }
  /** All is well so far, and the text ended between two tokens. */
  | { state: 'open' }
  /** Another value may begin at `resumeAt`, but not before. */
  | { state: 'broken'; at: number; resumeAt: number }
  | { state: 'too-deep' }

type Expected = 'value' | 'value or end' | 'key' | 'key or end' | 'colon' | 'comma or end'

const SPACE = /[ \t]*/y
const SCALAR = /-?\d[\d.eE+-]*|true|false|null|NaN|-?Infinity/y
/** How far back to resume after a break. A record that cuts into a string reads as part of it, up to its own first quote. */
const LOOK_BACK = 64

function endOf(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from
  return pattern.test(text) ? pattern.lastIndex : -1
}

function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote !== -1; quote = text.indexOf('"', quote + 1)) {
    let slashes = 0
    while (text[quote - 1 - slashes] === '\\') slashes++
    if (slashes % 2 === 0) return quote + 1
  }
  return -1
}

/** Finds where one JSON value ends or breaks, over as many lines as it takes. `JSON.parse` can say neither. */
export class JsonScanner {
  /** The object or array that was closed last, if nothing has followed it on this line. */
  lastInner?: { start: number; end: number }
  readonly #open: { closer: string; start: number }[] = []
  #expected: Expected = 'value'

  scan(text: string, from: number): Scan {
    let lastString = -1
    for (const container of this.#open) container.start = -1
    this.lastInner = undefined
    for (let at = endOf(SPACE, text, from); at < text.length; at = endOf(SPACE, text, at)) {
      const end = this.#take(text, at)
      if (end === -1) {
        const resumeAt = lastString === -1 ? at : Math.max(lastString, at - LOOK_BACK)
        return { state: 'broken', at, resumeAt }
      }
      // One more level than a record may have, for an array of records.
      if (this.#open.length > MAX_NESTING + 1) return { state: 'too-deep' }
      if (this.#open.length === 0) return { state: 'whole', end }
      if (text[at] !== '}' && text[at] !== ']') this.lastInner = undefined
      if (text[at] === '"') lastString = at
      else if (!/[\w-]/.test(text[at] ?? '')) lastString = -1
      at = end
    }
    return { state: 'open' }
  }

  /** Returns where the token ends, or -1 if it has no place here. */
  #take(text: string, at: number): number {
    const char = text[at]
    const expected = this.#expected
    const top = this.#open.at(-1)
    const then = (next: Expected, end = at + 1) => ((this.#expected = next), end)

    if (top && char === top.closer && expected.endsWith('end')) {
      this.#open.pop()
      this.lastInner = top.start === -1 ? undefined : { start: top.start, end: at + 1 }
      return then('comma or end')
    }
    if (expected === 'colon') return char === ':' ? then('value') : -1
    if (expected === 'comma or end') return char === ',' ? then(top?.closer === '}' ? 'key' : 'value') : -1
    if (expected.startsWith('key')) return char === '"' ? then('colon', endOfString(text, at)) : -1
    if (char !== '{' && char !== '[')
      return then('comma or end', char === '"' ? endOfString(text, at) : endOf(SCALAR, text, at))
    this.#open.push({ closer: char === '{' ? '}' : ']', start: at })
    return then(char === '{' ? 'key or end' : 'value or end')
  }
}

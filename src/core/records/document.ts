// A file that is one JSON value, such as a progress file or a plain list. Unlike a log, it is often written by hand.
import { asArray, isObject, parseJson, type JsonObject } from '../json'
import { objectsOfArray } from './array-objects'
import type { Line } from './line-splitter'
import { faultText, looseJsonIn, MAX_LOOSE_LENGTH, notValid, readAnyway, type Fault } from './loose-json'
import type { Skipped } from './warnings'

export interface DocumentShapes {
  isKnown(record: JsonObject): boolean
  /** For an array that is a plain list: each element as an item, or else what is wrong with it. */
  listIn(elements: unknown[]): (JsonObject | string)[] | undefined
}

/** With no `value`, the text has none, and is to be searched for what can be saved. */
export interface Document {
  value?: unknown
  warnings: Skipped[]
}

const MAY_OPEN = /^\s*([{[]|\/[/*])/
/** Tells broken JSON from a program's `[INFO] starting`, or its dictionaries. */
const HAS_KEY = /[{,]\s*"[^"\n]*"\s*:/
const HAS_LOOSE_KEY = /^[^{]{0,1000}\{[^:]{1,200}:/

/** Its text is shown with the records, or by the search. */
const warning = (cause: string, outcome = '', isDamaged = true): Skipped => ({
  text: '',
  warning: cause + outcome,
  cause,
  isDamaged,
})

const flawsOf = (faults: Fault[]) => faults.map((fault) => ({ text: '', warning: readAnyway(fault), isDamaged: true }))

function lossesIn(list: (JsonObject | string)[], lines: number[]): Skipped[] {
  return list.flatMap((item, index) =>
    typeof item === 'string' ? warning(`line ${lines[index]}: item ${index + 1} ${item}`, ', skipped') : [],
  )
}

/** What can be saved of a plain list that cannot be read whole. */
function salvage(text: string, shapes: DocumentShapes, faults: Fault[], stop: Fault): Document | undefined {
  const pieces = objectsOfArray(text).map(({ line, text }) => ({ line, json: looseJsonIn(text) }))
  const list = shapes.listIn(pieces.map(({ json }) => (json?.state === 'read' ? json.value : null)))
  if (!list) return undefined
  const lines = pieces.map(({ line }) => line)
  for (const [index, { line, json }] of pieces.entries()) {
    if (!json || json.state === 'read') continue
    const isUnclosed = json.state === 'cut short' && index < pieces.length - 1
    list[index] = `is ${notValid(isUnclosed ? { line, cause: 'a missing `}`' } : json.stop)}`
    if (!isUnclosed) lines[index] = line + json.stop.line - 1
  }
  // The first fault may lie between two items, where it costs neither.
  const isInItem = pieces.some(({ line, json }) => json?.state !== 'read' && line <= stop.line)
  const warnings = [...flawsOf(faults), ...(isInItem ? [] : [warning(faultText(stop))]), ...lossesIn(list, lines)]
  return { value: list.filter(isObject), warnings }
}

/** Undefined for a text that needs no more than a log does: it is sound, or is nothing that we know. */
export function documentIn(text: string, shapes: DocumentShapes, isFinal: boolean): Document | undefined {
  const listIn = (value: unknown) => (Array.isArray(value) ? shapes.listIn(value) : undefined)
  const strict = parseJson(text)
  if (strict !== undefined && (listIn(strict) ?? []).every((item, index) => item === asArray(strict)[index]))
    return undefined
  const json = looseJsonIn(text)
  if (!json || (json.state === 'cut short' && !isFinal)) return undefined
  if (json.state !== 'read') {
    const refusal = HAS_LOOSE_KEY.test(text)
      ? { warnings: [warning(faultText(json.stop), '', HAS_KEY.test(text))] }
      : undefined
    return salvage(text, shapes, json.faults, json.stop) ?? refusal
  }
  const list = listIn(json.value)
  if (!list && ![json.value].flat().some((record) => isObject(record) && shapes.isKnown(record))) return undefined
  return {
    value: list?.filter(isObject) ?? json.value,
    warnings: [...flawsOf(json.faults), ...lossesIn(list ?? [], json.lines)],
  }
}

/** The first lines of an input, held back for as long as they may be all of one document. */
export class Opening {
  readonly lines: Line[] = []
  text = ''
  #hasBegun = false

  constructor(private readonly shapes: DocumentShapes) {}

  /** Returns whether the lines may still be a document. `text` is the line without a terminal's codes. */
  add(line: Line, text: string | undefined): boolean {
    this.lines.push(line)
    if (text === undefined || (this.text += `${text}\n`).length > MAX_LOOSE_LENGTH) return false
    if (text.trim() === '') return true
    const isFirst = !this.#hasBegun
    this.#hasBegun = true
    // A whole record on a line shows a log, whose reader must not be kept waiting.
    const value = /^[{[].*[}\]]$/s.test(text) ? parseJson(text) : undefined
    if (isObject(value)) return !isFirst && !this.shapes.isKnown(value)
    if (Array.isArray(value))
      return isFirst ? this.shapes.listIn(value) !== undefined : !this.shapes.isKnown({ tuple: value })
    return !isFirst || MAY_OPEN.test(text)
  }

  get hasBegun(): boolean {
    return this.#hasBegun
  }

  /** Whether this line, whose end has not come, would make the document whole. */
  endsWith(text: string): boolean {
    const whole = this.text + text
    return parseJson(whole) !== undefined || looseJsonIn(whole)?.state === 'read'
  }
}

import { isObject, nestsDeeperThan, parseJson, type JsonObject } from '../json'
import { MAX_NESTING, MAX_RECORD_BYTES, MAX_RECORD_MIB } from '../limits'
import { withoutEscapeCodes } from '../text'
import { documentIn, Opening, type DocumentShapes } from './document'
import type { JsonScanner } from './json-scanner'
import { LineSplitter, type Line } from './line-splitter'
import { ARRAY_OF_RECORDS, parseValue, SIGNS_OF_JSON, valuesIn, type Judge } from './line-values'
import { faultText, firstFaultIn, looseJsonIn, notValid, readAnyway, type Fault } from './loose-json'
import { ServerEvents } from './server-events'
import type { Skipped } from './warnings'

export interface RecordListener {
  /** An array that is one record comes as `{ tuple }`, and a named server-sent event as `{ event, data }`. */
  record(record: JsonObject, text: string): void
  skipped(skipped: Skipped): void
}

/** Records are told from other JSON, and from the pieces of a torn one, by the shapes that the formats know. */
export interface Shapes extends DocumentShapes {
  /** For an object at the very end of a torn record: whether it is the next record, or only the torn one's last part. */
  standsAlone(record: JsonObject, previous: JsonObject | undefined): boolean
}

/** A value that is written over several lines. */
interface OpenValue {
  scanner: JsonScanner
  lines: string[]
  length: number
  number: number
  /** The number of the last of its lines. */
  last: number
  indent: number
}

/** Above this, a line's depth is checked before it is parsed: deep nesting costs far more memory than its bytes. */
const PARSE_AT_ONCE = 1024 * 1024
const MAY_BE_JSON = /^\s*(["{[]|(-?[\d.eE+-]+|true|false|null)\s*$)/
const BLANK_LINE = Uint8Array.of(0x0a)
const TOO_DEEP = `nested over ${MAX_NESTING} levels deep`
const TOO_LARGE = `over ${MAX_RECORD_MIB} MiB`

const indentOf = (text: string) => text.search(/\S/)
const isTuple = (value: unknown[], shapes: Shapes) =>
  value.length > 1 &&
  value.length < 4 &&
  typeof value.at(-1) === 'object' &&
  ((!isObject(value[0]) && !value.every(Array.isArray)) || shapes.isKnown({ tuple: value }))

function recordsIn(value: unknown, shapes: Shapes): unknown[] {
  if (!Array.isArray(value)) return [value]
  const asRecord = (item: unknown) => (Array.isArray(item) && isTuple(item, shapes) ? { tuple: item } : item)
  return isTuple(value, shapes) ? [asRecord(value)] : value.map(asRecord)
}

/** Why a line has no place in an open value. A comma too many or too few is the fault of the line before. */
function faultOf({ lines, last }: OpenValue, text: string, number: number): Fault | undefined {
  const fault = firstFaultIn([...lines, text].join('\n'))
  return fault && { ...fault, line: fault.line > lines.length ? number : last }
}

/** A terminal leaves escape codes around records, and joined files leave byte-order marks. */
const cleaned = (text: string) => withoutEscapeCodes(text).replace(/^(?:\ufeff|(?![\t\0])\p{Cc})+/u, '')

/**
 * Turns bytes into records: JSON lines, an array, pretty-printed objects or server-sent events.
 * Whatever is damaged is reported, and never ends the read.
 */
export class RecordReader {
  readonly #lines = new LineSplitter()
  #opening?: Opening
  #open?: OpenValue
  #isInArray = false
  readonly #sse = new ServerEvents()
  /** The name of the server-sent event that is being read. */
  #event?: string
  #overwrites?: boolean
  #previous?: JsonObject
  readonly #judge: Judge = {
    isRecord: (value) =>
      recordsIn(value, this.shapes).some((record) => isObject(record) && this.shapes.isKnown(this.#named(record))),
    standsAlone: (value) => {
      const [record] = Array.isArray(value) && !isTuple(value, this.shapes) ? [] : recordsIn(value, this.shapes)
      return isObject(record) && this.shapes.standsAlone(this.#named(record), this.#previous)
    },
  }

  constructor(
    private readonly shapes: Shapes,
    private readonly listener: RecordListener,
  ) {
    this.#opening = new Opening(shapes)
  }

  /** What has come but is not read yet, unless it seems to be a record. */
  get unfinished(): Line[] {
    const last = this.#lines.unfinished
    const isRecord = this.#open || /^\s*\{|^\s*\[\s*["{[]|\{\s*"/.test(last.text?.slice(0, 200) ?? '')
    return isRecord ? [] : [...this.#sse.held, last].filter(({ text }) => text)
  }

  push(bytes: Uint8Array): void {
    for (const line of this.#lines.push(bytes)) this.#take(line)
  }

  /** Stands for whole lines that the caller has left out. They part what is around them as one blank line does. */
  skipLines(count: number): void {
    this.#lines.skip(count - 1)
    this.push(BLANK_LINE)
  }

  /** The bytes have paused. A last line that ends a value is read now; any other waits for its end. */
  pause(): void {
    const opening = this.#opening
    if (opening) for (const line of this.#lines.takeIf((text) => opening.endsWith(cleaned(text)))) this.#take(line)
    if (this.#opening?.hasBegun) this.#readOpening(this.#opening, false)
    const isWhole = (text: string) => {
      const json = cleaned(text)
        .replace(/^data: ?/, '')
        .trim()
      if (this.#open || this.#isInArray) return /^[}\]]+$/.test(json)
      return /[}\]]$/.test(json) && parseJson(json) !== undefined
    }
    for (const line of this.#lines.takeIf(isWhole)) this.#take(line)
  }

  end(): void {
    for (const line of this.#lines.end()) this.#take(line)
    if (this.#opening) this.#readOpening(this.#opening, true)
    this.#release(this.#sse.held.splice(0))
    this.#giveUp('cut short')
  }

  #take(line: Line): void {
    const opening = this.#opening
    if (!opening) this.#readLine(line)
    else if (!opening.add(line, line.text && cleaned(line.text))) this.#readAsLog(opening)
  }

  #readAsLog({ lines }: Opening): void {
    this.#opening = undefined
    for (const line of lines) this.#readLine(line)
  }

  #readOpening(opening: Opening, isFinal: boolean): void {
    const { value, warnings = [] } = documentIn(opening.text, this.shapes, isFinal) ?? {}
    // A log is no one value either, and its damage is told of line by line.
    const isLog = value === undefined && warnings.length > 0 && this.#holdsKnownRecord(opening)
    for (const warning of isLog ? [] : warnings) this.listener.skipped(warning)
    if (value === undefined) return this.#readAsLog(opening)
    this.#opening = undefined
    this.#emit(value, opening.text.trimEnd(), 1)
  }

  #holdsKnownRecord(opening: Opening): boolean {
    let isFound = false
    const trial = new RecordReader(this.shapes, {
      record: (record) => void (isFound ||= this.shapes.isKnown(record)),
      skipped: () => {},
    })
    trial.#readAsLog(opening)
    trial.end()
    return isFound
  }

  #readLine(line: Line): void {
    const { number, text, isLast = false } = line
    if (text === undefined) {
      this.#giveUp('cut short')
      return this.#skip(number, TOO_LARGE, '', true)
    }
    const isBare = !this.#open && this.#event === undefined && this.#sse.held.length === 0
    const value = isBare && text.length < PARSE_AT_ONCE && /^[{[]/.test(text) ? parseJson(text) : undefined
    if (value !== undefined) return this.#emit(value, text, number)

    const whole = cleaned(text)
    const { text: data, event, endsEvent, released } = this.#sse.read(line, whole, this.#open !== undefined)
    this.#release(released)
    if (endsEvent) this.#giveUp('cut short')
    if (data === undefined) return
    this.#overwrites = line.overwrites
    const rest = this.#open ? this.#continue(this.#open, data, number) : data
    if (!this.#open) this.#event = event
    if (rest !== undefined) this.#search(rest, number, isLast, rest === data ? whole : rest)
    this.#overwrites = undefined
  }

  #release(lines: Line[]): void {
    for (const { number, text = '' } of lines) this.#skip(number, 'not JSON', text, false)
  }

  /** Returns what of the line is not part of the open value. */
  #continue(open: OpenValue, text: string, number: number): string | undefined {
    const { scanner, lines, indent } = open
    const [first = '', second] = lines
    if (text.trim() === '') return undefined
    if (lines.length === 1 && first.trim() === '[' && text.trimStart().startsWith('{')) {
      this.#open = undefined
      this.#isInArray = true
      return text
    }
    // A torn record would swallow the next one as its own value. Its indentation gives that away.
    const isIndented = second === undefined ? !/^[{[\s]*$/.test(first) : indentOf(second) > indent
    const startsAnother = !this.#sse.isStreaming && isIndented && indentOf(text) <= indent && /^\s*[{[]/.test(text)
    const scan = startsAnother ? undefined : scanner.scan(text, 0)
    open.length += text.length
    if (!scan || scan.state === 'broken' || scan.state === 'too-deep' || open.length > MAX_RECORD_BYTES) {
      const fault = scan?.state === 'broken' && second !== undefined ? faultOf(open, text, number) : undefined
      const broken = fault ? `${notValid(fault)} at line ${fault.line}` : 'not JSON'
      this.#giveUp(scan?.state === 'too-deep' ? TOO_DEEP : open.length > MAX_RECORD_BYTES ? TOO_LARGE : broken, fault)
      return text
    }
    open.last = number
    lines.push(scan.state === 'whole' ? text.slice(0, scan.end) : text)
    if (scan.state === 'open') return undefined
    const whole = lines.join('\n')
    const value = parseValue(whole)
    if (value === undefined) this.#giveUp('not JSON')
    else this.#emit(value, whole, open.number)
    this.#open = undefined
    return text.slice(scan.end).trim() || undefined
  }

  /** `line` is what to show if the text holds no record. */
  #search(text: string, number: number, isLast: boolean, line: string): void {
    if (text.trim() === '') return this.#sse.isStreaming ? undefined : this.#skip(number, undefined, text, false)
    const { values, rest, open, opensArray, isTooDeep } = valuesIn(text.trimEnd(), this.#isInArray, this.#judge)
    const isDamaged = SIGNS_OF_JSON.test(rest)
    const records =
      rest === ''
        ? values
        : values.filter(({ value }) => (isObject(value) && !isDamaged) || this.#judge.isRecord(value))
    const hasRecords = records.length > 0 || open !== undefined
    this.#isInArray ||= opensArray === true && hasRecords
    // JSON of no known kind within a sentence is shown with that sentence.
    const isSentence = rest !== '' && !open && !records.some(({ value }) => this.#judge.isRecord(value))

    if (isTooDeep) this.#skip(number, TOO_DEEP, '', true)
    else if (hasRecords && rest !== '' && !isSentence)
      this.#skip(number, isDamaged ? 'a torn record' : undefined, rest, isDamaged)
    else if (!hasRecords && (rest !== '' || !this.#isInArray)) this.#readOther(text, number, line, isDamaged, isLast)
    for (const [index, { value, text: json }] of records.entries())
      this.#emit(value, isSentence ? (index === 0 ? line : '') : json, number)
    if (open)
      this.#open = {
        scanner: open.scanner,
        lines: [open.text],
        length: open.text.length,
        number,
        last: number,
        indent: indentOf(text),
      }
  }

  /** A line in which standard JSON finds no record. */
  #readOther(text: string, number: number, line: string, isDamaged: boolean, isLast: boolean): void {
    // A failed parse throws, which costs more than all else that a line of plain text does.
    if (MAY_BE_JSON.test(text) && parseJson(text) !== undefined)
      return this.#skip(number, 'not a JSON object', line, isDamaged)
    const json = isDamaged && /^\s*[{[].*[}\]]\s*$/s.test(text) ? looseJsonIn(text) : undefined
    const [fault] = json?.faults ?? []
    if (json?.state !== 'read' || !fault)
      return this.#skip(number, isLast && isDamaged ? 'cut short' : 'not JSON', line, isDamaged)
    if (!this.#judge.isRecord(json.value)) return this.#skip(number, notValid(fault), line, isDamaged)
    this.listener.skipped({ text: '', warning: readAnyway({ ...fault, line: number }) })
    this.#emit(json.value, line, number)
  }

  #named(record: JsonObject): JsonObject {
    const event = this.#event
    return event === undefined ? record : { event, data: record.tuple ?? record }
  }

  #emit(value: unknown, text: string, number: number): void {
    // In a named event, an array is the event's data, and no list of records.
    const isData = Array.isArray(value) && this.#event !== undefined
    const records = isData ? [{ tuple: value }] : recordsIn(value, this.shapes)
    const objects = records.filter(isObject)
    if (objects.length < records.length) this.#skip(number, 'not a JSON object', objects.length > 0 ? '' : text, false)
    for (const [index, record] of objects.entries()) {
      if (nestsDeeperThan(record, MAX_NESTING)) this.#skip(number, TOO_DEEP, '', true)
      else this.listener.record((this.#previous = this.#named(record)), index === 0 ? text : '')
    }
  }

  #giveUp(reason: string, fault?: Fault): void {
    const open = this.#open
    this.#open = undefined
    if (!open) return
    const { lines, number } = open
    // An array of tuples looks like one tuple until late, so its whole ones have not been read yet.
    if (lines[0]?.trim() === '[' && ARRAY_OF_RECORDS.test(lines.slice(0, 5).join(' '))) {
      this.#search(lines.join(' '), number, true, '')
      return this.#giveUp(reason)
    }
    const isDamaged = lines.some((line) => SIGNS_OF_JSON.test(line))
    const cause = fault ? faultText(fault) : `line ${number}: ${reason}`
    this.#skip(number, reason, lines.join('\n'), isDamaged, isDamaged && lines.length > 1 ? cause : undefined)
  }

  #skip(number: number, reason: string | undefined, text: string, isDamaged: boolean, cause?: string): void {
    const warning = reason && `line ${number}: ${reason}, skipped`
    this.listener.skipped({ text, isDamaged, warning, cause, overwrites: this.#overwrites })
  }
}

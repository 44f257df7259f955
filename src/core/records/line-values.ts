// Finds the JSON in a line that is more, or less, than one value.
import { isObject, parseJson } from '../json'
import { JsonScanner } from './json-scanner'

export interface Found {
  value: unknown
  text: string
}

export interface LineValues {
  values: Found[]
  /** The line's other text, less what separates the values of an array. */
  rest: string
  /** A value that may go on in the next line. */
  open?: { scanner: JsonScanner; text: string }
  opensArray?: boolean
  isTooDeep?: boolean
}

export interface Judge {
  isRecord(value: unknown): boolean
  /** For a value that could also be the last part of a torn record. */
  standsAlone(value: unknown): boolean
}

export const SIGNS_OF_JSON = /^\s*\{|[{[,:]\s*"|"\s*[:,}\]]|[}\]]\s*\}|\0/

const OPENER = /[{[]/g
/** The start of an array of objects, or of tuples. */
export const ARRAY_OF_RECORDS = /^\s*\[(?=\s*(\{|\[\s*(\[|"\w+"\s*,\s*[{[])))/
const SEPARATORS = /^[\s,\]]*$/
const FOLLOWS_INNER = /\s*[,}\]]/y
/** Text after a value that shows it to be inside a record whose start was lost. */
const ENDS_OUTER = /\s*(,\s*"|[\]\s]{0,200}\}|\]\s*[,\]])/y
const STRING_OR_NOT_A_NUMBER = /("[^"\\]*(?:\\.[^"\\]*)*")|-?Infinity|NaN/g
const MAX_MENDED = 1024 * 1024

/** Python writes `NaN` and `Infinity`, which JSON does not have. */
export function parseValue(text: string): unknown {
  const value = parseJson(text)
  if (value !== undefined || text.length > MAX_MENDED || !/NaN|Infinity/.test(text)) return value
  return parseJson(text.replace(STRING_OR_NOT_A_NUMBER, (_, string?: string) => string ?? 'null'))
}

function indexOf(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from
  return pattern.exec(text)?.index ?? -1
}

/** The JSON values in a line. An object amid other text may be only part of a record or a sentence, so `judge` decides. */
export function valuesIn(line: string, wasInArray: boolean, judge: Judge): LineValues {
  const array = wasInArray ? undefined : ARRAY_OF_RECORDS.exec(line)?.[0].length
  const isInArray = wasInArray || array !== undefined
  const found: LineValues = { values: [], rest: '', opensArray: array !== undefined }
  let taken = array ?? 0
  let isClean = true

  const skipTo = (start: number) => {
    const between = line.slice(taken, start)
    if (!SEPARATORS.test(between)) found.rest += between
  }
  const take = ({ start, end }: { start: number; end: number }, accepts: (value: unknown) => boolean) => {
    const text = line.slice(start, end)
    const value = parseValue(text)
    if (value === undefined || !accepts(value)) return false
    skipTo(start)
    found.values.push({ value, text })
    taken = end
    return true
  }
  const isWanted = (value: unknown, start: number, end: number) => {
    if (!isInArray && indexOf(ENDS_OUTER, line, end) !== -1) return false
    if (isClean && SEPARATORS.test(line.slice(taken, start))) return true
    if (!isInArray && indexOf(FOLLOWS_INNER, line, end) !== -1) return false
    const isBehindPrefix =
      end === line.length && taken === 0 && isObject(value) && !SIGNS_OF_JSON.test(line.slice(0, start))
    return isBehindPrefix || judge.isRecord(value)
  }

  for (let start = indexOf(OPENER, line, taken); start !== -1;) {
    const scanner = new JsonScanner()
    const scan = scanner.scan(line, start)
    if (scan.state === 'too-deep') return { ...found, isTooDeep: true }
    // A record that was cut off where a value was due takes the next record for that value.
    const { lastInner } = scanner
    isClean =
      scan.state === 'whole'
        ? take({ start, end: scan.end }, (value) => isWanted(value, start, scan.end))
        : lastInner !== undefined && take(lastInner, (value) => judge.standsAlone(value))
    if (scan.state === 'open' && !isClean && !line.slice(taken, start).includes('"')) {
      skipTo(start)
      return { ...found, open: { scanner, text: line.slice(start) } }
    }
    const next =
      scan.state === 'broken'
        ? Math.max(scan.resumeAt, start + 1, taken)
        : scan.state === 'whole'
          ? scan.end
          : line.length
    start = indexOf(OPENER, line, next)
  }
  skipTo(line.length)
  return found
}

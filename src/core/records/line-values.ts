// Finds the JSON in a line that is more, or less, than one value.
import { parseJson } from '../json'
import { JsonScanner } from './json-scanner'

export interface Found {
  value: unknown
  text: string
}

export interface LineValues {
  values: Found[]
  /** All else, but for what separates the values of an array. */
  rest: string
  /** A value that may go on in the next line. */
  open?: { scanner: JsonScanner; text: string }
  opensArray?: boolean
  isTooDeep?: boolean
}

const OPENER = /[{[]/g
const ARRAY_OF_OBJECTS = /^\s*\[(?=\s*\{)/
const SEPARATORS = /^[\s,\]]*$/
const FOLLOWS_INNER = /\s*[,}\]]/y

function indexOf(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from
  return pattern.exec(text)?.index ?? -1
}

/** In a damaged line, an object may be only a part of a record. There `isRecord` decides. */
export function valuesIn(line: string, isInArray: boolean, isRecord: (value: unknown) => boolean): LineValues {
  const array = ARRAY_OF_OBJECTS.exec(line)?.[0].length
  const found: LineValues = { values: [], rest: '', opensArray: array !== undefined }
  let taken = array ?? 0
  let isDamaged = false

  const skipTo = (start: number) => {
    const between = line.slice(taken, start)
    if (!SEPARATORS.test(between)) found.rest += between
  }
  const take = (start: number, end: number, mustBeRecord: boolean) => {
    const text = line.slice(start, end)
    const value = parseJson(text)
    const isInner = mustBeRecord && !isInArray && array === undefined && indexOf(FOLLOWS_INNER, line, end) !== -1
    if (value === undefined || isInner || (mustBeRecord && !isRecord(value))) return false
    skipTo(start)
    found.values.push({ value, text })
    taken = end
    return true
  }

  for (let start = indexOf(OPENER, line, taken); start !== -1;) {
    const isClean: boolean = !isDamaged && SEPARATORS.test(line.slice(taken, start))
    const scanner = new JsonScanner()
    const scan = scanner.scan(line, start)
    if (scan.state === 'too-deep') return { ...found, isTooDeep: true }
    // A record that was cut off where a value was due takes the next record for that value.
    const { lastInner: inner } = scanner
    const isTaken: boolean =
      scan.state === 'whole'
        ? take(start, scan.end, !isClean)
        : inner !== undefined && take(inner.start, inner.end, true)
    if (scan.state === 'open' && !isTaken && !line.slice(taken, start).includes('"')) {
      skipTo(start)
      return { ...found, open: { scanner, text: line.slice(start) } }
    }
    isDamaged = !isTaken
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

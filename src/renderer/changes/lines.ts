// Turns a file's hunks into numbered lines, and the gaps between them.
import type { Hunk } from '../../core/changes/files'
import type { ChangedFile } from '../../core/changes/review'
import type { Code } from '../common/syntax/protocol'
import { languageOf } from '../common/syntax/useTokens'
import type { Change } from '../common/syntax/words'

/** How many unchanged lines git puts after a change. With fewer, the file has ended. */
const CONTEXT_LINES = 3
const MORE_CONTEXT = 20
/** Colours come for this many lines at a time, so that the top of a long file does not wait for its end. */
const CODE_LINES = 1_000

export interface Line {
  kind: 'line'
  key: string
  fileKey: string
  sign: ' ' | '+' | '-'
  text: string
  old?: number
  new?: number
  /** Where to open the file. A removed line has no number there, so this is the line that follows it. */
  place?: number
  lacksNewline?: boolean
  change?: Change<Line>
  code: Code
  indexInCode: number
}

/** Unchanged lines that are not shown. It has the key of the first, so a cursor stays put when the gap opens. */
export interface Gap {
  kind: 'gap'
  key: string
  fileKey: string
  old: number
  new: number
  /** Not known for the end of a file until that is read. */
  count?: number
  isAtEnd?: boolean
}

export type Part = Line[] | Gap

export interface Diff {
  parts: Part[]
  /** Every line ends in a carriage return, which is then said once and not marked on each. */
  isCrlf: boolean
}

interface Origin {
  fileKey: string
  path: string
  isCrlf: boolean
}

const oldKey = (fileKey: string, old: number) => `${fileKey} old ${old}`

/** Lines of an editing call may lack numbers or repeat them, so they are given a `prefix` and known by their order. */
function linesOf({ oldStart, newStart, lines }: Hunk, { fileKey, path, isCrlf }: Origin, prefix?: string): Line[] {
  const result: Line[] = []
  const newCode = (): Code => ({ language: languageOf(path), lines: [] })
  let [before, after] = [newCode(), newCode()]
  let [old, place] = [oldStart, newStart]
  for (const raw of lines) {
    const last = result.at(-1)
    if (raw.startsWith('\\')) {
      if (last) last.lacksNewline = true
      continue
    }
    if (result.length % CODE_LINES === 0) [before, after] = [newCode(), newCode()]
    const sign = raw.startsWith('+') ? '+' : raw.startsWith('-') ? '-' : ' '
    const text = raw.slice(1, isCrlf && raw.endsWith('\r') ? -1 : undefined)
    const code = sign === '-' ? before : after
    const key = prefix
      ? `${prefix} ${result.length}`
      : sign === '+'
        ? `${fileKey} new ${place}`
        : oldKey(fileKey, old ?? 0)
    const line: Line = { kind: 'line', key, fileKey, sign, text, place, code, indexInCode: code.lines.length }
    if (sign !== '+') before.lines.push(text)
    if (sign !== '-') after.lines.push(text)
    if (sign !== '+' && old !== undefined) line.old = old++
    if (sign !== '-' && place !== undefined) line.new = place++
    if (sign !== ' ') {
      const goesOn = last?.change && !(last.sign === '+' && sign === '-')
      line.change = (goesOn && last.change) || { removed: [], added: [] }
      line.change[sign === '+' ? 'added' : 'removed'].push(line)
    }
    result.push(line)
  }
  return result
}

function gapAt(fileKey: string, at: Pick<Gap, 'old' | 'new' | 'count' | 'isAtEnd'>): Gap[] {
  return at.count !== undefined && at.count <= 0 ? [] : [{ ...at, kind: 'gap', key: oldKey(fileKey, at.old), fileKey }]
}

const endsInReturn = (raw: string, index: number, lines: string[]) =>
  raw.endsWith('\r') || raw.startsWith('\\') || lines[index + 1]?.startsWith('\\')

export function diffOf(fileKey: string, file: ChangedFile, hunks: Hunk[]): Diff {
  const isCrlf =
    hunks.some(({ lines }) => lines.some((raw) => raw.endsWith('\r'))) &&
    hunks.every(({ lines }) => lines.every(endsInReturn))
  const origin = { fileKey, path: file.path, isCrlf }
  if (file.isFromCalls)
    return { isCrlf, parts: hunks.map((hunk, index) => linesOf(hunk, origin, `${fileKey} call ${index}`)) }

  const parts: Part[] = []
  let next = { old: 1, new: 1 }
  let lines: Line[] = []
  for (const hunk of hunks) {
    lines = linesOf(hunk, origin)
    // No link's target ends in a newline.
    if (file.kind === 'link') for (const line of lines) delete line.lacksNewline
    parts.push(...gapAt(fileKey, { ...next, count: (hunk.newStart ?? 0) - next.new }), lines)
    const after = (side: 'old' | 'new') => (lines.findLast((line) => line[side] !== undefined)?.[side] ?? 0) + 1
    next = { old: after('old'), new: after('new') }
  }
  const tail = lines.slice(-CONTEXT_LINES).filter(({ sign, lacksNewline }) => sign === ' ' && !lacksNewline)
  if (tail.length === CONTEXT_LINES) parts.push(...gapAt(fileKey, { ...next, isAtEnd: true }))
  return { parts, isCrlf }
}

/** Opens a gap beside each hunk that it touches, or all the way. `text` is the file after the change. */
export function withGapOpened(diff: Diff, gap: Gap, path: string, text: string, isWhole: boolean): Diff {
  const { fileKey, isAtEnd } = gap
  const all = text.replace(/\n$/, '').split('\n')
  const count = gap.count ?? all.length - gap.new + 1
  const sides = { top: gap.new === 1 ? 0 : MORE_CONTEXT, bottom: isAtEnd ? 0 : MORE_CONTEXT }
  const { top, bottom } = isWhole || count <= sides.top + sides.bottom ? { top: count, bottom: 0 } : sides
  const shown = (from: number, length: number): Line[][] => {
    if (length <= 0) return []
    const [oldStart, newStart] = [gap.old + from, gap.new + from]
    const lines = all.slice(newStart - 1, newStart - 1 + length).map((line) => ` ${line}`)
    return [linesOf({ oldStart, newStart, lines }, { fileKey, path, isCrlf: diff.isCrlf })]
  }
  const opened = [
    ...shown(0, top),
    ...gapAt(fileKey, { old: gap.old + top, new: gap.new + top, count: count - top - bottom, isAtEnd }),
    ...shown(count - bottom, bottom),
  ]
  return { ...diff, parts: diff.parts.flatMap((part): Part[] => (part === gap ? opened : [part])) }
}

export const startsChange = (line: Line) => line === (line.change?.removed[0] ?? line.change?.added[0])

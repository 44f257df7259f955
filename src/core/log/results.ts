// How much of a call's result is kept, and in what form.
import { clip, lineCountOf, plural, withColoursOnly } from '../text'
import type { ToolUse } from './entries'

/** More than this of one result helps nobody read. */
const MAX_RESULT = 100_000
const TAIL_LINES = 6
const MAX_TAIL_LINE = 400

/** A command says how it went at its end, so `isOfCommand` keeps that, and not its start. */
export function shownResult(text: string, isOfCommand = false): string {
  const shown = withColoursOnly(text)
  if (shown.length <= MAX_RESULT) return shown
  if (isOfCommand)
    return `[${plural(shown.length - MAX_RESULT, 'earlier character')} not shown]\n${shown.slice(-MAX_RESULT)}`
  return `${clip(shown, MAX_RESULT)}\n[${plural(shown.length - MAX_RESULT + 1, 'more character')} not shown]`
}

export function tailOf(output: string): ToolUse['tail'] {
  const whole = output.trimEnd()
  if (whole === '') return undefined
  const lines = whole.split('\n').slice(-TAIL_LINES)
  const text = lines.map((line) => clip(line, MAX_TAIL_LINE)).join('\n')
  return { text, earlierLines: lineCountOf(whole) - lines.length }
}

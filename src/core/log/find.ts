import type { JsonObject } from '../json'
import type { DiffLine } from './diffs'
import type { ToolDetail } from './entries'

export interface Match {
  entryId: number
  /** The part of a long reply that holds it. */
  part?: number
  /** Which of the matches of that entry, or of that part, this is, from 0. */
  nth: number
  /** The match is visible only while its entry is opened. */
  isFolded: boolean
}

/** Finds the text as typed, in either case. */
export const patternFor = (text: string) => new RegExp(text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'), 'giu')

const SHOWN_BY_DIFF = ['old_string', 'new_string', 'content', 'edits']

/** A call's input, less what its diff shows. A large edit is then sent to a window once, and not twice. */
export function besideDiff(input: JsonObject, diff: DiffLine[] | undefined): JsonObject {
  return diff ? Object.fromEntries(Object.entries(input).filter(([name]) => !SHOWN_BY_DIFF.includes(name))) : input
}

/** The names and texts of a call's input, less what its diff shows. */
export function fieldsOf({ input, diff }: Pick<ToolDetail, 'input' | 'diff'>): [name: string, text: string][] {
  return Object.entries(besideDiff(input, diff))
    .filter(([, value]) => !diff || value !== false)
    .map(([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value, null, 2)])
}

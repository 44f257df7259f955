import { diffArrays } from 'diff'
import { asNumber, asText, objectsIn, textsIn, type JsonObject } from '../json'

export interface DiffLine {
  kind: 'added' | 'removed' | 'same' | 'gap'
  text: string
  /** In the new file, or in the old one for a removed line. Known only once the edit is made. */
  number?: number
}

/** Finding the smallest diff is quadratic, so past this many changes the old and new text are shown whole. */
const MAX_EDIT_LENGTH = 1_000
const GAP: DiffLine = { kind: 'gap', text: '' }

const linesOf = (text: string) => (text === '' ? [] : text.replace(/\n$/, '').split('\n'))
const marked = (kind: DiffLine['kind'], lines: string[]) => lines.map((text): DiffLine => ({ kind, text }))
const joined = (parts: DiffLine[][]) => parts.flatMap((lines, index) => (index === 0 ? lines : [GAP, ...lines]))

function diffOfEdit({ old_string, new_string }: JsonObject): DiffLine[] {
  const before = linesOf(asText(old_string) ?? '')
  const after = linesOf(asText(new_string) ?? '')
  const changes = diffArrays(before, after, { maxEditLength: MAX_EDIT_LENGTH })
  if (!changes) return [...marked('removed', before), ...marked('added', after)]
  return changes.flatMap(({ added, removed, value }) => marked(added ? 'added' : removed ? 'removed' : 'same', value))
}

/** What a call proposes to change, or undefined if it edits no file. */
export function proposedDiff(name: string, input: JsonObject): DiffLine[] | undefined {
  if (name === 'Edit') return diffOfEdit(input)
  if (name === 'MultiEdit') return joined(objectsIn(input.edits).map(diffOfEdit))
  return name === 'Write' ? marked('added', linesOf(asText(input.content) ?? '')) : undefined
}

function linesOfHunk(hunk: JsonObject): DiffLine[] {
  let oldNumber = asNumber(hunk.oldStart) ?? 1
  let newNumber = asNumber(hunk.newStart) ?? 1
  return textsIn(hunk.lines)
    .filter((line) => !line.startsWith('\\'))
    .map((line) => {
      const text = line.slice(1)
      if (line.startsWith('-')) return { kind: 'removed', text, number: oldNumber++ }
      if (line.startsWith('+')) return { kind: 'added', text, number: newNumber++ }
      oldNumber++
      return { kind: 'same', text, number: newNumber++ }
    })
}

/** What a result says was changed, with context and line numbers. */
export function appliedDiff(data: JsonObject | undefined): DiffLine[] | undefined {
  const hunks = objectsIn(data?.structuredPatch)
  return hunks.length > 0 ? joined(hunks.map(linesOfHunk)) : undefined
}

export function diffSize(diff: DiffLine[]): string {
  const count = (kind: DiffLine['kind']) => diff.filter((line) => line.kind === kind).length
  return count('removed') === 0 ? `+${count('added')}` : `+${count('added')} -${count('removed')}`
}

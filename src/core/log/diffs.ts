import { diffArrays, structuredPatch } from 'diff'
import type { ToolResult } from '../formats/events'
import { asNumber, asText, objectsIn, textsIn, type JsonObject } from '../json'
import { lineCountOf } from '../text'

export interface DiffLine {
  /** A `note` is in our words: it says what the diff cannot show. */
  kind: 'added' | 'removed' | 'same' | 'gap' | 'note'
  /** In a long diff this holds a run of lines, since so many objects would be slow to send. `unpacked` gives them singly. */
  text: string
  /** In the new file, or in the old one for a removed line. Known only where the whole file is. */
  number?: number
}

/** Finding the smallest diff is quadratic, so past this many changes the old and new text are shown whole. */
const MAX_EDIT_LENGTH = 1_000
const MAX_SINGLE_LINES = 1_000
const RUN_LINES = 50
const GAP: DiffLine = { kind: 'gap', text: '' }

const linesOf = (text: string) => (text === '' ? [] : text.replace(/\n$/, '').split('\n'))
const marked = (kind: DiffLine['kind'], lines: string[]) => lines.map((text): DiffLine => ({ kind, text }))
const joined = (parts: DiffLine[][]) => parts.flatMap((lines, index) => (index === 0 ? lines : [GAP, ...lines]))

function packed(lines: DiffLine[]): DiffLine[] {
  if (lines.length <= MAX_SINGLE_LINES) return lines
  const runs: DiffLine[] = []
  let count = 0
  for (const line of lines) {
    const run = runs.at(-1)
    const joins = run?.kind === line.kind && count < RUN_LINES
    if (joins) run.text += `\n${line.text}`
    else runs.push({ ...line })
    count = joins ? count + 1 : 1
  }
  return runs
}

export const unpacked = (diff: DiffLine[]): DiffLine[] =>
  diff.flatMap(({ kind, text, number }) =>
    text.split('\n').map((line, index) => ({ kind, text: line, number: number && number + index })),
  )

/** How many lines of that kind the diff has or, with no kind, of any. */
export const countIn = (diff: DiffLine[], kind?: DiffLine['kind']) =>
  diff.reduce((count, line) => count + (kind && line.kind !== kind ? 0 : lineCountOf(line.text)), 0)

function diffOfEdit({ old_string, new_string }: JsonObject): DiffLine[] {
  const before = linesOf(asText(old_string) ?? '')
  const after = linesOf(asText(new_string) ?? '')
  const changes = diffArrays(before, after, { maxEditLength: MAX_EDIT_LENGTH })
  if (!changes) return [...marked('removed', before), ...marked('added', after)]
  return changes.flatMap(({ added, removed, value }) => marked(added ? 'added' : removed ? 'removed' : 'same', value))
}

/** What a file holds before a `Write`. */
export type FileBefore = { text: string } | { unreadable: string } | 'absent'

const note = (text: string): DiffLine => ({ kind: 'note', text })

function diffOfWrite(content: string, before: FileBefore | undefined): DiffLine[] {
  const added = marked('added', linesOf(content))
  if (before === 'absent') return added
  if (!before) return [note('This replaces all that the file held, if it existed. That text is not known.'), ...added]
  if ('unreadable' in before)
    return [note(`This replaces all of an existing file, which cannot be shown: ${before.unreadable}.`), ...added]
  if (before.text === content) return [note('The file holds this text already.')]
  const patch = structuredPatch('', '', before.text, content, '', '', { context: 3, maxEditLength: MAX_EDIT_LENGTH })
  if (!patch) return [...marked('removed', linesOf(before.text)), ...added]
  return joined(objectsIn(patch.hunks).map(linesOfHunk))
}

/** What a call proposes to change, or undefined if it edits no file. */
export function proposedDiff(name: string, input: JsonObject, before?: FileBefore): DiffLine[] | undefined {
  if (name === 'Edit') return packed(diffOfEdit(input))
  if (name === 'MultiEdit') return packed(joined(objectsIn(input.edits).map(diffOfEdit)))
  return name === 'Write' ? packed(diffOfWrite(asText(input.content) ?? '', before)) : undefined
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

export const diffOfHunks = (hunks: JsonObject[]) => packed(joined(hunks.map(linesOfHunk)))

/** What a result says was changed, with context and line numbers. Undefined if it does not say. */
export function appliedDiff(name: string, input: JsonObject, { data, text }: ToolResult): DiffLine[] | undefined {
  const hunks = objectsIn(data?.structuredPatch)
  if (hunks.length > 0) return diffOfHunks(hunks)
  // A sub-agent's result has only its text.
  if (data?.type === 'create' || text.startsWith('File created')) return proposedDiff(name, input, 'absent')
  const original = asText(data?.originalFile)
  return original === undefined ? undefined : proposedDiff(name, input, { text: original })
}

export function diffSize(diff: DiffLine[]): string {
  const count = (kind: DiffLine['kind']) => countIn(diff, kind)
  if (count('note') > 0 && count('added') > 0) return `+${count('added')}, in place of what it held`
  return count('removed') === 0 ? `+${count('added')}` : `+${count('added')} -${count('removed')}`
}

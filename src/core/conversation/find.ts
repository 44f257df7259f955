import type { Entry, ToolDetail } from './entries'

export interface Match {
  entryId: number
  /** Which of that entry's matches this is, from 0. */
  nth: number
  /** It shows only while the entry is opened. */
  isFolded: boolean
}

/** Finds the text as typed, in either case. */
export const patternFor = (text: string) => new RegExp(text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'), 'giu')

const SHOWN_BY_DIFF = ['old_string', 'new_string', 'content', 'edits']

/** The names and texts of a call's input, less what its diff shows. */
export function fieldsOf({ input, diff }: Pick<ToolDetail, 'input' | 'diff'>): [name: string, text: string][] {
  return Object.entries(input)
    .filter(([name, value]) => !diff || !(SHOWN_BY_DIFF.includes(name) || value === false))
    .map(([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value, null, 2)])
}

/** Near enough to what Markdown shows, without the cost of parsing every answer at every key. */
function withoutMarkup(markdown: string): string {
  return markdown.replace(
    /```[^]*?```|`([^`\n]+)`|\[([^[\]\n]*)\]\([^()\s]*\)|\*\*|~~/g,
    (whole, code?: string, label?: string) => (whole.startsWith('```') ? whole : (code ?? label ?? '')),
  )
}

type Texts = (string | undefined)[]

function textsOf(entry: Entry, detailOf: (callId: string) => ToolDetail): [shown: Texts, folded: Texts] {
  if (entry.kind === 'problem') return [[entry.problem.cause, entry.problem.detail, entry.problem.nextStep], []]
  if (entry.kind === 'thinking') return [[], [entry.text]]
  if (entry.kind === 'text') return [[withoutMarkup(entry.text)], []]
  if (entry.kind !== 'tool') return [[entry.text], []]
  const detail = detailOf(entry.callId)
  const folded = [...fieldsOf(detail).flat(), ...(detail.diff ?? []).map(({ text }) => text), detail.result]
  return [[entry.name, entry.target, entry.outcome], folded]
}

/** In the order in which they are drawn. */
export function matchesIn(entry: Entry, pattern: RegExp, detailOf: (callId: string) => ToolDetail): Match[] {
  const [shown = 0, folded = 0] = textsOf(entry, detailOf).map((texts) => texts.join('\n').match(pattern)?.length)
  return Array.from({ length: shown + folded }, (_, nth) => ({ entryId: entry.id, nth, isFolded: nth >= shown }))
}

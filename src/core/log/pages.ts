// A long log is sent, and laid out, a page at a time from its end.
import type { Entry } from './entries'

/** A page counts only the main agent's entries. A sub-agent's are collapsed, and fill no screen. */
export const PAGE_ENTRIES = 300

/** The index at which the page that ends before index `end` begins. */
export function pageStart(entries: readonly Entry[], end: number): number {
  let start = end
  for (let own = 0; start > 0 && own < PAGE_ENTRIES;) if (entries[--start]?.parentCallId === undefined) own++
  return start
}

/** The sub-agent calls that an entry is folded under, innermost first, as far as `entries` has them. */
export function callsAround(entries: readonly Entry[], { id, parentCallId }: Entry): Entry[] {
  if (parentCallId === undefined) return []
  const parent = entries.findLast((entry) => entry.id < id && entry.kind === 'tool' && entry.callId === parentCallId)
  return parent ? [parent, ...callsAround(entries, parent)] : []
}

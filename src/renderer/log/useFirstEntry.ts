// A log is laid out from some entry on, so that a change costs the same however long it is.
import { useEffect } from 'react'
import type { Entry } from '../../core/log/entries'
import { changeView, useView } from '../state/ui'

/** A page counts only the main agent's entries. A sub-agent's are collapsed, and fill no screen. */
const PAGE = 300
const NEAR_TOP_ROWS = 100

/** Moves only a page at a time, so that a selection near the end is not cut from under the person. */
function pageBefore(entries: Entry[], end: number): number {
  let start = end
  for (let own = 0; start > 0 && own < PAGE;) if (entries[--start]?.parentCallId === undefined) own++
  return start - (start % PAGE)
}

export function useFirstEntry(agentId: string, entries: Entry[]): number {
  const held = useView(agentId, ({ anchor, heldFrom }) => (anchor === 'end' ? undefined : heldFrom))
  const isFollowing = useView(agentId, ({ anchor }) => anchor === 'end')
  const first = pageBefore(entries, Math.min(held ?? Infinity, entries.length))
  // While the person reads, new entries must not push the place out.
  useEffect(() => {
    if (isFollowing || held === undefined) changeView(agentId, { heldFrom: isFollowing ? undefined : entries.length })
    // eslint-disable-next-line react-hooks/exhaustive-deps -- only the moment at which following stops counts
  }, [agentId, isFollowing, held])
  return first
}

export function useEarlierOnScroll(agentId: string, first: number, topRow = Infinity): void {
  const isReading = useView(agentId, ({ anchor }) => anchor !== 'end')
  const needsMore = isReading && first > 0 && topRow < NEAR_TOP_ROWS
  useEffect(() => {
    if (needsMore) changeView(agentId, { heldFrom: first })
  }, [agentId, first, needsMore])
}

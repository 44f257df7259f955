// A log is laid out from some entry on, so that a change costs the same however long it is.
import { useCallback, useEffect, useState } from 'react'
import type { Entry } from '../../core/log/entries'
import { PAGE_ENTRIES, pageStart } from '../../core/log/pages'
import { changeView, useView } from '../state/ui'

export interface LayoutStart {
  /** The id of the first entry that is laid out. */
  first: number
  /** The layout would begin earlier, if the window had been sent those entries. */
  isCutShort: boolean
  /** Lays out one more page, even while the log follows its end. */
  addPage: () => void
}

export function useFirstEntry(agentId: string, entries: Entry[], logFrom: number | undefined): LayoutStart {
  const held = useView(agentId, ({ anchor, heldFrom }) => (anchor === 'end' ? undefined : heldFrom))
  const isFollowing = useView(agentId, ({ anchor }) => anchor === 'end')
  const [pages, setPages] = useState(1)
  const from = logFrom ?? 0
  const end = from + entries.length
  let index = Math.max(0, Math.min(held ?? end, end) - from)
  for (let page = 0; page < pages; page++) index = pageStart(entries, index)
  // The start moves only a page at a time, so that a selection near the end is not cut from under the person.
  const wanted = index === 0 ? 0 : from + index - ((from + index) % PAGE_ENTRIES)

  const hasLog = logFrom !== undefined
  // While the person reads, new entries must not push the place out.
  useEffect(() => {
    if (isFollowing) changeView(agentId, { heldFrom: undefined })
    else if (held === undefined && hasLog) changeView(agentId, { heldFrom: end })
    // eslint-disable-next-line react-hooks/exhaustive-deps -- only the moment at which following stops counts
  }, [agentId, isFollowing, held, hasLog])

  const addPage = useCallback(() => setPages(pages + 1), [pages])
  return { first: Math.max(wanted, from), isCutShort: wanted < from, addPage }
}

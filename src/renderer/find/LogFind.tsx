import { useCallback, useEffect, useState } from 'react'
import { patternFor, type Match } from '../../core/log/find'
import { MAX_MATCHES } from '../../core/limits'
import { inSelectedAgent } from '../common/focus'
import { useLatestAnswer } from '../common/useLatestAnswer'
import { showEntry } from '../log/jump'
import { partKey } from '../log/rows'
import { ask, showError } from '../state/host'
import { changeView } from '../state/ui'
import { FindBar } from './FindBar'
import { bringOut, clearHighlights, highlight } from './highlights'

/** A match is shown this far down the log, clear of the bar. */
const SHARE_ABOVE = 0.4

interface Found {
  text: string
  matches: Match[]
  index: number
}

/** The log grows, so each step searches again, and goes on from the match in view. */
async function search(agentId: string, text: string, from?: Match, step = -1): Promise<Found> {
  const matches = text ? await ask({ type: 'find-in-log', agentId, text }) : []
  const at = matches.findIndex(
    ({ entryId, part, nth }) => entryId === from?.entryId && part === from.part && nth === from.nth,
  )
  return { text, matches, index: at === -1 ? matches.length - 1 : (at + step + matches.length) % matches.length }
}

function useShownMatch(agentId: string, found: Found | undefined): void {
  useEffect(() => {
    const log = inSelectedAgent('.log')
    const match = found?.matches[found.index]
    if (!log || !found || !match) return
    const rowKey = partKey(match.entryId, match.part)
    const above = log.clientHeight * SHARE_ABOVE
    showEntry(agentId, match, -above)

    // A row is drawn a moment later, and an opened call's text later still.
    let rangesSeen = 0
    // In a long diff the match is drawn anew as it comes into view, and is followed until the person goes elsewhere.
    let followed: Node | undefined
    const untouched = new AbortController()
    for (const type of ['wheel', 'pointerdown', 'keydown'])
      addEventListener(type, () => untouched.abort(), { capture: true, signal: untouched.signal })
    const mark = () => {
      const ranges = highlight(log, patternFor(found.text), rowKey, match.nth)
      const isRedrawn = followed?.isConnected === false && !untouched.signal.aborted
      const current = ranges.length > rangesSeen || isRedrawn ? ranges.at(-1) : undefined
      if (!current) return
      followed = current.startContainer
      rangesSeen = ranges.length
      changeView(agentId, { anchor: { rowKey, offset: bringOut(current) - above } })
    }
    const observer = new MutationObserver(mark)
    observer.observe(log, { childList: true, characterData: true, subtree: true })
    mark()
    return () => {
      untouched.abort()
      observer.disconnect()
      clearHighlights()
    }
  }, [agentId, found])
}

/** Finds in the whole log: what is scrolled away, folded, or kept on disk too. */
export function LogFind({ agentId }: { agentId: string }) {
  const [query, setQuery] = useState<{ text: string; from?: Match; step?: number }>({ text: '' })
  const found = useLatestAnswer(
    useCallback(
      () => search(agentId, query.text, query.from, query.step).catch((error) => void showError(error)),
      [agentId, query],
    ),
  )
  useShownMatch(agentId, found)

  const { text } = query
  const current = found?.text === text ? found : undefined
  return (
    <FindBar
      label="Find in the conversation"
      text={text}
      found={current && { ...current, count: current.matches.length, isCapped: current.matches.length === MAX_MATCHES }}
      onChange={(typed) => setQuery({ text: typed })}
      onStep={(step) => setQuery({ text, step, from: current?.matches[current.index] })}
    />
  )
}

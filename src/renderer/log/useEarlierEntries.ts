// Brings more of a log into its layout as it is needed, and asks the host for the pages that the window lacks.
import type { Virtualizer } from '@tanstack/react-virtual'
import { useCallback, useEffect, useRef } from 'react'
import { useAgent } from '../state/host-state'
import { changeView, useView } from '../state/ui'
import type { Row } from './rows'
import { showLog } from './show-log'
import type { LayoutStart } from './useFirstEntry'

const NEAR_TOP_ROWS = 100

/** A log that cannot be scrolled gives the person no way to reach its top. The screen bounds a window that grows. */
const isTooShort = (virtualizer: Virtualizer<HTMLDivElement, Element>) =>
  virtualizer.getTotalSize() <= Math.max(screen.height, virtualizer.scrollElement?.clientHeight ?? 0)

/** Returns a function that tries again, for a turn of the wheel that has nowhere to scroll to. */
export function useEarlierEntries(
  agentId: string,
  { first, isCutShort, addPage }: LayoutStart,
  rows: Row[],
  virtualizer: Virtualizer<HTMLDivElement, Element>,
): () => void {
  const agent = useAgent(agentId, (state) => state)
  const anchor = useView(agentId, (view) => view.anchor)
  const heldFrom = useView(agentId, (view) => view.heldFrom)
  // Until rows have been drawn, their heights are only estimates.
  const isMeasured = rows.length === 0 || virtualizer.getVirtualItems().length > 0
  const awaited = useRef<{ before?: number }>(undefined)

  // A refusal changes nothing that this depends on, so the next try waits for a new state or a scroll.
  const bringEarlier = useCallback(() => {
    function askFor(before: number | undefined): void {
      if (awaited.current && awaited.current.before === before) return
      const request = (awaited.current = { before })
      void showLog(agentId, before).then(() => awaited.current === request && (awaited.current = undefined))
    }

    if (!agent || agent.info.isLoading) return
    const held = anchor === 'end' ? undefined : heldFrom
    if (agent.logFrom === undefined) return askFor(held)
    if (first === 0) return
    if (anchor !== 'end') {
      // The anchor tells the place at once. After a page is added, the scroll position lags by a frame.
      const anchorRow = rows.findIndex(({ key }) => key === anchor.rowKey)
      const isNearTop = anchorRow !== -1 && anchorRow < NEAR_TOP_ROWS
      if (isNearTop && held !== first) return changeView(agentId, { heldFrom: first })
      if (isCutShort && (isNearTop || anchorRow === -1)) return askFor(Math.min(held ?? first, first))
    }
    if (!isMeasured || !isTooShort(virtualizer)) return
    if (isCutShort) askFor(first)
    else addPage()
  }, [agentId, agent, anchor, heldFrom, first, isCutShort, addPage, rows, isMeasured, virtualizer])

  useEffect(bringEarlier, [bringEarlier])
  return bringEarlier
}

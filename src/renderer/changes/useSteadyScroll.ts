import type { Virtualizer } from '@tanstack/react-virtual'
import { useLayoutEffect, useRef } from 'react'
import { headerKey, holds, type Row } from './rows'
import type { Cursor } from './state'

export const HEADER_PX = 32
/** Room kept around the cursor, so that what comes next can be seen. */
const MARGIN_PX = 48

interface Landmark {
  key: string
  index: number
  start: number
}

/**
 * Holds what is on screen still while rows above it are read, measured or changed,
 * and brings the cursor's row into view when the person moves it.
 */
export function useSteadyScroll(
  virtualizer: Virtualizer<HTMLDivElement, Element>,
  rows: Row[],
  cursor: Cursor | undefined,
  cursorIndex: number,
): void {
  virtualizer.shouldAdjustScrollPositionOnItemSizeChange = () => false
  /** The top row in view, and its file's header for when that row goes. */
  const landmarks = useRef<Landmark[]>([])
  const isRevealing = useRef(false)

  const revealed = useRef<Cursor>(undefined)

  // On coming back to a scope, the cursor's line is there only once its file has been read again.
  const cursorRow = rows[cursorIndex]
  const isDrawn = cursorRow !== undefined
  const isThere = isDrawn && holds(cursorRow, cursor?.key)
  useLayoutEffect(() => {
    isRevealing.current = cursor !== undefined && cursor !== revealed.current
    if (isThere || !isDrawn) revealed.current = isThere ? cursor : undefined
    // The row's true height is known only once it has been measured, which takes until the next frame.
    let frame = requestAnimationFrame(() => (frame = requestAnimationFrame(() => (isRevealing.current = false))))
    return () => cancelAnimationFrame(frame)
  }, [cursor, isDrawn, isThere])

  useLayoutEffect(() => {
    const { scrollElement: scroller, measurementsCache: places } = virtualizer
    if (!scroller) return
    const startOf = (index: number) => places[index]?.start ?? 0
    let top = scroller.scrollTop

    for (const { key, index, start } of landmarks.current) {
      const now = rows[index]?.key === key ? index : rows.findIndex((row) => holds(row, key))
      if (now < 0) continue
      top += startOf(now) - start
      break
    }

    const place = places[cursorIndex]
    if (isRevealing.current && place) {
      const highest = place.start - HEADER_PX - MARGIN_PX
      const lowest = place.end + MARGIN_PX - scroller.clientHeight
      const isInView = place.end > top && place.start < top + scroller.clientHeight
      if (cursor?.isAtTop) top = place.start
      else if (!cursor?.isByPointer || !isInView) top = Math.min(highest, Math.max(lowest, top))
    }
    if (top !== scroller.scrollTop) scroller.scrollTop = top

    // An unread file is about to change its height, so the file below it is the better landmark, if that is in view.
    let index = virtualizer.getVirtualItemForOffset(scroller.scrollTop)?.index ?? -1
    if (rows[index]?.kind === 'unread' && startOf(index + 1) < scroller.scrollTop + scroller.clientHeight) index++
    const row = rows[index]
    let header = index
    while (header > 0 && rows[header]?.kind !== 'header') header--
    landmarks.current = row?.fileKey
      ? [
          { key: row.key, index, start: startOf(index) },
          { key: headerKey(row.fileKey), index: header, start: startOf(header) },
        ]
      : []
  })
}

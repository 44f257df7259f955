import type { Virtualizer } from '@tanstack/react-virtual'
import { useCallback, useEffect, useLayoutEffect, useRef } from 'react'
import { changeView, useView, viewOf, type LogAnchor } from '../state/ui'
import { NEW_KEY } from './rows'

/** This near the end counts as at it: zoom leaves fractions of a pixel. */
const END_SLACK_PX = 4

const isAtEnd = ({ scrollHeight, scrollTop, clientHeight }: HTMLElement, height = clientHeight) =>
  scrollHeight - scrollTop - height <= END_SLACK_PX

function anchorAt(virtualizer: Virtualizer<HTMLDivElement, Element>, top: number): LogAnchor {
  const row = virtualizer.getVirtualItemForOffset(top)
  return row ? { rowKey: String(row.key), offset: top - row.start } : 'end'
}

/**
 * Holds the log at its anchor, whatever grows or shrinks around it. The anchor is the end until the person
 * scrolls away, and then the row that they are reading. A tab switch, a reload and a jump all use the same anchor.
 */
export function useLogAnchor(agentId: string, virtualizer: Virtualizer<HTMLDivElement, Element>) {
  const anchor = useView(agentId, (view) => view.anchor)
  const knownTop = useRef<number>(undefined)

  /** Any movement that we did not make is the person's. */
  function noteScroll(): void {
    const log = virtualizer.scrollElement
    if (!log || knownTop.current === undefined || log.scrollTop === knownTop.current) return
    // Rows that turn out shorter than their estimates can pull the end up, and the view with it.
    const isPulledUp = log.scrollTop < knownTop.current && isAtEnd(log) && viewOf(agentId).anchor !== 'end'
    if (isPulledUp) return void (knownTop.current = log.scrollTop)
    const followsOn = viewOf(agentId).anchor === 'end' && log.scrollTop > knownTop.current
    knownTop.current = log.scrollTop
    changeView(agentId, { anchor: followsOn || isAtEnd(log) ? 'end' : anchorAt(virtualizer, log.scrollTop) })
  }

  /** Undefined if the anchor's row is not laid out. */
  function anchoredTop(log: HTMLElement): number | undefined {
    const held = viewOf(agentId).anchor
    if (held === 'end') return log.scrollHeight
    const row = virtualizer.measurementsCache.find(({ key }) => key === held.rowKey)
    return row && row.start + held.offset
  }

  function holdAnchor(): void {
    const log = virtualizer.scrollElement
    if (!log) return
    // The scroll event comes a frame late, and must not be undone in the meantime. But a log that has lost the
    // anchor's page has moved by shrinking, and keeps its anchor for when the page is back.
    if (anchoredTop(log) !== undefined) noteScroll()
    const top = anchoredTop(log)
    if (top !== undefined && Math.abs(top - log.scrollTop) >= 1) log.scrollTop = top
    knownTop.current = log.scrollTop
  }

  useLayoutEffect(holdAnchor)
  // If all that is new fits on screen, the log goes on following its end. Rows have their heights a frame after they are drawn.
  const isAtNewLine = anchor !== 'end' && anchor.rowKey === NEW_KEY
  useEffect(() => {
    const log = virtualizer.scrollElement
    if (!isAtNewLine || !log || anchoredTop(log) === undefined) return
    const follow = () => isAtEnd(log, log.parentElement?.clientHeight) && changeView(agentId, { anchor: 'end' })
    const frame = requestAnimationFrame(follow)
    return () => cancelAnimationFrame(frame)
  })
  useLayoutEffect(() => {
    const observer = new ResizeObserver(holdAnchor)
    if (virtualizer.scrollElement) observer.observe(virtualizer.scrollElement)
    return () => observer.disconnect()
    // eslint-disable-next-line react-hooks/exhaustive-deps -- holdAnchor reads nothing but these two
  }, [agentId, virtualizer])

  return {
    isFollowing: anchor === 'end',
    holdAnchor,
    onScroll: noteScroll,
    /** Stops following, so that a row which is about to open stays where it was clicked. */
    stayHere: useCallback(() => {
      const log = virtualizer.scrollElement
      if (log) changeView(agentId, { anchor: anchorAt(virtualizer, log.scrollTop) })
      // The frame's height is the log's without the "Latest" bar, which has only just taken its room.
      requestAnimationFrame(
        () => log && isAtEnd(log, log.parentElement?.clientHeight) && changeView(agentId, { anchor: 'end' }),
      )
    }, [agentId, virtualizer]),
  }
}

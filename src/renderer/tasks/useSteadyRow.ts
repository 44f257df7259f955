import type { Virtualizer } from '@tanstack/react-virtual'
import { useLayoutEffect, useRef, useState, type PointerEvent } from 'react'

/**
 * Keeps one row still while rows come and go above it: the row under the pointer, or else the selected one.
 * A short list cannot scroll to make up the difference, so under the pointer it gets blank room instead.
 */
export function useSteadyRow(virtualizer: Virtualizer<HTMLDivElement, Element>, selectedKey: string | undefined) {
  const [pointedKey, setPointedKey] = useState<string>()
  const last = useRef<{ key: unknown; start: number }>(undefined)

  useLayoutEffect(() => {
    const scroller = virtualizer.scrollElement
    const rows = scroller?.firstElementChild
    if (!scroller || !(rows instanceof HTMLElement)) return
    if (pointedKey === undefined) rows.style.marginTop = rows.style.minHeight = ''

    const find = (wanted: unknown) =>
      wanted === undefined ? undefined : virtualizer.measurementsCache.find(({ key }) => key === wanted)
    const moved = last.current ? (find(last.current.key)?.start ?? last.current.start) - last.current.start : 0
    if (moved !== 0) {
      const top = scroller.scrollTop + moved - (parseFloat(rows.style.marginTop) || 0)
      if (pointedKey !== undefined) {
        rows.style.marginTop = `${Math.max(0, -top)}px`
        rows.style.minHeight = `${top + scroller.clientHeight}px`
      }
      scroller.scrollTop = top
    }

    const { scrollTop, clientHeight } = scroller
    const wanted = find(pointedKey ?? selectedKey)
    const isInView = wanted && wanted.end > scrollTop && wanted.start < scrollTop + clientHeight
    const row = isInView ? wanted : scrollTop > 0 ? virtualizer.getVirtualItemForOffset(scrollTop) : undefined
    last.current = row && { key: row.key, start: row.start }
  })

  return {
    onPointerMove: ({ target }: PointerEvent) => {
      const key = (target as Element).closest<HTMLElement>('[data-key]')?.dataset.key
      if (key !== undefined) setPointedKey(key)
    },
    onPointerLeave: () => setPointedKey(undefined),
    /** The person is changing the rows, and expects them to move. */
    release: () => {
      last.current = undefined
      setPointedKey(undefined)
    },
  }
}

import { defaultRangeExtractor, type Range } from '@tanstack/react-virtual'
import { useCallback, useEffect, useState } from 'react'
import { sameJson } from '../../core/json'
import { withSpareRows } from './row-sizes'
import type { Row } from './rows'

/** A longer selection is cut short, rather than stall the window. */
const MAX_HELD_ROWS = 2_000

/** By key, since earlier rows can be added while the person scrolls up. */
function rowKeyOf(node: Node | null | undefined): string | undefined {
  const row = (node instanceof Element ? node : node?.parentElement)?.closest<HTMLElement>('.log-row')
  return row?.dataset.key
}

/** Keeps the rows of a text selection drawn, since a row that leaves the page leaves the selection. */
export function useSelectedRows(rows: Row[]): (range: Range) => number[] {
  const [ends, setEnds] = useState<(string | undefined)[]>([])
  useEffect(() => {
    const note = () => {
      const { anchorNode, focusNode, isCollapsed } = getSelection() ?? {}
      const [anchor, focus] = [rowKeyOf(anchorNode), rowKeyOf(focusNode)]
      setEnds((old) => {
        // An end that lies between rows, or outside the log, stays where it was last seen.
        const next = isCollapsed ? [anchor, anchor] : [anchor ?? old[0], focus ?? old[1]]
        return sameJson(old, next) ? old : next
      })
    }
    document.addEventListener('selectionchange', note)
    return () => document.removeEventListener('selectionchange', note)
  }, [])

  return useCallback(
    (inView) => {
      const range = withSpareRows(rows, inView)
      const known = ends
        .map((end) => (end ? rows.findIndex(({ key }) => key === end) : -1))
        .filter((index) => index !== -1)
      if (known.length === 0) return defaultRangeExtractor(range)
      const startIndex = Math.min(...known)
      const endIndex = Math.min(Math.max(...known), startIndex + MAX_HELD_ROWS)
      const held = defaultRangeExtractor({ ...range, startIndex, endIndex })
      return [...new Set([...held, ...defaultRangeExtractor(range)])].sort((a, b) => a - b)
    },
    [ends, rows],
  )
}

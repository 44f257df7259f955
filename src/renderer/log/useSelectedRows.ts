import { defaultRangeExtractor, type Range } from '@tanstack/react-virtual'
import { useCallback, useEffect, useState } from 'react'

/** Selecting further than this lets go of the first rows, rather than stall the window. */
const MAX_HELD_ROWS = 2_000

function rowIndexOf(node: Node | null | undefined): number | undefined {
  const row = (node instanceof Element ? node : node?.parentElement)?.closest<HTMLElement>('.log-row')
  return row ? Number(row.dataset.index) : undefined
}

/** Keeps rows drawn from where a text selection began, since a row that leaves the page leaves the selection. */
export function useSelectedRows(): (range: Range) => number[] {
  const [first, setFirst] = useState<number>()
  useEffect(() => {
    const note = () => {
      const selection = getSelection()
      setFirst(selection?.isCollapsed ? undefined : rowIndexOf(selection?.anchorNode))
    }
    document.addEventListener('selectionchange', note)
    return () => document.removeEventListener('selectionchange', note)
  }, [])

  return useCallback(
    (range) => {
      if (first === undefined || Math.abs(first - range.startIndex) > MAX_HELD_ROWS) return defaultRangeExtractor(range)
      const ends = [first, rowIndexOf(getSelection()?.focusNode) ?? first, range.startIndex, range.endIndex]
      return defaultRangeExtractor({ ...range, startIndex: Math.min(...ends), endIndex: Math.max(...ends) })
    },
    [first],
  )
}

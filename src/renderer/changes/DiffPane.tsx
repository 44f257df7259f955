import './diff.css'
import { defaultRangeExtractor, useVirtualizer, type Range } from '@tanstack/react-virtual'
import { useCallback, useEffect, useMemo, useRef, type CSSProperties } from 'react'
import type { DiffActions } from './actions'
import { DiffRow } from './DiffRow'
import { holds, unreadKey, type Row } from './rows'
import type { ScopeView } from './useScope'
import { HEADER_PX, useSteadyScroll } from './useSteadyScroll'
import { useSetting } from '../state/settings'

/** Files are read this far before they come into view. */
const READ_AHEAD_PX = 1_500
/** A guess at the unchanged lines and gaps of a file that is not read yet. */
const SPARE_LINES = 6
const HEIGHTS_PX = { header: HEADER_PX, note: 28, gap: 28, remark: 44, images: 240 }

function heightOf(row: Row | undefined, linePx: number): number {
  if (!row || row.kind === 'line' || row.kind === 'pair') return linePx
  if (row.kind !== 'unread') return HEIGHTS_PX[row.kind]
  const { added, removed, before, after } = row.shown.file
  return (added + removed + (before && after ? SPARE_LINES : 0)) * linePx
}

interface Props {
  view: ScopeView
  actions: DiffActions
  /** The keys go here when the overlay takes the focus. */
  takesKeys: boolean
  canUndo: boolean
  emptyText: string
}

export function DiffPane({ view, actions, takesKeys, canUndo, emptyText }: Props) {
  const { agentId, scope, rows, item, range, reading, answer, files, filesByKey, diffs } = view
  const cursorIndex = useMemo(() => rows.findIndex((row) => holds(row, item?.key)), [rows, item])
  const linePx = Math.round(useSetting('fontSize') * 1.54)
  const headers = useMemo(() => {
    const indexes: number[] = []
    rows.forEach(({ kind }, index) => kind === 'header' && indexes.push(index))
    return indexes
  }, [rows])
  const headerOver = useCallback((index: number) => headers.findLast((header) => header <= index) ?? -1, [headers])

  const scroller = useRef<HTMLDivElement>(null)
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: (index) => heightOf(rows[index], linePx),
    // The cursor's row is always drawn, because the focus points at it. So is the header that sticks to the top.
    rangeExtractor: useCallback(
      (near: Range) =>
        [...new Set([...defaultRangeExtractor(near), cursorIndex, headerOver(near.startIndex)])]
          .filter((index) => index >= 0)
          .sort((a, b) => a - b),
      [cursorIndex, headerOver],
    ),
    overscan: 12,
    paddingEnd: 24,
  })
  const drawn = virtualizer.getVirtualItems()
  const stuck = headerOver(virtualizer.range?.startIndex ?? 0)
  useSteadyScroll(virtualizer, rows, reading.cursor, cursorIndex)

  useEffect(() => {
    const { scrollTop = 0, clientHeight = 0 } = scroller.current ?? {}
    const indexAt = (offset: number) => virtualizer.getVirtualItemForOffset(offset)?.index ?? 0
    const [before, top] = [indexAt(scrollTop - READ_AHEAD_PX), indexAt(scrollTop)]
    const near = [
      rows[cursorIndex],
      ...rows.slice(top, indexAt(scrollTop + clientHeight + READ_AHEAD_PX) + 1),
      ...rows.slice(before, top),
    ]
    diffs.want([...new Set(near.map((row) => row?.fileKey ?? ''))].flatMap((key) => filesByKey.get(key) ?? []))
  })

  // A cursor that waited on an unread file goes on to its change.
  const hasArrived = item?.kind === 'line' && reading.cursor?.key === unreadKey(item.fileKey)
  useEffect(() => void (hasArrived && actions.moveTo(item)), [hasArrived, actions, item])

  /** Lines are tinted while they are selected, and while the cursor is on their comment. */
  const tinted = useMemo(
    () => new Set(item?.kind === 'remark' ? item.lines : range.length > 1 ? range : []),
    [item, range],
  )
  const hasRows = rows.length > 0

  return (
    <div className="changes-right">
      <div
        ref={scroller}
        id="changes-diff"
        role={hasRows ? 'grid' : 'group'}
        aria-label="Diff"
        aria-rowcount={hasRows ? rows.length : undefined}
        aria-activedescendant={item && 'changes-cursor'}
        aria-busy={!answer}
        tabIndex={0}
        data-takes-keys={takesKeys || undefined}
        style={{ '--line-px': `${linePx}px` } as CSSProperties}
      >
        <div className="virtual-rows" style={{ height: virtualizer.getTotalSize() }}>
          {drawn.map(({ key, index, start, size }) => {
            const row = rows[index] as Row
            const isUnread = row.kind === 'unread'
            const [first, second] = row.kind === 'pair' ? [row.left, row.right] : row.kind === 'line' ? [row] : []
            return (
              <div
                key={key}
                ref={isUnread ? undefined : virtualizer.measureElement}
                role="row"
                aria-rowindex={index + 1}
                data-index={index}
                data-kind={row.kind}
                data-stuck={index === stuck || undefined}
                style={{
                  top: index === stuck ? 0 : start,
                  marginTop: index === stuck ? start : undefined,
                  height: isUnread ? size : undefined,
                }}
              >
                <DiffRow
                  {...{ agentId, scope, row, actions, canUndo }}
                  cursorKey={index === cursorIndex ? item?.key : undefined}
                  isFirstTinted={first && tinted.has(first)}
                  isSecondTinted={second && tinted.has(second)}
                />
              </div>
            )
          })}
        </div>
      </div>
      {answer &&
        !answer.error &&
        files.length === 0 &&
        !rows.some(({ kind }) => kind === 'remark') &&
        !view.undoneIn && <p className="changes-empty muted">{emptyText}</p>}
    </div>
  )
}

import { defaultRangeExtractor, useVirtualizer, type Range } from '@tanstack/react-virtual'
import { useCallback, useEffect, useMemo, useRef, type KeyboardEvent } from 'react'
import type { ReviewInfo } from '../../core/changes/review'
import { onKeys } from '../common/keys'
import { focusDiff } from './actions'
import type { Remark } from './comments'
import type { ShownFile } from './diff-store'
import { COMMENTS, type ScopeRow } from './scope-rows'
import { FileLabel, ScopeLabel } from './ScopeItem'
import type { ScopeView } from './useScope'

const SCOPE_PX = 28
const FILE_PX = 22
const PAGE_ROWS = 10

/** A scope, or a file of the chosen one. */
export interface Node {
  row: ScopeRow
  shown?: ShownFile
}

interface Props {
  rows: ScopeRow[]
  view: ScopeView
  review: ReviewInfo
  remarks: Remark[]
  /** The selection is the file that the diff's cursor is in, and not its scope. */
  isOnFile: boolean
  takesKeys: boolean
  onSelect: (node: Node) => void
}

const keyOf = ({ row, shown }: Node) => shown?.key ?? row.scope

export function ScopeTree({ rows, view, review, remarks, isOnFile, takesKeys, onSelect }: Props) {
  const { scope, files } = view
  const nodes = useMemo(
    () =>
      rows.flatMap((row): Node[] => [{ row }, ...(row.scope === scope ? files.map((shown) => ({ row, shown })) : [])]),
    [rows, scope, files],
  )
  const selectedKey = (isOnFile && view.shown?.key) || scope
  const selectedIndex = nodes.findIndex((node) => keyOf(node) === selectedKey)

  const scroller = useRef<HTMLDivElement>(null)
  const virtualizer = useVirtualizer({
    count: nodes.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => keyOf(nodes[index] as Node), [nodes]),
    estimateSize: (index) => (nodes[index]?.shown ? FILE_PX : SCOPE_PX),
    // The selected row is always drawn, because the focus points at it.
    rangeExtractor: useCallback(
      (range: Range) =>
        [...new Set([...defaultRangeExtractor(range), selectedIndex])]
          .filter((index) => index >= 0)
          .sort((a, b) => a - b),
      [selectedIndex],
    ),
    overscan: 10,
    paddingStart: 6,
    paddingEnd: 6,
  })
  useEffect(() => document.getElementById('changes-selected')?.scrollIntoView({ block: 'nearest' }), [selectedKey])

  const onKeyDown = (event: KeyboardEvent) => {
    const selected = nodes[selectedIndex]
    const move = (step: number) =>
      onSelect(nodes[Math.max(0, Math.min(nodes.length - 1, selectedIndex + step))] as Node)
    onKeys(event, {
      ArrowDown: () => move(1),
      ArrowUp: () => move(-1),
      PageDown: () => move(PAGE_ROWS),
      PageUp: () => move(-PAGE_ROWS),
      Home: () => move(-Infinity),
      End: () => move(Infinity),
      ArrowLeft: () => selected && onSelect({ row: selected.row }),
      ArrowRight: focusDiff,
      Enter: focusDiff,
    })
  }

  const commentsOn = ({ row, shown }: Node) =>
    remarks.filter(
      (remark) => row.scope === COMMENTS || (remark.scope === row.scope && (!shown || remark.path === shown.file.path)),
    ).length

  return (
    <div
      ref={scroller}
      id="changes-scopes"
      role="tree"
      aria-label="Tasks and their files"
      aria-activedescendant="changes-selected"
      tabIndex={0}
      data-takes-keys={takesKeys || undefined}
      onKeyDown={onKeyDown}
    >
      <div className="virtual-rows" style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ key, index, start }) => {
          const node = nodes[index] as Node
          const { row, shown } = node
          const isChosen = !shown && row.scope === scope
          return (
            <div key={key} ref={virtualizer.measureElement} data-index={index} style={{ top: start }}>
              {!shown && row.heading !== undefined && (
                <div className="scope-heading truncate" aria-hidden>
                  {row.heading}
                </div>
              )}
              <div
                id={index === selectedIndex ? 'changes-selected' : undefined}
                className={shown ? 'scope-file' : 'scope-item'}
                role="treeitem"
                aria-level={shown ? 2 : 1}
                aria-selected={index === selectedIndex}
                aria-expanded={isChosen && files.length > 0 ? true : undefined}
                data-chosen={isChosen || undefined}
                data-state={shown ? undefined : row.task?.standing.state}
                onClick={() => onSelect(node)}
              >
                {shown ? (
                  <FileLabel shown={shown} comments={commentsOn(node)} />
                ) : (
                  <ScopeLabel row={row} summary={review.scopes[row.scope]} comments={commentsOn(node)} />
                )}
              </div>
            </div>
          )
        })}
      </div>
    </div>
  )
}

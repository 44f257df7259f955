import { defaultRangeExtractor, useVirtualizer, type Range } from '@tanstack/react-virtual'
import {
  useCallback,
  useDeferredValue,
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  type CSSProperties,
  type KeyboardEvent,
} from 'react'
import { chainOf } from '../../core/tasks/dependencies'
import { onKeys } from '../common/keys'
import { toggled } from '../common/toggled'
import { changeOverlay } from '../state/ui'
import type { ViewProps } from './placed'
import { Heading, SubagentItem } from './SubagentItem'
import { TaskItem, type RowAct } from './TaskItem'
import type { TaskRow, TreeRow } from './tree-rows'
import { useSteadyRow } from './useSteadyRow'

export const ROW_HEIGHT_PX = 28
const PAGE_ROWS = 10

interface Props extends ViewProps {
  rows: TreeRow[]
  onJumpToMember: (memberId: string) => void
}

export function TaskTree({ info, view, rows, selected: selectedTask, onJump, onJumpToMember }: Props) {
  const { selectedKey, detailed, collapsed } = view
  const items = useMemo(() => rows.filter((row) => row.kind !== 'heading'), [rows])
  const selected = items.find(({ key }) => key === selectedKey)
  const selectedIndex = selected ? rows.indexOf(selected) : -1
  const select = (key: string | undefined) => changeOverlay(info.id, { selectedKey: key })

  const selectedId = selectedTask?.standing.task.id
  const selectedList = selectedTask?.list
  const chain = useMemo(() => chainOf(selectedId ?? '', selectedList?.tasks ?? []), [selectedId, selectedList])
  const placeInChain = ({ list, standing: { task } }: TaskRow) =>
    list === selectedList ? (['before', 'after'] as const).find((side) => chain[side].has(task.id)) : undefined

  const scroller = useRef<HTMLDivElement>(null)
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: () => ROW_HEIGHT_PX,
    // The selected row is always drawn, because the focus points at it.
    rangeExtractor: useCallback(
      (range: Range) =>
        [...new Set([...defaultRangeExtractor(range), selectedIndex])]
          .filter((index) => index >= 0)
          .sort((a, b) => a - b),
      [selectedIndex],
    ),
    // With a guess at the height, the first drawing has its rows, and the page is laid out only once.
    initialRect: { width: 0, height: 2 * PAGE_ROWS * ROW_HEIGHT_PX },
    // The rows out of sight wait until the first frame is out.
    overscan: useDeferredValue(8, 0),
    paddingStart: 6,
    paddingEnd: 6,
  })
  virtualizer.shouldAdjustScrollPositionOnItemSizeChange = () => false
  const { release, ...pointerHandlers } = useSteadyRow(virtualizer, selectedKey)

  const hasDetails = detailed.includes(selectedKey ?? '')
  useEffect(() => {
    const row = scroller.current?.querySelector('[aria-selected=true]')
    let frame = 0
    const reveal = () => (frame = requestAnimationFrame(() => row?.scrollIntoView({ block: 'nearest' })))
    reveal()
    // Details grow once more, when their files and commands have been read.
    const reading = new MutationObserver(reveal)
    const details = row?.querySelector('[aria-busy=true]')
    if (details) reading.observe(details, { attributeFilter: ['aria-busy'] })
    return () => {
      cancelAnimationFrame(frame)
      reading.disconnect()
    }
  }, [selectedKey, hasDetails])

  const toggleChildren = (key: string) => changeOverlay(info.id, { collapsed: toggled(collapsed, key) })

  const acts: Record<RowAct, (row: TaskRow) => void> = {
    select: ({ key }) => select(key),
    jump: onJump,
    toggleDetails: ({ key }) => changeOverlay(info.id, { detailed: toggled(detailed, key) }),
    toggleChildren: ({ key }) => toggleChildren(key),
  }
  const latestActs = useRef(acts)
  useLayoutEffect(() => void (latestActs.current = acts))
  const onAct = useCallback((act: RowAct, row: TaskRow) => latestActs.current[act](row), [])

  const onKeyDown = (event: KeyboardEvent) => {
    if (!selected) return
    release()
    const move = (step: number) =>
      select(items[Math.max(0, Math.min(items.length - 1, items.indexOf(selected) + step))]?.key)
    const isExpanded = selected.kind === 'task' ? selected.isExpanded : undefined
    onKeys(event, {
      ArrowDown: () => move(1),
      ArrowUp: () => move(-1),
      PageDown: () => move(PAGE_ROWS),
      PageUp: () => move(-PAGE_ROWS),
      Home: () => move(-Infinity),
      End: () => move(Infinity),
      ArrowLeft: () => (isExpanded ? toggleChildren(selected.key) : select(selected.parentKey ?? selected.key)),
      ArrowRight: () => (isExpanded === false ? toggleChildren(selected.key) : isExpanded && move(1)),
      Enter: () => selected.kind === 'subagent' && onJumpToMember(selected.subagent.callId),
    })
  }

  return (
    <div
      ref={scroller}
      className="task-tree"
      role="tree"
      aria-label="Task list"
      aria-activedescendant={selected && `task-row-${selectedIndex}`}
      tabIndex={0}
      data-takes-keys
      onKeyDown={onKeyDown}
      {...pointerHandlers}
    >
      <div className="virtual-rows" style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ key, index, start }) => {
          const row = rows[index]
          const style = { top: start, '--depth': row?.depth } as CSSProperties
          return (
            <div key={key} ref={virtualizer.measureElement} data-index={index} data-key={key} style={style}>
              {row?.kind === 'heading' && <Heading row={row} team={info.team} />}
              {row?.kind === 'subagent' && (
                <SubagentItem
                  id={`task-row-${index}`}
                  row={row}
                  isSelected={row === selected}
                  onSelect={() => select(row.key)}
                  onJump={() => onJumpToMember(row.subagent.callId)}
                />
              )}
              {row?.kind === 'task' && (
                <TaskItem
                  id={`task-row-${index}`}
                  info={info}
                  row={row}
                  isSelected={row === selected}
                  inChain={placeInChain(row)}
                  showsDetails={detailed.includes(row.key)}
                  onAct={onAct}
                />
              )}
            </div>
          )
        })}
      </div>
    </div>
  )
}

import { defaultRangeExtractor, useVirtualizer, type Range } from '@tanstack/react-virtual'
import { useCallback, useEffect, useMemo, useRef, useState, type CSSProperties, type KeyboardEvent } from 'react'
import { chainOf } from '../../core/tasks/dependencies'
import { TODOS_SOURCE, type TaskList } from '../../core/tasks/model'
import { fraction, progressOf } from '../../core/tasks/progress'
import { onKeys } from '../common/keys'
import { toggled } from '../common/toggled'
import { useUi } from '../state/ui'
import { TaskItem } from './TaskItem'
import type { TaskRow, TreeRow } from './tree-rows'
import { useSteadyRow } from './useSteadyRow'

export const ROW_HEIGHT_PX = 28
const PAGE_ROWS = 10

interface Props {
  agentId: string
  rows: TreeRow[]
  onJump: (row: TaskRow) => void
  onToggleChildren: (row: TaskRow) => void
}

function headingOf({ subagent, current, source, tasks }: TaskList): string {
  const name = subagent ? `Sub-agent: ${subagent.description}` : source === TODOS_SOURCE ? 'Todo list' : 'Task list'
  return `${current ? '' : 'Earlier · '}${name} · ${fraction(progressOf(tasks))}`
}

/** Where a person most likely wants to be: at the work in hand. */
function firstOfInterest(tasks: TaskRow[]): TaskRow | undefined {
  const leaves = tasks.filter(({ standing }) => !standing.rollUp)
  return leaves.find(({ standing }) => standing.task.status === 'in_progress') ?? tasks[0]
}

export function TaskTree({ agentId, rows, onJump, onToggleChildren }: Props) {
  const tasks = rows.filter((row) => row.kind === 'task')
  const [selectedKey, setSelectedKey] = useState<string>()
  const [detailed, setDetailed] = useState<string[]>([])
  const selected = tasks.find(({ key }) => key === selectedKey) ?? firstOfInterest(tasks)
  // Once chosen, the selection belongs to that task, and does not wander as the agent moves on.
  if (selected && selected.key !== selectedKey) setSelectedKey(selected.key)
  const selectedIndex = selected ? rows.indexOf(selected) : -1

  const selectedId = selected?.standing.task.id
  const selectedList = selected?.list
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
    overscan: 30,
    paddingStart: 6,
    paddingEnd: 6,
  })
  virtualizer.shouldAdjustScrollPositionOnItemSizeChange = () => false
  const { release, ...pointerHandlers } = useSteadyRow(virtualizer, selectedKey)

  const wantedKey = useUi(({ wantedTask }) => (wantedTask?.agentId === agentId ? wantedTask.key : undefined))
  useEffect(() => {
    if (wantedKey === undefined) return
    setSelectedKey(wantedKey)
    useUi.setState({ wantedTask: undefined })
    scroller.current?.focus()
  }, [wantedKey])

  const hasDetails = detailed.includes(selectedKey ?? '')
  useEffect(() => {
    const frame = requestAnimationFrame(() =>
      scroller.current?.querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'nearest' }),
    )
    return () => cancelAnimationFrame(frame)
  }, [selectedKey, hasDetails])

  const toggleDetails = ({ key }: TaskRow) => setDetailed(toggled(detailed, key))

  const onKeyDown = (event: KeyboardEvent) => {
    if (!selected) return
    release()
    const move = (step: number) =>
      setSelectedKey(tasks[Math.max(0, Math.min(tasks.length - 1, tasks.indexOf(selected) + step))]?.key)
    onKeys(event, {
      ArrowDown: () => move(1),
      ArrowUp: () => move(-1),
      PageDown: () => move(PAGE_ROWS),
      PageUp: () => move(-PAGE_ROWS),
      Home: () => move(-Infinity),
      End: () => move(Infinity),
      ArrowLeft: () =>
        selected.isExpanded ? onToggleChildren(selected) : setSelectedKey(selected.parentKey ?? selected.key),
      ArrowRight: () => (selected.isExpanded === false ? onToggleChildren(selected) : selected.isExpanded && move(1)),
      Enter: () => onJump(selected),
      ' ': () => toggleDetails(selected),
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
      onKeyDown={onKeyDown}
      {...pointerHandlers}
    >
      <div className="virtual-rows" style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ key, index, start }) => {
          const row = rows[index]
          const style = { top: start, '--depth': row?.depth } as CSSProperties
          return (
            <div key={key} ref={virtualizer.measureElement} data-index={index} data-key={key} style={style}>
              {row?.kind === 'heading' && <p className="task-heading truncate">{headingOf(row.list)}</p>}
              {row?.kind === 'task' && (
                <TaskItem
                  id={`task-row-${index}`}
                  row={row}
                  isSelected={row === selected}
                  inChain={placeInChain(row)}
                  showsDetails={detailed.includes(row.key)}
                  onSelect={() => setSelectedKey(row.key)}
                  onJump={() => onJump(row)}
                  onToggleDetails={() => toggleDetails(row)}
                  onToggleChildren={() => onToggleChildren(row)}
                />
              )}
            </div>
          )
        })}
      </div>
    </div>
  )
}

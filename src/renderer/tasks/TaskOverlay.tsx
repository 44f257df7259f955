import './overlay.css'
import './task-item.css'
import { X } from 'lucide-react'
import { useLayoutEffect, useMemo, useRef, useState, type KeyboardEvent } from 'react'
import { whyNoList } from '../../core/conversation/empty-reason'
import { caveatsOf } from '../../core/tasks/caveats'
import { earlierLists, fraction, mainList, progressOf } from '../../core/tasks/progress'
import type { AgentProps } from '../agent/agent-props'
import { toggleTasks } from '../commands/actions'
import { onKeys } from '../common/keys'
import { toggled } from '../common/toggled'
import { jumpToTask } from '../log/jump'
import { LinkNote } from './LinkNote'
import { ListOffers } from './ListOffers'
import { ROW_HEIGHT_PX, TaskTree } from './TaskTree'
import { layOutTree, type TaskRow } from './tree-rows'

const MIN_ROWS = 8
const SPARE_ROWS = 2

function NoTasks({ info, lists }: AgentProps) {
  const { summary, explanation } = whyNoList(info)
  return (
    <div className="overlay-empty">
      <strong>{summary}</strong>
      <p className="muted">{explanation}</p>
      <ListOffers info={info} lists={lists} className="button" />
    </div>
  )
}

export function TaskOverlay({ info, lists }: AgentProps) {
  const [filter, setFilter] = useState('')
  const [collapsed, setCollapsed] = useState<string[]>([])
  const [showsEarlier, setShowsEarlier] = useState(false)
  const [remark, setRemark] = useState<string>()
  const rows = useMemo(
    () => layOutTree(lists, { filter, collapsed, showsEarlier }),
    [lists, filter, collapsed, showsEarlier],
  )
  // It rises from the strip, so growing moves every row. It grows only until the person starts to use it.
  const [isInUse, setInUse] = useState(false)
  const [rowsOfRoom, setRowsOfRoom] = useState(Math.max(MIN_ROWS, rows.length + SPARE_ROWS))
  if (!isInUse && rows.length > rowsOfRoom) setRowsOfRoom(rows.length + SPARE_ROWS)

  const overlay = useRef<HTMLDivElement>(null)
  const filterField = useRef<HTMLInputElement>(null)
  const focusTree = () => (overlay.current?.querySelector<HTMLElement>('[role=tree]') ?? overlay.current)?.focus()
  useLayoutEffect(focusTree, [])
  const hasRows = rows.length > 0
  useLayoutEffect(() => {
    if (document.activeElement === overlay.current || document.activeElement === document.body) focusTree()
  }, [hasRows])

  const progress = progressOf(mainList(lists)?.tasks ?? [])
  const caveats = lists.flatMap((list) => (list.current ? caveatsOf(list) : []))
  const earlierCount = earlierLists(lists).length

  const jump = ({ list, standing }: TaskRow) => {
    if (jumpToTask(info.id, list.id, standing)) return setRemark(undefined)
    setRemark(standing.task.status === 'pending' ? 'Not started yet' : 'It did not begin in this conversation')
  }
  const toggleChildren = ({ key }: TaskRow) => setCollapsed(toggled(collapsed, key))

  const onKeyDown = (event: KeyboardEvent) => {
    setInUse(true)
    if (event.key !== 'Enter') setRemark(undefined)
    if (event.target === filterField.current) onKeys(event, { ArrowDown: focusTree, Enter: focusTree })
    else onKeys(event, { '/': () => filterField.current?.focus() })
  }

  return (
    <div
      ref={overlay}
      className="overlay"
      role="dialog"
      aria-label="Tasks"
      tabIndex={-1}
      onKeyDown={onKeyDown}
      onPointerEnter={() => setInUse(true)}
    >
      <header>
        <h2>Tasks</h2>
        {progress.total > 0 && <span className="muted">{fraction(progress)}</span>}
        <span className="spacer" />
        {earlierCount > 0 && (
          <button className="overlay-toggle" aria-pressed={showsEarlier} onClick={() => setShowsEarlier(!showsEarlier)}>
            Earlier ({earlierCount})
          </button>
        )}
        <input
          ref={filterField}
          className="field"
          type="search"
          aria-label="Filter tasks"
          placeholder="Filter"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
        <button className="overlay-close" aria-label="Close" onClick={() => toggleTasks(info.id)}>
          <X size={14} />
        </button>
      </header>
      {caveats.map((caveat) => (
        <p key={caveat} className="overlay-caveat">
          {caveat}
        </p>
      ))}
      <div className="overlay-body" style={{ height: rowsOfRoom * ROW_HEIGHT_PX }}>
        {hasRows && <TaskTree agentId={info.id} rows={rows} onJump={jump} onToggleChildren={toggleChildren} />}
        {!hasRows && filter.trim() && <p className="overlay-empty muted">No task matches.</p>}
        {!hasRows && !filter.trim() && caveats.length === 0 && <NoTasks info={info} lists={lists} />}
      </div>
      <LinkNote info={info} />
      <footer>
        <span role="status">{remark}</span>
        {!remark && (
          <span className="truncate">
            <kbd>Enter</kbd> go to its work <kbd>Space</kbd> details <kbd>/</kbd> filter
          </span>
        )}
        <span className="spacer" />
        <span>
          <kbd>Esc</kbd> close
        </span>
      </footer>
    </div>
  )
}

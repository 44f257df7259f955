import { useVirtualizer, defaultRangeExtractor, type Range } from '@tanstack/react-virtual'
import { Square, SquareCheck } from 'lucide-react'
import { useCallback, useEffect, useId, useRef, useState, type KeyboardEvent } from 'react'
import { blockersIn } from '../../core/steering/draft'
import { titleOf } from '../../core/tasks/model'
import { idList } from '../../core/tasks/standing'
import { Switch, TextField } from '../common/fields'
import { onKeys } from '../common/keys'
import { ROW_HEIGHT_PX } from '../tasks/TaskTree'
import type { PlanDraft } from './usePlanDraft'

const PAGE_ROWS = 8

function outlookOf(id: string, { start, isChosen }: PlanDraft): { text: string; tone?: 'first' | 'stuck' } {
  const blockers = start.waitsFor.get(id)
  if (!blockers) return { text: 'not run' }
  if (start.first.includes(id)) return { text: 'starts at once', tone: 'first' }
  const leftOut = blockers.filter((blocker) => !isChosen(blocker))
  if (leftOut.length > 0) return { text: `waits for ${idList(leftOut)}, not run`, tone: 'stuck' }
  return { text: blockers.length > 0 ? `waits for ${idList(blockers)}` : 'waits for a free worker' }
}

/** The sheet's tasks: which are run, what each waits for, and which start at once. */
export function PlanEditor({ plan }: { plan: PlanDraft }) {
  const { open, taskIds } = plan
  const [cursorId, setCursorId] = useState<string>()
  const index = Math.max(
    0,
    open.findIndex(({ id }) => id === cursorId),
  )
  const current = open[index]
  const id = useId()

  const frame = useRef<HTMLDivElement>(null)
  const scroller = useRef<HTMLDivElement>(null)
  const virtualizer = useVirtualizer({
    count: open.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT_PX,
    // The row with the cursor is always drawn, because the focus points at it.
    rangeExtractor: useCallback(
      (range: Range) => [...new Set([...defaultRangeExtractor(range), index])].sort((a, b) => a - b),
      [index],
    ),
    overscan: 20,
  })
  useEffect(() => scroller.current?.focus({ preventScroll: true }), [])

  const moveBy = (step: number) => () => {
    const to = Math.max(0, Math.min(open.length - 1, index + step))
    setCursorId(open[to]?.id)
    virtualizer.scrollToIndex(to)
  }
  const editBlockers = () => frame.current?.querySelector<HTMLElement>('[name=waitsFor]')?.focus()
  const isAllChosen = taskIds.length === open.length
  const onKeyDown = (event: KeyboardEvent) =>
    onKeys(event, {
      ArrowDown: moveBy(1),
      ArrowUp: moveBy(-1),
      PageDown: moveBy(PAGE_ROWS),
      PageUp: moveBy(-PAGE_ROWS),
      Home: moveBy(-Infinity),
      End: moveBy(Infinity),
      ' ': () => current && plan.toggle(current.id),
      a: () => plan.chooseAll(!isAllChosen),
      b: editBlockers,
    })

  const waitsFor = plan.waitsForText(current?.id ?? '')
  const blockerTitles = blockersIn({ waitsFor }).flatMap((blocker) => {
    const task = plan.taskWith(blocker)
    return task ? `${blocker} ${titleOf(task)}` : []
  })
  return (
    <div ref={frame} className="run-plan">
      <div className="run-plan-head">
        <Switch label={`${taskIds.length} of ${open.length} chosen`} isOn={isAllChosen} onChange={plan.chooseAll} />
        <span className="muted" aria-hidden>
          <kbd>Space</kbd> choose <kbd>A</kbd> all <kbd>B</kbd> blockers
        </span>
      </div>
      <div
        ref={scroller}
        className="run-plan-tasks"
        role="listbox"
        aria-label="Tasks to run"
        aria-multiselectable
        aria-activedescendant={current && `${id}-${index}`}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <div className="virtual-rows" style={{ height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ index: place, start }) => {
            const task = open[place]
            if (!task) return null
            const { text, tone } = outlookOf(task.id, plan)
            const Box = plan.isChosen(task.id) ? SquareCheck : Square
            return (
              <div
                key={task.id}
                id={`${id}-${place}`}
                role="option"
                aria-selected={plan.isChosen(task.id)}
                aria-posinset={place + 1}
                aria-setsize={open.length}
                data-cursor={place === index || undefined}
                style={{ top: start, height: ROW_HEIGHT_PX }}
                onClick={() => setCursorId(task.id)}
              >
                <span className="run-plan-box" aria-hidden onClick={() => plan.toggle(task.id)}>
                  <Box size={15} />
                </span>
                <span className="task-id">{task.id}</span>{' '}
                <span className="truncate spacer" title={titleOf(task)}>
                  {titleOf(task)}
                </span>{' '}
                <span className="run-plan-outlook truncate" data-tone={tone}>
                  {text}
                </span>
              </div>
            )
          })}
        </div>
      </div>
      {current && (
        <div className="fields">
          <TextField
            label={`Task ${current.id} waits for`}
            name="waitsFor"
            placeholder="Task numbers, such as 3, 4"
            autoComplete="off"
            aria-describedby={`${id}-blockers`}
            value={waitsFor}
            onChange={(text) => plan.typeWaitsFor(current.id, text)}
            // Enter here means "that is all of its blockers", and must not start the run.
            onKeyDown={(event) =>
              onKeys(event, { Enter: () => scroller.current?.focus(), ArrowDown: moveBy(1), ArrowUp: moveBy(-1) })
            }
          />
          <p id={`${id}-blockers`} className="run-plan-blockers muted truncate" title={blockerTitles.join('\n')}>
            {blockerTitles.join(' · ')}
          </p>
        </div>
      )}
    </div>
  )
}

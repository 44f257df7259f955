import './overlay.css'
import './pinned.css'
import './task-item.css'
import { useEffect, useLayoutEffect, useMemo, useRef, useState, type KeyboardEvent } from 'react'
import { caveatsOf } from '../../core/tasks/caveats'
import { longestOpenChain } from '../../core/tasks/dependencies'
import { listsAsMarkdown } from '../../core/tasks/markdown'
import { knownPhase } from '../../core/agent/info'
import { mainList } from '../../core/tasks/progress'
import { messageOf } from '../../core/text'
import type { AgentProps } from '../agent/agent-props'
import { Changes } from '../changes/Changes'
import { onKeys } from '../common/keys'
import { toggled } from '../common/toggled'
import { jumpToMember, jumpToOwner } from '../log/jump'
import { goToWorker } from '../runs/go-to'
import { runControls } from '../runs/run-controls'
import { workerBehind } from '../runs/task-state'
import { changeOverlay, type OverlayView } from '../state/ui'
import { useSteering } from '../steering/useSteering'
import { Roster } from '../team/Roster'
import { focusOverlay } from './focus'
import { Holdups } from './Holdups'
import { LinkNote } from './LinkNote'
import { OverlayBody } from './OverlayBody'
import { OverlayFooter, type OverlayAction } from './OverlayFooter'
import { modesOf, OverlayHeader } from './OverlayHeader'
import { PhaseNote } from './PhaseNote'
import type { Placed } from './placed'
import { pinTasks, showMode } from './showing'
import { ROW_HEIGHT_PX } from './TaskTree'
import { useOverlayTasks } from './useOverlayTasks'

const MIN_ROWS = 8
const SPARE_ROWS = 2
const MAX_CHAIN_NAMED = 6

function LongestChain({ lists }: Pick<AgentProps, 'lists'>) {
  const tasks = mainList(lists)?.tasks
  const chain = useMemo(() => longestOpenChain(tasks ?? []), [tasks])
  if (chain.length === 0) return null
  const text =
    chain.length > MAX_CHAIN_NAMED ? `${chain[0]} … ${chain.at(-1)} (${chain.length} tasks)` : chain.join(', ')
  return (
    <span className="overlay-chain truncate" title={chain.join(', ')}>
      Longest open chain: {text}
    </span>
  )
}

export function TaskOverlay({ info, lists, view, isPinned }: AgentProps & { view: OverlayView; isPinned?: boolean }) {
  const { rows, tasks, main, owners, selected } = useOverlayTasks({ info, lists }, view)
  const [remark, setRemark] = useState<string>()
  const steering = useSteering({ info, lists }, view, selected, owners, setRemark)
  const running = runControls({ info, lists }, view, selected, setRemark)

  // The overlay rises from the strip, so growing moves every row. It grows only until the person starts to use it.
  const [isInUse, setInUse] = useState(false)
  const [rowsOfRoom, setRowsOfRoom] = useState(Math.max(MIN_ROWS, rows.length + SPARE_ROWS))
  if (!isInUse && rows.length > rowsOfRoom) setRowsOfRoom(rows.length + SPARE_ROWS)
  const isWide = view.mode !== 'list' || info.team !== undefined

  const overlay = useRef<HTMLDivElement>(null)
  // A pinned overlay comes with every tab, and must leave the focus to the prompt.
  const focusedMode = useRef(isPinned ? view.mode : undefined)
  useLayoutEffect(() => {
    if (view.mode !== focusedMode.current) focusOverlay()
    focusedMode.current = view.mode
  }, [view.mode])
  const isEmpty = rows.length === 0
  useLayoutEffect(() => {
    const { activeElement, body } = document
    if (activeElement === overlay.current || (activeElement === body && !isPinned)) focusOverlay()
  }, [isEmpty, isPinned])

  // The form gives the focus back to the row that had it, but an edit can filter every row away.
  const hasForm = steering.form !== undefined
  useEffect(() => {
    if (hasForm) return () => void (document.activeElement === document.body && focusOverlay())
  }, [hasForm])

  const report = (outcome: Promise<string | undefined>) => void outcome.catch(messageOf).then(setRemark)
  const workerOn = ({ inRun, list }: Placed) => inRun?.workerId ?? workerBehind(info.run, list)
  const onJump = (task: Placed) => {
    const workerId = workerOn(task)
    if (workerId) void goToWorker(info.id, workerId)
    else report(jumpToOwner(info.id, task.list.id, task.standing))
  }
  const onJumpToMember = (memberId: string | undefined) => report(jumpToMember(info.id, memberId))
  const copy = () =>
    navigator.clipboard.writeText(listsAsMarkdown(lists, knownPhase(info))).then(() => 'Copied as Markdown.')
  const change = (fields: Partial<OverlayView>) => changeOverlay(info.id, fields)
  const toggleDetails = ({ key }: Placed) =>
    change({ detailed: view.mode === 'list' || view.detailed.length === 0 ? toggled(view.detailed, key) : [] })

  const destinationOf = (task: Placed) =>
    workerOn(task) ? 'worker' : owners.length > 0 && !task.inRun ? 'owner' : 'work'
  const onTask: OverlayAction[] = selected
    ? [
        { key: 'Enter', hint: `go to its ${destinationOf(selected)}`, run: () => onJump(selected) },
        { key: ' ', hint: 'details', run: () => toggleDetails(selected) },
      ]
    : []
  const onTasks: OverlayAction[] = [
    ...steering.offers,
    ...running.onTask.filter(({ isOffer }) => isOffer),
    ...onTask,
    ...running.onTask.filter(({ isOffer }) => !isOffer),
    ...steering.actions,
    { key: 'c', hint: isEmpty ? undefined : 'copy', run: () => report(copy()) },
    { key: '/', hint: 'filter', run: () => document.getElementById('task-filter')?.focus() },
    { key: 'g', run: () => change({ mode: 'list', isGrouped: !view.isGrouped }) },
  ]
  const actions: OverlayAction[] = [
    ...(view.mode === 'changes' ? [] : onTasks),
    ...running.keys,
    { key: 'p', run: () => pinTasks(info.id) },
    ...modesOf(info).map(({ mode, key }) => ({ key, run: () => showMode(info.id, mode) })),
  ]

  const onKeyDown = (event: KeyboardEvent) => {
    const target = event.target as HTMLElement
    setInUse(true)
    if (target.closest('dialog, select, textarea')) return
    if (target.id === 'task-filter') return onKeys(event, { ArrowDown: focusOverlay, Enter: focusOverlay })
    const isForButton = target.matches('button') && (event.key === 'Enter' || event.key === ' ')
    if (isForButton || event.repeat) return
    // Of two actions with one key, the first has it.
    onKeys(event, Object.fromEntries(actions.toReversed().map(({ key, run }) => [key, () => void run()])))
  }

  const belowBody = (
    <>
      {/* In a wide overlay the holdups go below the tasks, where their coming and going moves no task. */}
      {isWide && <Holdups info={info} list={mainList(lists)} />}
      {view.mode === 'list' && <LinkNote info={info} />}
      <div className="overlay-remark">
        <p role="status">{remark}</p>
      </div>
    </>
  )

  return (
    <div
      ref={overlay}
      className="overlay"
      role="dialog"
      aria-label="Tasks"
      tabIndex={-1}
      data-wide={isWide || undefined}
      data-mode={view.mode}
      data-run={running.bar ? true : undefined}
      onKeyDownCapture={({ target }) => (target as Element).closest('dialog, select') ?? setRemark(undefined)}
      onKeyDown={onKeyDown}
      onPointerDown={() => setRemark(undefined)}
      onPointerEnter={() => setInUse(true)}
    >
      <OverlayHeader info={info} lists={lists} view={view} owners={owners} isPinned={isPinned} />
      {lists
        .flatMap((list) => (list.current ? caveatsOf(list) : []))
        .map((caveat) => (
          <p key={caveat} className="overlay-caveat">
            {caveat}
          </p>
        ))}
      {running.bar}
      <PhaseNote phase={info.phase} />
      {!isWide && <Holdups info={info} list={mainList(lists)} />}
      {info.team && view.mode !== 'changes' && (
        <Roster team={info.team} asker={info.session?.asker} tasks={main} onJump={onJumpToMember} />
      )}
      {view.mode === 'changes' && info.review ? (
        <Changes info={info} lists={lists} review={info.review} view={view} onRemark={setRemark}>
          {belowBody}
        </Changes>
      ) : (
        <>
          <div className="overlay-body" style={isWide || isPinned ? undefined : { height: rowsOfRoom * ROW_HEIGHT_PX }}>
            <OverlayBody {...{ info, lists, view, rows, tasks, selected, onJump, onJumpToMember }} />
          </div>
          {belowBody}
          <OverlayFooter actions={actions}>
            {view.mode === 'graph' && <LongestChain lists={lists} />}
            {running.startButton}
          </OverlayFooter>
        </>
      )}
      {steering.form}
    </div>
  )
}

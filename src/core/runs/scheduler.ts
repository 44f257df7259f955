// Decides what a run does next, from how things stand alone. It does nothing itself: each stage implies a job (`jobs.ts`).
import { taskOf } from '../tasks/task-index'
import { isMarkedBlocked, type Task } from '../tasks/model'
import { costOf, isOver, isUnderWay, withTask, type RunState, type RunTask, type Sightings, type Stage } from './model'
import { byUrgency, leavesOf, planOf } from './plan'
import { afterSighting } from './sightings'

export interface World {
  /** The list. Undefined while it cannot be read. */
  tasks?: Task[]
  /** Whether an agent is in a turn that may be adding tasks. It gives them their blockers in later calls. */
  isListBeingWritten: boolean
  sightings: Sightings
  now: number
}

/** A limit that is said to have lifted already is not tried again at once. */
const MIN_LIMIT_PAUSE_MS = 60_000
/** These count against the number that run at once. A task that waits for the user does not. */
const TAKES_A_PLACE = new Set<Stage['kind']>(['preparing', 'working', 'queued', 'checking', 'landing'])

export const taskOn = (tasks: Task[] | undefined, id: string) => tasks && taskOf(tasks, id)

/** For a task of the run, the run says whether it is done, whatever the list does. */
function isOpen(run: RunState, tasks: Task[], id: string): boolean {
  const inRun = run.tasks[id]
  return inRun ? !isOver(inRun) : planOf(tasks).open.has(id)
}

/** The tasks that one still waits for. */
export function blockersOf(run: RunState, tasks: Task[], id: string): string[] {
  return taskOn(leavesOf(tasks), id)?.blockedBy.filter((other) => isOpen(run, tasks, other)) ?? []
}

export const isOverLimit = (run: RunState) => costOf(run) >= (run.options.limitUsd ?? Infinity)

/** Gives the same run if no task changes. Undefined takes a task out. */
function mapTasks(run: RunState, change: (task: RunTask, id: string) => RunTask | undefined): RunState {
  let tasks = run.tasks
  for (const id of Object.keys(run.tasks)) {
    const task = run.tasks[id] as RunTask
    const changed = change(task, id)
    if (changed === task) continue
    if (tasks === run.tasks) tasks = { ...tasks }
    if (changed) tasks[id] = changed
    else delete tasks[id]
  }
  return tasks === run.tasks ? run : { ...run, tasks }
}

const idsAt = ({ tasks }: RunState, holds: (kind: Stage['kind']) => boolean) =>
  Object.keys(tasks).filter((id) => holds((tasks[id] as RunTask).stage.kind))

function newcomers(run: RunState, tasks: Task[]): string[] {
  const leftOut = new Set(run.leftOut)
  const isFree = ({ status, owner }: Task) => status === 'pending' && !owner
  const isNew = (task: Task) => !run.tasks[task.id] && !leftOut.has(task.id) && isFree(task)
  return [...planOf(tasks).open.values()].filter(isNew).map(({ id }) => id)
}

/** A task that has not begun follows the list. One that has is given up only if it is deleted or cancelled. */
function followList(run: RunState, tasks: Task[], isListBeingWritten: boolean): RunState {
  const { open } = planOf(tasks)
  const followed = mapTasks(run, (task, id) => {
    if (isOver(task) || task.stage.kind === 'landing' || open.has(id)) return task
    if (!task.hasWorktree && task.stage.kind !== 'preparing') return undefined
    const isWithdrawn = (taskOn(tasks, id)?.status ?? 'cancelled') === 'cancelled'
    return isWithdrawn ? { ...task, stage: { kind: 'skipped' } } : task
  })
  const joining = isListBeingWritten ? [] : newcomers(followed, tasks)
  const added = joining.map((id): [string, RunTask] => [id, { stage: { kind: 'waiting' } }])
  return added.length === 0 ? followed : { ...followed, tasks: { ...followed.tasks, ...Object.fromEntries(added) } }
}

function pausedByUsageLimit(run: RunState, { sightings, now }: World): RunState {
  const [limit] = [...sightings].flatMap(([id, sighting]) => {
    const stage = run.tasks[id]?.stage
    return sighting.kind === 'limited' && stage?.kind === 'working' && stage.isSent ? sighting : []
  })
  if (!limit || run.life.state !== 'running') return run
  const resumesAt = limit.resetsAt && Math.max(limit.resetsAt, now + MIN_LIMIT_PAUSE_MS)
  return { ...run, life: { state: 'paused', why: 'You have reached your Claude usage limit.', resumesAt } }
}

function withLimits(run: RunState, now: number): RunState {
  const { life, tasks, options } = run
  const hasLifted =
    life.state === 'paused' && (life.isForCost ? !isOverLimit(run) : now >= (life.resumesAt ?? Infinity))
  if (life.state !== 'running' && !hasLifted) return run
  const spendsMore = ({ stage }: RunTask) => stage.kind === 'waiting' || (stage.kind === 'working' && !stage.isSent)
  if (isOverLimit(run) && Object.values(tasks).some(spendsMore)) {
    const why = `The run has reached its spending limit of $${options.limitUsd}.`
    return { ...run, life: { state: 'paused', why, isForCost: true } }
  }
  return life.state === 'running' ? run : { ...run, life: { state: 'running' } }
}

function checkNext(run: RunState, tasks: Task[]): RunState {
  if (idsAt(run, (kind) => kind === 'checking' || kind === 'landing').length > 0) return run
  const queued = idsAt(run, (kind) => kind === 'queued')
  const [next] = byUrgency(queued, planOf(tasks))
  if (next === undefined) return run
  return mapTasks(run, (task, id) =>
    id === next && task.stage.kind === 'queued' ? { ...task, stage: { ...task.stage, kind: 'checking' } } : task,
  )
}

function startReady(run: RunState, tasks: Task[]): RunState {
  const places = run.options.parallel - idsAt(run, (kind) => TAKES_A_PLACE.has(kind)).length
  if (places <= 0 || run.life.state !== 'running') return run
  const holdsUp = (id: string) => isOpen(run, tasks, id)
  const isReady = (task: Task) =>
    run.tasks[task.id]?.stage.kind === 'waiting' && !task.blockedBy.some(holdsUp) && !isMarkedBlocked(task)
  const ready = leavesOf(tasks)
    .filter(isReady)
    .map(({ id }) => id)
  const starting = byUrgency(ready, planOf(tasks)).slice(0, places)
  return starting.reduce((next, id) => withTask(next, id, { stage: { kind: 'preparing' } }), run)
}

function finishIfDone(run: RunState, tasks: Task[]): RunState {
  const isCleared = ({ stage }: RunTask) => 'isCleared' in stage && stage.isCleared
  const isDone = Object.values(run.tasks).every(isCleared) && newcomers(run, tasks).length === 0
  return isDone ? { ...run, life: { state: 'finished' } } : run
}

/** Gives the same run if nothing is to change. */
export function advance(before: RunState, world: World): RunState {
  const { tasks, sightings, isListBeingWritten, now } = world
  if (!isUnderWay(before) || !tasks) return before
  const sighted = mapTasks(pausedByUsageLimit(before, world), (task, id) => afterSighting(task, sightings.get(id)))
  const run = withLimits(followList(sighted, tasks, isListBeingWritten), now)
  return finishIfDone(startReady(checkNext(run, tasks), tasks), tasks)
}

/** The run once all its processes have gone, as after a stop or a restart. */
export const interrupted = (run: RunState): RunState =>
  mapTasks(run, (task) => {
    const { stage } = task
    if (stage.kind === 'checking') return { ...task, stage: { ...stage, kind: 'queued' } }
    return stage.kind === 'working' ? { ...task, stage: { ...stage, isSent: undefined } } : task
  })

// A run, as clients are told of it.
import { isMarkedBlocked, type Task } from '../tasks/model'
import { idList } from '../tasks/standing'
import type { RunInfo, RunTaskInfo, RunTaskState } from './info'
import { jobFor } from './jobs'
import { costOf, isOver, isUnderWay, type RunState, type RunTask, type Sighting, type WorkerMessage } from './model'
import { blockersOf, taskOn, type World } from './scheduler'
import { actsOnRun, actsOnTask } from './steering'

export const TAKEN_OVER = 'taken over'
export const ASKING = 'asks'

const DOING: Record<WorkerMessage['kind'], string | undefined> = {
  brief: undefined,
  'carry-on': undefined,
  reminder: 'reminded',
  conflict: 'resolving a conflict',
  'failed-check': 'fixing a failed check',
}

type Shown = Pick<RunTaskInfo, 'state' | 'detail' | 'why' | 'output' | 'isHeld'>

function waitingFor(run: RunState, tasks: Task[], id: string): string | undefined {
  const [blockers, listed] = [blockersOf(run, tasks, id), taskOn(tasks, id)]
  if (blockers.length > 0) return `for ${idList(blockers)}`
  if (listed && isMarkedBlocked(listed)) return 'to be unblocked'
  return run.life.state === 'running' ? 'for a free worker' : run.life.state
}

function shown(run: RunState, id: string, { stage }: RunTask, tasks: Task[], sighting?: Sighting): Shown {
  const { state } = run.life
  switch (stage.kind) {
    case 'waiting':
      return { state: 'waiting', detail: waitingFor(run, tasks, id) }
    case 'preparing':
      return isUnderWay(run) ? { state: 'working', detail: 'setting up' } : { state: 'waiting', detail: state }
    case 'working':
      if (sighting?.kind === 'asking') return { state: 'needs-you', detail: ASKING, why: sighting.why }
      if (!stage.isSent && state !== 'running' && sighting?.kind !== 'busy') return { state: 'waiting', detail: state }
      return {
        state: 'working',
        detail: DOING[stage.message.kind],
        output: 'output' in stage.message ? stage.message.output : undefined,
      }
    case 'queued':
      return isUnderWay(run) ? { state: 'checking', detail: 'next in line' } : { state: 'waiting', detail: state }
    case 'checking':
      return { state: 'checking' }
    case 'landing':
      return { state: 'checking', detail: 'merging' }
    case 'review':
      return { state: 'needs-you', detail: 'to review', why: 'It has passed, and waits for your review.', isHeld: true }
    case 'needs-you':
      return { state: 'needs-you', why: stage.why, output: stage.output }
    case 'taken-over':
      return { state: 'needs-you', detail: TAKEN_OVER, why: 'You have taken it over. Merge it when it is ready.' }
    default:
      return { state: stage.kind }
  }
}

function isAtWork(run: RunState, task: RunTask, sighting: Sighting | undefined): boolean {
  if (jobFor(run, task)) return true
  return task.stage.kind === 'working' && isUnderWay(run) && task.stage.isSent === true && sighting?.kind !== 'asking'
}

function needs({ life }: RunState, tasks: RunInfo['tasks'], isStuck: boolean): string | undefined {
  if (life.state === 'stopped' || life.state === 'ended') return undefined
  if (life.state === 'paused' && life.why) return life.why
  for (const id in tasks) if (tasks[id]?.why) return `Task ${id}: ${tasks[id].why}`
  if (!isStuck || life.state !== 'running') return undefined
  const [id, waiting] = Object.entries(tasks).find(([, { state }]) => state === 'waiting') ?? []
  return waiting && `No task can start. Task ${id} is waiting ${waiting.detail}.`
}

/** What only the host knows of a run. */
export interface Whereabouts {
  listId: string
  workerId(taskId: string): string | undefined
  worktree(taskId: string): string
}

export function describeRun(run: RunState, world: World, where: Whereabouts): RunInfo {
  const { id, life, options, range } = run
  const { tasks: listed = [], sightings } = world
  const counts: Record<RunTaskState, number> = {
    waiting: 0,
    working: 0,
    checking: 0,
    merged: 0,
    'needs-you': 0,
    skipped: 0,
  }
  const tasks: RunInfo['tasks'] = {}
  for (const [taskId, { sessionId, costUsd, range }] of Object.entries(run.earlier))
    tasks[taskId] = { sessionId, costUsd, range, state: 'merged', acts: [], isEarlier: true }
  let isAnyAtWork = false
  // This runs for every task at each change, so it makes one pass, and objects of one shape.
  for (const taskId in run.tasks) {
    const task = run.tasks[taskId] as RunTask
    if (life.state === 'ended' && !isOver(task)) continue
    const sighting = sightings.get(taskId)
    const { state, detail, why, output, isHeld } = shown(run, taskId, task, listed, sighting)
    tasks[taskId] = {
      state,
      detail,
      why,
      output,
      isHeld,
      sessionId: task.sessionId,
      costUsd: task.costUsd,
      range: task.range,
      workerId: where.workerId(taskId),
      folder: task.hasWorktree ? where.worktree(taskId) : undefined,
      acts: actsOnTask(run, task),
    }
    counts[state]++
    isAnyAtWork ||= isAtWork(run, task, sighting)
  }

  // A task that is being added will join the run.
  const awaitsList = life.state === 'running' && world.isListBeingWritten && Object.values(run.tasks).every(isOver)
  const isBusy = awaitsList || isAnyAtWork
  const isUnreadable = !world.tasks && isUnderWay(run)
  return {
    ...{ id, ...life, options, range, counts },
    listId: where.listId,
    isAtWork: isBusy && !isUnreadable,
    needs: isUnreadable ? "The run's task list cannot be read." : needs(run, tasks, !isBusy),
    acts: actsOnRun(run),
    costUsd: costOf(run),
    tasks,
  }
}

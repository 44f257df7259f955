import type { AgentInfo } from '../../core/agent/info'
import { viewpointOf } from '../../core/agent/viewpoint'
import { memoised } from '../../core/memoised'
import { RUN_TASK_WORDS, type RunInfo, type RunTaskInfo } from '../../core/runs/info'
import { ownerOf } from '../../core/tasks/attribution'
import { tasksInHand } from '../../core/tasks/headline'
import { TASKS_SOURCE, titleOf, type Task, type TaskList } from '../../core/tasks/model'
import { tally, type Progress } from '../../core/tasks/progress'
import { standingsOf, stateWord, type Standing } from '../../core/tasks/standing'
import { withoutEscapeCodes } from '../../core/text'
import { inRunOf } from '../runs/task-state'
import type { OverlayView } from '../state/ui'

/** A task as every view of the overlay knows it. */
export interface Placed {
  key: string
  list: TaskList
  standing: Standing
  owner?: string
  inRun?: RunTaskInfo
}

/** What the views of the overlay have in common. */
export interface ViewProps {
  info: AgentInfo
  view: OverlayView
  selected: Placed | undefined
  onJump: (task: Placed) => void
}

export const taskKey = (list: Pick<TaskList, 'id'>, task: Pick<Task, 'id'>) => `${list.id}:${task.id}`

export function place(list: TaskList, standing: Standing, self: string | undefined): Placed {
  // In a member's tab, its own list stands as the main one.
  const isMembers = !list.subagent && list.source !== TASKS_SOURCE && standing.task.claim?.subagent
  return {
    key: taskKey(list, standing.task),
    list,
    standing,
    owner: isMembers ? undefined : ownerOf(standing.task, list, self),
  }
}

const placedBySelf = memoised((_list: TaskList) => new Map<string | undefined, Placed[]>())

export function placeAll(list: TaskList | undefined, self: string | undefined, run?: RunInfo): Placed[] {
  if (!list) return []
  const placed = placedBySelf(list).get(self) ?? standingsOf(list).map((standing) => place(list, standing, self))
  placedBySelf(list).set(self, placed)
  return run?.listId === list.id
    ? placed.map((some) => ({ ...some, inRun: inRunOf(run, list, some.standing) }))
    : placed
}

export function matchesText({ standing, owner, inRun }: Placed, filter: string): boolean {
  if (filter === '') return true
  const { task } = standing
  const { id, description = '', priority } = task
  const text = [
    `#${id}`,
    titleOf(task),
    withoutEscapeCodes(description),
    owner && `@${owner}`,
    priority,
    inRun ? RUN_TASK_WORDS[inRun.state] : stateWord(standing),
  ]
    .join(' ')
    .toLowerCase()
  return filter
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word))
}

export const matchesOwner = ({ owner = '' }: Placed, wanted: string | undefined) =>
  wanted === undefined || owner === wanted

export const matches = (task: Placed, { filter, owner }: OverlayView) =>
  matchesText(task, filter) && matchesOwner(task, owner)

export function progressAmong(tasks: Placed[]): Progress {
  return tally(
    tasks.flatMap(({ standing }) => (standing.rollUp || standing.state === 'cancelled' ? [] : standing.task)),
  )
}

/** Where a person most likely wants to be: at a task that needs them, at the work in hand that the strip names, or else at any. */
export function firstOfInterest(tasks: Placed[], info: AgentInfo, main: TaskList | undefined): Placed | undefined {
  const inNeed = tasks.find(({ standing, inRun }) => !standing.rollUp && inRun?.state === 'needs-you')
  if (inNeed) return inNeed
  const begun = tasks.filter(({ standing }) => !standing.rollUp && standing.task.status === 'in_progress')
  const shown = new Map(begun.map((placed) => [placed.standing, placed]))
  const inHand =
    main && begun.length > 0 && tasksInHand(main, viewpointOf(info)).find(({ standing }) => shown.has(standing))
  if (inHand) return shown.get(inHand.standing)
  return begun[0] ?? tasks[0]
}

// How each task stands, which is more than its status says: blocked, stalled and rolled up are derived.
import { memoised } from '../memoised'
import { isAttended } from './attribution'
import { dependenciesIn, type Dependencies } from './dependencies'
import { leavesUnder, outline, type TaskNode } from './hierarchy'
import { isClosed, isMarkedBlocked, type Task, type TaskList } from './model'
import { rollUp, type Progress } from './progress'

export type TaskState = 'active' | 'stalled' | 'completed' | 'cancelled' | OpenState
/** `ready` is for lists with dependencies, where being free to start is news. */
type OpenState = 'pending' | 'ready' | 'blocked' | 'cycle' | 'missing'

export interface Standing extends TaskNode, Dependencies {
  state: TaskState
  /** Set on a parent. */
  rollUp?: Progress
}

function openState(task: Task, { waitsFor, missing, cycle }: Dependencies, hasEdges: boolean): OpenState {
  if (cycle !== undefined) return 'cycle'
  if (waitsFor.length > 0 || isMarkedBlocked(task)) return 'blocked'
  if (missing.length > 0) return 'missing'
  return hasEdges && task.status === 'pending' ? 'ready' : 'pending'
}

function ownState(task: Task, whileOpen: OpenState, list: TaskList): TaskState {
  const { status } = task
  if (status === 'completed') return 'completed'
  if (status === 'cancelled') return 'cancelled'
  if (status === 'in_progress') return isAttended(task, list) ? 'active' : 'stalled'
  return whileOpen
}

function parentState(node: TaskNode, whileOpen: OpenState, list: TaskList): TaskState {
  const leaves = leavesUnder(node)
  if (leaves.every(({ status }) => status === 'cancelled')) return 'cancelled'
  if (leaves.every(isClosed)) return 'completed'
  const begun = leaves.filter(({ status }) => status === 'in_progress')
  const active = begun.find((leaf) => isAttended(leaf, list)) ?? begun[0]
  return isClosed(node.task) && !active ? 'pending' : ownState(active ?? node.task, whileOpen, list)
}

export const standingsOf = memoised((list: TaskList): Standing[] => {
  const dependenciesOf = dependenciesIn(list.tasks)
  const hasEdges = list.tasks.some(({ blockedBy }) => blockedBy.length > 0)
  return outline(list.tasks).map((node): Standing => {
    // Each field is named, since a spread takes several times as long, and this runs for every task at each change.
    const { task, depth, parent, children } = node
    const dependencies = dependenciesOf(task)
    const { waitsFor, missing, unblocks, cycle } = dependencies
    const whileOpen = openState(task, dependencies, hasEdges)
    const state = children.length === 0 ? ownState(task, whileOpen, list) : parentState(node, whileOpen, list)
    const standing: Standing = { task, depth, parent, children, waitsFor, missing, unblocks, cycle, state }
    if (children.length > 0) standing.rollUp = rollUp(node)
    return standing
  })
})

const STATE_WORDS: Record<TaskState, string> = {
  pending: 'pending',
  active: 'in progress',
  stalled: 'stalled',
  ready: 'ready',
  blocked: 'blocked',
  cycle: 'in a cycle',
  missing: 'waits for a missing task',
  completed: 'done',
  cancelled: 'cancelled',
}

/** A status that we do not know is shown in the source's own word. */
export function stateWord({ state, task, rollUp }: Standing): string {
  return state === 'pending' && !rollUp ? task.status : STATE_WORDS[state]
}

const MAX_IDS_NAMED = 4

export function idList(ids: string[]): string {
  return ids.slice(0, MAX_IDS_NAMED).join(', ') + (ids.length > MAX_IDS_NAMED ? ', …' : '')
}

/** The state, with the tasks that cause it. */
export function stateText(standing: Standing): string {
  const { state, waitsFor, missing } = standing
  if (state === 'cycle') return `in a cycle, waits for ${idList(waitsFor)}`
  if (state === 'missing') return `waits for missing ${idList(missing)}`
  return state === 'blocked' && waitsFor.length > 0 ? `waits for ${idList(waitsFor)}` : stateWord(standing)
}

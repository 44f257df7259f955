// How each task stands, which is more than its status says: blocked, stalled and rolled up are derived.
import { leavesUnder, outline, type TaskNode } from './hierarchy'
import { isClosed, type Task, type TaskList } from './model'
import { rollUp, type Progress } from './progress'

export type TaskState = 'pending' | 'active' | 'stalled' | 'blocked' | 'completed' | 'cancelled'

export interface Standing extends TaskNode {
  state: TaskState
  /** Blockers that exist and are still open. */
  waitsFor: string[]
  /** Set on a parent. */
  rollUp?: Progress
}

function ownState(task: Task, isWaiting: boolean, { working }: TaskList): TaskState {
  if (task.status === 'completed') return 'completed'
  if (task.status === 'cancelled') return 'cancelled'
  if (task.status === 'in_progress') return working ? 'active' : 'stalled'
  return isWaiting || task.status === 'blocked' ? 'blocked' : 'pending'
}

function parentState(node: TaskNode, isWaiting: boolean, list: TaskList): TaskState {
  const leaves = leavesUnder(node)
  if (leaves.every(({ status }) => status === 'cancelled')) return 'cancelled'
  if (leaves.every(isClosed)) return 'completed'
  const active = leaves.find(({ status }) => status === 'in_progress')
  return isClosed(node.task) && !active ? 'pending' : ownState(active ?? node.task, isWaiting, list)
}

const cache = new WeakMap<TaskList, Standing[]>()

export function standingsOf(list: TaskList): Standing[] {
  const known = cache.get(list)
  if (known) return known

  const openIds = new Set(list.tasks.filter((task) => !isClosed(task)).map(({ id }) => id))
  const standings = outline(list.tasks).map((node): Standing => {
    const waitsFor = node.task.blockedBy.filter((id) => openIds.has(id))
    const isWaiting = waitsFor.length > 0
    if (node.children.length === 0) return { ...node, waitsFor, state: ownState(node.task, isWaiting, list) }
    return { ...node, waitsFor, state: parentState(node, isWaiting, list), rollUp: rollUp(node) }
  })
  cache.set(list, standings)
  return standings
}

const STATE_WORDS: Record<TaskState, string> = {
  pending: 'pending',
  active: 'in progress',
  stalled: 'stalled',
  blocked: 'blocked',
  completed: 'done',
  cancelled: 'cancelled',
}

/** A status that we do not know is shown in the source's own word. */
export function stateWord({ state, task, rollUp }: Standing): string {
  return state === 'pending' && !rollUp ? task.status : STATE_WORDS[state]
}

import { memoised } from '../memoised'
import { leavesUnder, outline, type TaskNode } from './hierarchy'
import { isClosed, isInternal, type Task, type TaskList } from './model'

export interface Progress {
  completed: number
  total: number
}

const counts = ({ status }: Task) => status !== 'cancelled'

/** A parent stands for its children, so only tasks without children count. */
export function countedTasks(tasks: Task[]): Task[] {
  return outline(tasks)
    .filter(({ task, children }) => children.length === 0 && counts(task))
    .map(({ task }) => task)
}

export function tally(tasks: Task[]): Progress {
  return { completed: tasks.filter(({ status }) => status === 'completed').length, total: tasks.length }
}

export const progressOf = memoised((tasks: Task[]) => tally(countedTasks(tasks)))
export const rollUp = (node: TaskNode) => tally(leavesUnder(node).filter(counts))
export const fraction = ({ completed, total }: Progress) => `${completed}/${total}`

export function isFinished(tasks: Task[]): boolean {
  // The last task is nobody's parent, and is nearly always the last to be done, so a long list is seldom counted.
  const last = tasks.at(-1)
  if (last && !isClosed(last) && !isInternal(last)) return false
  const { completed, total } = progressOf(tasks)
  return total > 0 && completed === total
}

export const earlierLists = (lists: TaskList[]) =>
  lists.filter(({ current, subagent, tasks }) => !current && !subagent && tasks.length > 0)

/** The list that stands for an agent: the main agent's most recently changed one. */
export function mainList(lists: TaskList[]): TaskList | undefined {
  return lists
    .filter(({ current, subagent }) => current && !subagent)
    .sort((a, b) => a.revision - b.revision)
    .at(-1)
}

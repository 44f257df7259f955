// Answers about a list's tasks with no pass over them, which would make a log of many calls quadratic.
import { memoised } from '../memoised'
import type { Task } from './model'

interface TaskIndex {
  /** Shared with later versions of the list, which only add to its end. */
  positions: Map<string, number>
  completed: number
}

const countCompleted = (tasks: (Task | undefined)[]) => tasks.filter((task) => task?.status === 'completed').length

const indexOf = memoised((tasks: Task[]): TaskIndex => ({
  positions: new Map(tasks.map(({ id }, position) => [id, position])),
  completed: countCompleted(tasks),
}))

export const taskOf = (tasks: Task[], id: string): Task | undefined => tasks[indexOf(tasks).positions.get(id) ?? -1]

export const areAllCompleted = (tasks: Task[]) => tasks.length > 0 && indexOf(tasks).completed === tasks.length

/** A copy in which each of `changed` takes the place of the task with its id, or else comes last. */
export function withTasksPut(tasks: Task[], changed: Task[]): Task[] {
  // A later version of the list has added its own tasks to the shared positions, so index this one afresh.
  if (indexOf(tasks).positions.size > tasks.length) indexOf.answers.delete(tasks)
  const { positions, completed } = indexOf(tasks)
  const replaced = changed.map(({ id }) => taskOf(tasks, id))
  const added = changed.filter((_, at) => !replaced[at])
  const copy = tasks.concat(added)
  added.forEach(({ id }, offset) => positions.set(id, tasks.length + offset))
  for (const task of changed) copy[positions.get(task.id) as number] = task
  indexOf.answers.set(copy, { positions, completed: completed + countCompleted(changed) - countCompleted(replaced) })
  return copy
}

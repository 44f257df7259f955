// Whether a task, or a list, is one that we have seen before.
import { memoised } from '../memoised'
import type { Item } from './events'
import { matchItems } from './match-items'
import { isClosed, type Task } from './model'
import { isFinished } from './progress'

type Named = Pick<Task, 'id' | 'content'>

/** An id alone proves nothing: a fork, or a folder that is made again, counts from 1 once more. */
export const isSameTask = (a: Named, b: Named) => a.id === b.id && a.content === b.content

export function sharesTask(tasks: Named[], others: Named[]): boolean {
  const known = new Map(tasks.map((task) => [task.id, task.content]))
  return others.some(({ id, content }) => known.get(id) === content)
}

const matchesOf = memoised((items: Item[]) => memoised((earlier: Task[]) => matchItems(earlier, items)))

/** For each item of a whole-list write, the earlier task that it continues. */
export const continuedBy = (items: Item[], earlier: Task[]) => matchesOf(items)(earlier)

/** Whether a write shares so little with the list before it that it is another list. */
export function isOtherWork(items: Item[], earlier: Task[]): boolean {
  if (items.length === 0 || earlier.length === 0) return false
  const pairs = continuedBy(items, earlier).flatMap((task, at) => (task ? { task, item: items[at] as Item } : []))
  if (isFinished(earlier)) {
    // Many lists end in the same chores. Beside new work, they are to be done again, and not reopened.
    const isAllToDoAgain = pairs.length < items.length && !pairs.some(({ item }) => isClosed(item))
    return isAllToDoAgain || pairs.length * 2 <= earlier.length
  }
  const goesOn = pairs.some(({ task, item }) => task.status === 'in_progress' && item.status !== 'pending')
  return !goesOn && pairs.length * 3 <= Math.min(earlier.length, items.length)
}

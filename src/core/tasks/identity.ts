import type { Item } from './events'
import { isClosed, type Task, type TaskFields } from './model'

type Named = Pick<Task, 'id' | 'content'>

const textOf = ({ content }: TaskFields) => content.trim()

/** An id alone proves nothing: a fork, or a folder that is made again, counts from 1 once more. */
export const isSameTask = (a: Named, b: Named) => a.id === b.id && a.content === b.content

export function sharesTask(tasks: Named[], others: Named[]): boolean {
  const known = new Map(tasks.map((task) => [task.id, task.content]))
  return others.some(({ id, content }) => known.get(id) === content)
}

export function sharesText(tasks: Task[], items: TaskFields[]): boolean {
  const known = new Set(tasks.map(textOf))
  return items.some((item) => known.has(textOf(item)))
}

/** For each item of a whole-list write, the earlier task that it continues: by text, then by id or position. */
export function matchItems(earlier: Task[], items: Item[]): (Task | undefined)[] {
  const byText = new Map<string, Task[]>()
  for (const task of earlier) {
    const twins = byText.get(textOf(task))
    if (twins) twins.push(task)
    else byText.set(textOf(task), [task])
  }
  const matches = items.map((item) => byText.get(textOf(item))?.shift())
  const taken = new Set(matches)

  const byId = new Map(earlier.map((task) => [task.id, task]))
  return items.map((item, index) => {
    const inItsPlace = item.id === undefined ? earlier[index] : byId.get(item.id)
    if (matches[index] || !inItsPlace || taken.has(inItsPlace)) return matches[index]
    // An item with other words and less progress is new work, and must not inherit the old task's time.
    return stageOf(item) < stageOf(inItsPlace) ? undefined : inItsPlace
  })
}

function stageOf(task: TaskFields): number {
  if (isClosed(task)) return 2
  return task.status === 'in_progress' ? 1 : 0
}

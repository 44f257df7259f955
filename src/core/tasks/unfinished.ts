import { isolated } from '../invisibles'
import { oneLine, withoutMentions } from '../text'
import { headlineOf, type Viewpoint } from './headline'
import { isClosed, titleOf, wholeTitleOf, type Task, type TaskList } from './model'
import { countedTasks, earlierLists, mainList, progressOf, type Progress } from './progress'

export interface ListSummary extends Progress {
  /** The task in progress, or else the next one. Another agent's has that one's name after it. */
  currentTask?: string
}

const openTasks = (list: TaskList) => countedTasks(list.tasks).filter((task) => !isClosed(task))

export function summarise(lists: TaskList[], viewpoint?: Viewpoint): ListSummary | undefined {
  const list = mainList(lists)
  if (!list || progressOf(list.tasks).total === 0) return undefined
  const { standing, whose } = headlineOf(list, viewpoint) ?? {}
  const title = standing && titleOf(standing.task)
  return { ...progressOf(list.tasks), currentTask: title && whose ? `${isolated(title)} (${isolated(whose)})` : title }
}

/** What the agent's last list left undone, while it has no new one: after `/clear`, or in a fork. */
export function leftBehind(lists: TaskList[]): Task[] {
  if (summarise(lists)) return []
  const [last] = earlierLists(lists).sort((a, b) => b.revision - a.revision)
  return last ? openTasks(last) : []
}

export function carryOnMessage(tasks: Task[]): string {
  const ids = new Set(tasks.map(({ id }) => id))
  const lines = tasks.map((task) => {
    const after = task.blockedBy.filter((id) => ids.has(id))
    const details = task.description ? `: ${task.description}` : ''
    return oneLine(
      `${task.id}. ${wholeTitleOf(task)}${details}${after.length > 0 ? ` (after ${after.join(', ')})` : ''}`,
    )
  })
  return [
    'These tasks were left unfinished. Put them on your task list, and carry on with them:',
    ...lines.map((line) => withoutMentions(line)),
  ].join('\n')
}

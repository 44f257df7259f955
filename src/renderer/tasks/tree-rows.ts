// Lays an agent's lists out as the rows of one tree.
import type { TaskNode } from '../../core/tasks/hierarchy'
import type { Task, TaskList } from '../../core/tasks/model'
import { standingsOf, stateWord, type Standing } from '../../core/tasks/standing'

export interface TaskRow {
  kind: 'task'
  key: string
  depth: number
  list: TaskList
  standing: Standing
  /** Set on a row that has rows under it. */
  isExpanded?: boolean
  parentKey?: string
}

export type TreeRow = TaskRow | { kind: 'heading'; key: string; depth: number; list: TaskList }

export interface TreeOptions {
  filter: string
  collapsed: string[]
  showsEarlier: boolean
}

export const taskKey = (list: TaskList, task: Task) => `${list.id}:${task.id}`

function matches(standing: Standing, words: string[]): boolean {
  const { id, content, description, owner, priority } = standing.task
  const text = [`#${id}`, content, description, owner, priority, stateWord(standing)].join(' ').toLowerCase()
  return words.every((word) => text.includes(word))
}

export function layOutTree(allLists: TaskList[], { filter, collapsed, showsEarlier }: TreeOptions): TreeRow[] {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean)
  const lists = allLists.filter(({ current }) => current || showsEarlier)
  // A sub-agent's list stays current even when the list that it hung under has moved to "Earlier".
  const hangsUnder = (child: TaskList, list: TaskList) =>
    child.parent?.listId === list.id && child.current === list.current

  function listRows(list: TaskList, depth: number, hasHeading: boolean, listParentKey?: string): TreeRow[] {
    const standings = new Map(standingsOf(list).map((standing) => [standing.task, standing]))
    const subLists = lists.filter((child) => hangsUnder(child, list))

    function taskRows({ task, children }: TaskNode, depth: number, parentKey?: string): TreeRow[] {
      const standing = standings.get(task) as Standing
      const key = taskKey(list, task)
      const below = [
        ...children.flatMap((child) => taskRows(child, depth + 1, key)),
        ...subLists.flatMap((child) => (child.parent?.taskId === task.id ? listRows(child, depth + 1, true, key) : [])),
      ]
      if (below.length === 0 && !matches(standing, words)) return []
      const isExpanded = below.length === 0 ? undefined : words.length > 0 || !collapsed.includes(key)
      return [{ kind: 'task', key, depth, list, standing, isExpanded, parentKey }, ...(isExpanded ? below : [])]
    }

    const isLoose = ({ parent }: TaskList) => !standingsOf(list).some(({ task }) => task.id === parent?.taskId)
    const rows = [
      ...standingsOf(list).flatMap((standing) => (standing.parent ? [] : taskRows(standing, depth, listParentKey))),
      ...subLists.filter(isLoose).flatMap((child) => listRows(child, depth + 1, true)),
    ]
    return hasHeading && rows.length > 0 ? [{ kind: 'heading', key: list.id, depth, list }, ...rows] : rows
  }

  const roots = lists.filter((child) => !lists.some((list) => hangsUnder(child, list)))
  const current = roots.filter((list) => list.current)
  const earlier = roots.filter((list) => !list.current).reverse()
  return [...current, ...earlier].flatMap((list) =>
    listRows(list, 0, !list.current || Boolean(list.subagent) || list !== current[0]),
  )
}

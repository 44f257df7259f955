// Finds a board's lists with no pass over them: a long session leaves thousands behind.
import { memoised } from '../memoised'
import { OTHER_AGENTS } from './events'
import { TASKS_SOURCE, type TaskList } from './model'

interface ListIndex {
  positions: Map<string, number>
  latestByKey: Map<string, string>
  /** How many lists have been made under each key. A renamed list keeps its id. */
  made: Map<string, number>
  /** The ids of the current lists, by each session or member that could work on them. */
  current: Map<string, Set<string>>
}

/** The sessions and members whose work counts as work on the list. */
export function membersOn({ subagent, linkedAgents, source }: TaskList): string[] {
  return [...(subagent ? [subagent.callId] : linkedAgents), ...(source === TASKS_SOURCE ? [OTHER_AGENTS] : [])]
}

/** Returns the list's position. */
function note({ positions, latestByKey, made, current }: ListIndex, list: TaskList): number {
  if (!positions.has(list.id)) {
    const stem = list.id.slice(0, list.id.lastIndexOf('#'))
    positions.set(list.id, positions.size)
    latestByKey.set(list.key, list.id)
    made.set(stem, (made.get(stem) ?? 0) + 1)
  }
  for (const memberId of membersOn(list)) {
    const ids = current.get(memberId) ?? new Set()
    current.set(memberId, ids)
    if (list.current) ids.add(list.id)
    else ids.delete(list.id)
  }
  return positions.get(list.id) as number
}

/** `withListsPut` hands the index on to the next array of lists. An older array that is asked again builds its own. */
const indexOf = memoised((lists: TaskList[]) => {
  const index: ListIndex = { positions: new Map(), latestByKey: new Map(), made: new Map(), current: new Map() }
  for (const list of lists) note(index, list)
  return index
})

export function latestList(lists: TaskList[], key: string): TaskList | undefined {
  const { positions, latestByKey } = indexOf(lists)
  return lists[positions.get(latestByKey.get(key) ?? '') ?? -1]
}

export const nextListId = (lists: TaskList[], key: string) => `${key}#${(indexOf(lists).made.get(key) ?? 0) + 1}`

/** Of a session's main agent, or of a sub-agent. Oldest first. */
export function currentLists(lists: TaskList[], memberId: string): TaskList[] {
  const { positions, current } = indexOf(lists)
  const found = [...(current.get(memberId) ?? [])].map((id) => positions.get(id) as number)
  return found.sort((a, b) => a - b).flatMap((position) => lists[position] ?? [])
}

/** A copy in which each of `changed` takes the place of the list with its id, or else comes last. No key may change. */
export function withListsPut(lists: TaskList[], changed: TaskList[]): TaskList[] {
  const index = indexOf(lists)
  if (changed.every((list) => list === lists[index.positions.get(list.id) ?? -1])) return lists
  const copy = lists.concat(changed.filter(({ id }) => !index.positions.has(id)))
  for (const list of changed) copy[note(index, list)] = list
  indexOf.answers.delete(lists)
  indexOf.answers.set(copy, index)
  return copy
}

export const hasHadList = (lists: TaskList[], memberId: string) => indexOf(lists).current.has(memberId)

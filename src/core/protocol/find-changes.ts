// The host's half: the smallest changes that take a client from what it was told to what is true.
import type { AgentChange } from './state'
import type { Entry } from '../log/entries'
import type { TaskList } from '../tasks/model'

export function entryChange(before: Entry | undefined, entry: Entry): AgentChange {
  const isStreaming = (some?: Entry): some is Extract<Entry, { streaming: boolean }> =>
    some !== undefined && 'streaming' in some && some.streaming
  if (!isStreaming(before) || !isStreaming(entry)) return { type: 'entry-set', entry }
  return { type: 'entry-grew', entryId: entry.id, text: entry.text.slice(before.text.length) }
}

/** The ids in their new order. Undefined if that is the old order, with whatever is new at its end. */
function newOrder(before: { id: string }[], after: { id: string }[]): string[] | undefined {
  return before.every(({ id }, index) => after[index]?.id === id) ? undefined : after.map(({ id }) => id)
}

function listChange(before: TaskList | undefined, list: TaskList): AgentChange {
  const { tasks, ...header } = list
  const known = new Set(before?.tasks)
  return {
    type: 'list-changed',
    header,
    tasks: tasks.filter((task) => !known.has(task)),
    order: newOrder(before?.tasks ?? [], tasks),
  }
}

export function listChanges(before: TaskList[], lists: TaskList[]): AgentChange[] {
  if (lists === before) return []
  const known = new Map(before.map((list) => [list.id, list]))
  const changes = lists.flatMap((list) => (list === known.get(list.id) ? [] : listChange(known.get(list.id), list)))
  const order = newOrder(before, lists)
  return order ? [...changes, { type: 'lists-ordered', order }] : changes
}

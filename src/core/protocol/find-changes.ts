// The host's half: the smallest changes that take a window from what it was told to what is true.
import type { AgentChange } from './requests'
import type { Entry } from '../log/entries'
import { sameJson } from '../json'
import type { TaskList } from '../tasks/model'

/** The fields that differ, or undefined if none does. */
export function patchBetween<T extends object>(before: T, after: T): Partial<T> | undefined {
  const changed = Object.entries(after).filter(([key, value]) => !sameJson(before[key as keyof T], value))
  return changed.length > 0 ? (Object.fromEntries(changed) as Partial<T>) : undefined
}

export function entryChange(before: Entry | undefined, entry: Entry): AgentChange {
  const isStreaming = (some?: Entry): some is Extract<Entry, { streaming: boolean }> =>
    some !== undefined && 'streaming' in some && some.streaming
  if (!isStreaming(before) || !isStreaming(entry)) return { type: 'entry-set', entry }
  return { type: 'entry-grew', entryId: entry.id, text: entry.text.slice(before.text.length) }
}

function listChange(before: TaskList | undefined, list: TaskList): AgentChange {
  const { tasks, ...header } = list
  const known = new Set(before?.tasks)
  const keepsOrder = (before?.tasks ?? []).every(({ id }, index) => tasks[index]?.id === id)
  return {
    type: 'list-changed',
    header,
    tasks: tasks.filter((task) => !known.has(task)),
    order: keepsOrder ? undefined : tasks.map(({ id }) => id),
  }
}

/** Lists are only ever added at the end, so they pair up by position. */
export function listChanges(before: TaskList[], lists: TaskList[]): AgentChange[] {
  return lists.flatMap((list, index) => (list === before[index] ? [] : [listChange(before[index], list)]))
}

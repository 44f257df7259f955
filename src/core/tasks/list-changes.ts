// What each change does to the tasks of one list. The reducer adds clocks, limits and wipes.
import { defined, type JsonObject } from '../json'
import type { Item, ListChange, ListedTask } from './events'
import { continuedBy, isSameTask } from './identity'
import { isInternal, observedOf, type Task, type TaskFields, type TaskList } from './model'
import { taskOf, withTasksPut } from './task-index'

type Update = Extract<ListChange, { type: 'updated' }>

const byNumericId = (a: Task, b: Task) => Number(a.id) - Number(b.id)
const union = (a: string[], b: string[]) => [...new Set([...a, ...b])]

/** The highest number that any of the list's tasks has had for its id. */
export function lastIdOf({ tasks, lastId = 0 }: Pick<TaskList, 'tasks' | 'lastId'>): number {
  return tasks.reduce((highest, { id }) => (/^\d{1,15}$/.test(id) ? Math.max(highest, Number(id)) : highest), lastId)
}

function write(list: TaskList, items: Item[]): Task[] {
  const matches = continuedBy(items, list.tasks)
  const hasOwnIds = new Set(items.flatMap(({ id }) => id ?? [])).size === items.length
  let lastId = lastIdOf(list)
  return items.map(({ id: ownId, ...fields }, index) => {
    const id = (hasOwnIds ? ownId : matches[index]?.id) ?? String(++lastId)
    return defined({ id, ...fields, blockedBy: [], ...observedOf(matches[index]) })
  })
}

function insert(tasks: Task[], task: Task): Task[] {
  const position = tasks.findLastIndex((other) => !(byNumericId(other, task) > 0)) + 1
  return position === tasks.length ? withTasksPut(tasks, [task]) : tasks.toSpliced(position, 0, task)
}

function mergeMetadata(old: JsonObject | undefined, patch: JsonObject | undefined): JsonObject | undefined {
  if (!patch) return old
  return Object.fromEntries(Object.entries({ ...old, ...patch }).filter(([, value]) => value !== null))
}

function withFields(task: Task, fields: Partial<TaskFields>): Task {
  const merged = { ...task, ...defined(fields), metadata: mergeMetadata(task.metadata, fields.metadata) }
  return defined({ ...merged, owner: merged.owner || undefined })
}

function update(tasks: Task[], { id, fields, addBlockedBy = [], addBlocks = [] }: Update): Task[] {
  // Some versions report success for an edge to a missing task, and do not add it.
  const blockers = addBlockedBy.filter((blocker) => taskOf(tasks, blocker))
  const touched = union([id], addBlocks).flatMap((some) => taskOf(tasks, some) ?? [])
  const changed = touched.map((task) => {
    const added = [...(task.id === id ? blockers : []), ...(addBlocks.includes(task.id) ? [id] : [])]
    return { ...(task.id === id ? withFields(task, fields) : task), blockedBy: union(task.blockedBy, added) }
  })
  return withTasksPut(tasks, changed)
}

function remove(tasks: Task[], id: string): Task[] {
  return tasks
    .filter((task) => task.id !== id)
    .map((task) =>
      task.blockedBy.includes(id) ? { ...task, blockedBy: task.blockedBy.filter((other) => other !== id) } : task,
    )
}

function corrected(known: Task | undefined, listed: ListedTask, isHidden: (id: string) => boolean): Task {
  const { id, blockedBy, ...fields } = listed
  const kept = known?.blockedBy.filter((blocker) => isHidden(blocker) || blockedBy.includes(blocker)) ?? []
  return { ...withFields(known ?? { id, blockedBy, ...fields }, fields), blockedBy: union(kept, blockedBy) }
}

function correctAll(tasks: Task[], listing: ListedTask[]): Task[] {
  const known = new Map(tasks.map((task) => [task.id, task]))
  const completed = new Set(listing.filter(({ status }) => status === 'completed').map(({ id }) => id))
  const listed = listing.map((task) => corrected(known.get(task.id), task, (id) => completed.has(id)))
  const listedIds = new Set(listing.map(({ id }) => id))
  return [...listed, ...tasks.filter((task) => isInternal(task) && !listedIds.has(task.id))].sort(byNumericId)
}

function correctOne(tasks: Task[], listed: ListedTask): Task[] {
  const known = taskOf(tasks, listed.id)
  const task = corrected(known, listed, (id) => taskOf(tasks, id)?.status === 'completed')
  return known ? withTasksPut(tasks, [task]) : insert(tasks, task)
}

/** The folder says what each task is. We keep only what we saw of it ourselves. */
function readFolder(
  tasks: Task[],
  { tasks: stored, known: unchanged, isFirst }: Extract<ListChange, { type: 'read' }>,
): Task[] {
  const known = new Map(tasks.map((task) => [task.id, task]))
  return stored.map((task) => {
    const old = known.get(task.id)
    if (old && unchanged?.has(task)) return old
    const before = old && (!isFirst || isSameTask(old, task)) ? old : undefined
    const wasMissed = isFirst && task.status !== 'pending' && task.status !== before?.status
    const unknownTime = wasMissed && { untimed: true, workedMs: undefined, runningSince: undefined, spans: undefined }
    return defined({ ...task, ...observedOf(before), ...unknownTime })
  })
}

export function changeTasks(list: TaskList, change: ListChange): Task[] {
  const { tasks } = list
  switch (change.type) {
    case 'written':
      return write(list, change.items)
    case 'created':
      return insert(tasks, defined({ id: change.id, ...change.fields, blockedBy: [] }))
    case 'updated':
      return update(tasks, change)
    case 'deleted':
      return remove(tasks, change.id)
    case 'listed':
      return correctAll(tasks, change.tasks)
    case 'fetched':
      return correctOne(tasks, change.task)
    case 'read':
      return readFolder(tasks, change)
    case 'began': {
      const task = taskOf(tasks, change.id)
      return task ? withTasksPut(tasks, [{ ...task }]) : tasks
    }
  }
}

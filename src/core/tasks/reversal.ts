// How to take back what one agent did to a Task list after some point, and nothing that anyone else did.
import { defined, sameJson } from '../json'
import type { ListedTask, ListEvent } from './events'
import { changeTasks } from './list-changes'
import type { Task, TaskList } from './model'
import { emptyBoard, reduce } from './reducer'

/** One of the agent's Task calls. Most results say what a changed status was before. */
export type TaskCall = ListEvent & { formerStatus?: string }

export interface Reversal {
  id: string
  /** The task at the point, as far as the agent's records tell. Absent if the agent made it later. */
  then?: ListedTask
  /** What the agent's own later calls made of it. Absent if they deleted it. */
  left?: ListedTask
  /** If its file is gone, Claude Code deleted it with the rest of a list that the agent had finished. */
  isWiped?: boolean
}

/** `task` is the task as it will be or, for one that is dropped or stays, as it is. */
export interface Step {
  type: 'drop' | 'reset' | 'restore' | 'stay'
  task: ListedTask
}

const TEXTS = ['content', 'status', 'owner', 'description', 'activeForm'] as const
const isWrite = ({ type }: TaskCall) => type === 'created' || type === 'updated' || type === 'deleted'

const listed = ({ id, content, status, owner, description, activeForm, metadata, blockedBy }: Task): ListedTask =>
  defined({ id, content, status, owner: owner || undefined, description, activeForm, metadata, blockedBy })

function listedIn(call: TaskCall): ListedTask[] {
  if (call.type === 'listed') return call.tasks
  if (call.type === 'fetched') return [call.task]
  // Of a task that the agent never looked at, only the status is known. An empty title stands for that.
  if (call.type !== 'updated') return []
  return [{ id: call.id, content: '', status: call.formerStatus ?? call.fields.status ?? '', blockedBy: [] }]
}

function tasksAtPoint(before: TaskCall[], after: TaskCall[]): Map<string, ListedTask> {
  const list = before.reduce(reduce, emptyBoard).lists.at(-1)
  const tasks = new Map((list && !list.wiped ? list.tasks : []).map((task) => [task.id, listed(task)]))
  const made = new Set<string>()
  const moved = new Set<string>()
  for (const call of after) {
    if (call.type === 'created') made.add(call.id)
    for (const task of listedIn(call)) if (!made.has(task.id) && !tasks.has(task.id)) tasks.set(task.id, listed(task))
    if (call.type !== 'updated' || !call.fields.status || moved.has(call.id)) continue
    moved.add(call.id)
    const task = tasks.get(call.id)
    // The user or another agent may have changed the status since this one last saw it.
    if (task && call.formerStatus) tasks.set(call.id, { ...task, status: call.formerStatus })
  }
  return tasks
}

/** From the agent's Task calls before the point, and after it. */
export function reversalsOf(before: TaskCall[], after: TaskCall[]): Reversal[] {
  const then = tasksAtPoint(before, after)
  const tasks = after
    .filter(isWrite)
    .reduce<Task[]>((sofar, call) => changeTasks({ tasks: sofar } as TaskList, call), [...then.values()])
  const left = new Map(tasks.map((task) => [task.id, listed(task)]))
  const isDone = (task: ListedTask | undefined) => (task?.status ?? 'completed') === 'completed'
  const isWiped = ![...then.values()].every(isDone) && [...then.keys()].every((id) => isDone(left.get(id)))
  return [...new Set([...then.keys(), ...left.keys()])]
    .map((id) => ({ id, then: then.get(id), left: left.get(id), isWiped }))
    .filter((some) => isWiped || !sameJson(some.then, some.left))
}

/** A task that others were given since, or that they changed where the agent had, is theirs now. */
function reset(then: ListedTask, left: ListedTask, now: ListedTask, isAnothers: boolean): Step | undefined {
  const isKnown = (field: (typeof TEXTS)[number]) => then[field] || !['content', 'description'].includes(field)
  const changed = TEXTS.filter((field) => then[field] !== left[field] && then[field] !== now[field] && isKnown(field))
  if (changed.some((field) => isAnothers || now[field] !== left[field])) return { type: 'stay', task: now }
  const isAdded = (id: string) => left.blockedBy.includes(id) && !then.blockedBy.includes(id)
  const removed = then.blockedBy.filter((id) => !left.blockedBy.includes(id))
  const task = defined({
    ...now,
    ...Object.fromEntries(changed.map((field) => [field, then[field]])),
    ...(sameJson(now.metadata, left.metadata) && { metadata: then.metadata }),
    blockedBy: [...new Set([...now.blockedBy.filter((id) => !isAdded(id)), ...removed])],
  })
  return sameJson(task, now) ? undefined : { type: 'reset', task }
}

/** What to do to a task that is `now` so, if anything. `names` are the owners that stand for the agent. */
export function stepFor(
  { then, left, isWiped }: Reversal,
  now: ListedTask | undefined,
  names: string[],
): Step | undefined {
  if (!now) return then?.content && (!left || isWiped) ? { type: 'restore', task: then } : undefined
  if (!left) return undefined
  const isAnothers = now.owner !== undefined && now.owner !== left.owner && !names.includes(now.owner)
  if (then) return reset(then, left, now, isAnothers)
  const isEdited = TEXTS.some((field) => field !== 'owner' && left[field] !== undefined && left[field] !== now[field])
  return { type: isAnothers || isEdited ? 'stay' : 'drop', task: now }
}

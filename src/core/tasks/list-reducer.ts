import { defined, sameJson } from '../json'
import { MAX_TASKS } from '../limits'
import { isAttended, withBeginning, withFormerOwner } from './attribution'
import type { ListEvent } from './events'
import { continuedBy, isOtherWork, sharesTask } from './identity'
import { changeTasks, lastIdOf } from './list-changes'
import type { Attendance, Task, TaskList } from './model'
import { areAllCompleted, taskOf, withTasksPut } from './task-index'
import { isFinished } from './progress'
import { withClock } from './timing'

const has = (tasks: Task[], id: string) => taskOf(tasks, id) !== undefined
/** The id of the one task that an event is about, if it is about one. */
const subjectOf = (event: ListEvent) =>
  event.type === 'fetched' ? event.task.id : 'id' in event ? event.id : undefined

function isOtherList(list: TaskList, { tasks, isFirst, mayBeWiped }: Extract<ListEvent, { type: 'read' }>): boolean {
  if (list.tasks.length === 0 || sharesTask(list.tasks, tasks)) return false
  if (!list.current && !list.wiped) return true
  if (isFinished(list.tasks)) {
    const isReworded = !isFirst && !list.wiped && tasks.some(({ id }) => has(list.tasks, id))
    return tasks.length > 0 ? !isReworded : isFirst && !mayBeWiped && !list.wiped
  }
  // What vanished while we were not looking is kept, under "Earlier".
  return isFirst
}

/** Whether the event belongs to a new list that takes this one's name. */
export function beginsNewList(list: TaskList, event: ListEvent): boolean {
  switch (event.type) {
    case 'written':
      if (event.items.length === 0) return false
      return Boolean(list.wiped) || isOtherWork(event.items, list.tasks)
    case 'created': {
      const finishedFor = (event.at ?? NaN) - (list.finishedAt ?? NaN)
      // Ids never repeat within a list, so a repeat is a fork or a restart.
      return Boolean(list.wiped) || has(list.tasks, event.id) || finishedFor > (event.wipesAfterMs ?? Infinity)
    }
    case 'read':
      return isOtherList(list, event)
    case 'listed':
      return Boolean(list.wiped) && event.tasks.length > 0
    case 'fetched':
      return Boolean(list.wiped)
    default:
      return false
  }
}

/** Notes where and when changed tasks began. Unchanged ones stay the same objects, so nothing resends them. */
function stamp(list: TaskList, tasks: Task[], event: ListEvent): Task[] {
  const stampOne = (task: Task, before = event.type === 'written' ? undefined : taskOf(list.tasks, task.id)) => {
    if (task === before) return task
    const attributed = withFormerOwner(withBeginning(task, before, event, list), before)
    const stamped = withClock(attributed, isAttended(attributed, list), event.at, before)
    return before && sameJson(before, stamped) ? before : stamped
  }
  const id = subjectOf(event)
  // An item's own id may have been another's in the last write.
  const continued = event.type === 'written' ? continuedBy(event.items, list.tasks) : []
  if (id === undefined) return tasks.map((task, position) => stampOne(task, continued[position]))
  // Only the event's own task is stamped: the others have at most gained or lost an edge.
  const task = taskOf(tasks, id)
  return task ? withTasksPut(tasks, [stampOne(task)]) : tasks
}

function unseenAfter({ unseenIds }: TaskList, event: ListEvent): string[] {
  if (event.type === 'listed' || event.type === 'read') return []
  return unseenIds.filter((id) => id !== subjectOf(event))
}

function isPartlyWiped({ tasks, beforeWipe = tasks }: TaskList, event: ListEvent): boolean {
  return event.type === 'read' && event.tasks.length < beforeWipe.length && areAllCompleted(event.tasks)
}

export function reduceList(list: TaskList, event: ListEvent): TaskList {
  if (event.type === 'deleted' && event.isByHand) {
    const tasks = changeTasks(list, event)
    return { ...list, tasks, beforeWipe: undefined, wiped: (list.wiped && tasks.length > 0) || undefined }
  }
  if (list.wiped && !(event.type === 'read' && event.tasks.length > 0)) return list
  if (event.type === 'updated' && !has(list.tasks, event.id)) {
    const isExpected = list.omitted > 0 || list.unseenIds.includes(event.id)
    return isExpected ? list : { ...list, unseenIds: [...list.unseenIds, event.id] }
  }

  const changed = changeTasks(list, event)
  const onlyRemoves = event.type === 'deleted' || changed.length === 0 || isPartlyWiped(list, event)
  const finished = onlyRemoves ? (list.beforeWipe ?? (isFinished(list.tasks) ? list.tasks : undefined)) : undefined
  if (finished && changed.length === 0) return { ...list, tasks: finished, beforeWipe: undefined, wiped: true }

  const isWhole = event.type === 'written' || event.type === 'listed' || event.type === 'read'
  return {
    ...list,
    tasks: stamp(list, changed.length > MAX_TASKS ? changed.slice(0, MAX_TASKS) : changed, event),
    omitted: (isWhole ? 0 : list.omitted) + Math.max(0, changed.length - MAX_TASKS),
    unseenIds: unseenAfter(list, event),
    lastId: event.type === 'written' ? lastIdOf(list) : undefined,
    beforeWipe: finished,
    finishedAt: areAllCompleted(changed) ? (list.finishedAt ?? event.at) : undefined,
    wiped: undefined,
  }
}

export function setWorking(
  list: TaskList,
  working: boolean,
  at: number | undefined,
  attendance?: Attendance,
): TaskList {
  if (list.working === working && sameJson(list.attendance, attendance)) return list
  const changed = defined({ ...list, working, attendance })
  return { ...changed, tasks: list.tasks.map((task) => withClock(task, isAttended(task, changed), at)) }
}

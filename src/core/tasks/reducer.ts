// The one reducer: every source's task events end here.
import { sameJson } from '../json'
import { withEffort, withOthersWork } from './attribution'
import type { Delegation, ListEvent, TaskEvent } from './events'
import { continuedBy } from './identity'
import { currentLists, hasHadList, latestList, nextListId, withListsPut, membersOn } from './list-index'
import { beginsNewList, reduceList, setWorking } from './list-reducer'
import {
  TASKS_SOURCE,
  TODOS_SOURCE,
  type Attendance,
  type ListParent,
  type ListRef,
  type Task,
  type TaskList,
} from './model'
import { locate, parentFor } from './placement'
import { withTasksPut } from './task-index'

/** A sub-agent's list copies its parent when it is made, so only the running and the latest delegations need keeping. */
const MAX_DELEGATIONS = 500

export interface Board {
  /** Oldest first. */
  lists: TaskList[]
  /** The sessions and sub-agents that are running. */
  running: string[]
  attendance: Record<'team' | 'others', Attendance>
  /** Where each sub-agent's list will hang, by the call that started it. */
  delegations: ReadonlyMap<string, ListParent>
  revision: number
}

export const emptyBoard: Board = {
  lists: [],
  running: [],
  attendance: { team: [], others: [] },
  delegations: new Map(),
  revision: 0,
}

/** Takes up lists that were stored. */
export function boardOf(lists: TaskList[]): Board {
  return { ...emptyBoard, lists, revision: Math.max(0, ...lists.map(({ revision }) => revision)) }
}

/** The board as it would be if everything stopped now. */
export const stopAll = (board: Board, at: number | undefined) => withClocks({ ...board, running: [] }, at)

function withRunning(
  list: TaskList,
  { running, attendance: { team, others } }: Board,
  at: number | undefined,
): TaskList {
  const working = list.current && membersOn(list).some((memberId) => running.includes(memberId))
  // A lead's todo list is its alone, but its session runs for as long as any teammate does.
  const attendance = list.source === TASKS_SOURCE ? [...team, ...others] : list.subagent ? [] : team
  return setWorking(list, working, at, working && attendance.length > 0 ? attendance : undefined)
}

function withClocks(board: Board, at: number | undefined, affected = board.lists): Board {
  return {
    ...board,
    lists: withListsPut(
      board.lists,
      affected.map((list) => withRunning(list, board, at)),
    ),
  }
}

const retire = (list: TaskList, at?: number): TaskList => ({ ...setWorking(list, false, at), current: false })

function joined(list: TaskList, sessionId: string): TaskList {
  return { ...list, current: true, linkedAgents: [...new Set([...list.linkedAgents, sessionId])] }
}

/** Shared lists follow the agent into a session. That session's old lists come back, unless a folder will bring them. */
function enter(lists: TaskList[], sessionId: string): TaskList[] {
  const newest = new Map(lists.map((list) => [list.key, list]))
  return lists.map((list) => {
    const isLinked = list.linkedAgents.includes(sessionId)
    const follows = list.current && (list.scope !== 'session' || (list.subagent && list.working)) && !isLinked
    const returns = !list.current && list.source !== TASKS_SOURCE && isLinked && newest.get(list.key) === list
    return follows || returns ? joined(list, sessionId) : list
  })
}

function newList(board: Board, { sessionId, ...ref }: ListRef): TaskList {
  return {
    ...ref,
    id: nextListId(board.lists, ref.key),
    tasks: [],
    linkedAgents: [sessionId],
    parent: ref.subagent && board.delegations.get(ref.subagent.callId),
    current: true,
    working: false,
    revision: 0,
    unseenIds: [],
    omitted: 0,
  }
}

/** Items that bring their own ids can be numbered afresh. Each sub-agent stays with its task, and not with the number. */
function withParentsFollowed(board: Board, { id: listId, tasks }: TaskList, continued: (Task | undefined)[]): Board {
  if (board.delegations.size === 0) return board
  const newIds = new Map(continued.map((task, position) => [task?.id, tasks[position]?.id]))
  const follow = (parent: ListParent) =>
    parent.listId === listId && parent.taskId !== undefined ? { listId, taskId: newIds.get(parent.taskId) } : parent
  const under = board.lists.flatMap((list) =>
    list.parent?.listId === listId ? { ...list, parent: follow(list.parent) } : [],
  )
  const delegations = new Map([...board.delegations].map(([callId, parent]) => [callId, follow(parent)]))
  return { ...board, delegations, lists: withListsPut(board.lists, under) }
}

function changeList(board: Board, event: ListEvent): Board {
  const latest = latestList(board.lists, event.list.key)
  const continued = latest && !beginsNewList(latest, event) ? latest : undefined
  const saysNothing = event.type === 'began' || (event.type === 'read' && event.tasks.length === 0)
  if (continued && !continued.current && saysNothing && !continued.wiped) return board
  const target = continued ? joined(continued, event.list.sessionId) : newList(board, event.list)

  const revision = board.revision + 1
  const timed = withRunning(target, board, event.at)
  const changed = { ...reduceList(timed, event), revision }
  if (continued) {
    const next = { ...board, revision, lists: withListsPut(board.lists, [changed]) }
    const hasOwnIds = event.type === 'written' && event.items.some(({ id }) => id !== undefined)
    return hasOwnIds ? withParentsFollowed(next, changed, continuedBy(event.items, continued.tasks)) : next
  }
  const earlier = latest ? [retire(latest, event.at)] : []
  const isEmpty = changed.tasks.length === 0 && changed.unseenIds.length === 0
  return { ...board, revision, lists: withListsPut(board.lists, isEmpty ? earlier : [...earlier, changed]) }
}

function delegate(board: Board, event: Delegation): Board {
  const parent = parentFor(board.lists, event) ?? board.delegations.get(event.byCallId ?? '')
  if (!parent) return board
  const own = hasHadList(board.lists, event.callId) ? board.lists : []
  const moved = own.flatMap((list) => (list.subagent?.callId === event.callId ? { ...list, parent } : []))
  const delegations = new Map(board.delegations).set(event.callId, parent)
  for (const callId of delegations.keys()) {
    if (delegations.size <= MAX_DELEGATIONS) break
    if (callId !== event.callId && !board.running.includes(callId)) delegations.delete(callId)
  }
  return { ...board, lists: withListsPut(board.lists, moved), delegations }
}

function withTasks(board: Board, list: TaskList, tasks: Task[]): Board {
  if (tasks.every((task, index) => task === list.tasks[index])) return board
  return { ...board, lists: withListsPut(board.lists, [{ ...list, tasks }]) }
}

/** A sub-agent's list stays as it is if its launch does, since it may hang under a list that the rewind does not touch. */
function rewind(board: Board, { sessionId, lists: restored, at }: Extract<TaskEvent, { type: 'rewound' }>): Board {
  const liveKeys = new Set(restored.map(({ key }) => key))
  const kept = board.lists.filter(
    ({ source, linkedAgents: [home], subagent, key }) =>
      source !== TODOS_SOURCE || home !== sessionId || (subagent && liveKeys.has(key)),
  )
  const keptKeys = new Set(kept.map(({ key }) => key))
  const revision = board.revision + 1
  const back = restored.flatMap((list) => (keptKeys.has(list.key) ? [] : { ...list, revision }))
  // A list comes before those of its sub-agents.
  const lists = [...kept.filter(({ subagent }) => !subagent), ...back, ...kept.filter(({ subagent }) => subagent)]
  return withClocks({ ...board, revision, lists }, at)
}

export function reduce(board: Board, event: TaskEvent): Board {
  switch (event.type) {
    case 'activity': {
      const others = board.running.filter((memberId) => memberId !== event.memberId)
      const affected = currentLists(board.lists, event.memberId)
      return withClocks({ ...board, running: event.working ? [...others, event.memberId] : others }, event.at, affected)
    }
    case 'stopped':
      return stopAll(board, event.at)
    case 'attendance':
      if (sameJson(board.attendance[event.of], event.attendance)) return board
      return withClocks({ ...board, attendance: { ...board.attendance, [event.of]: event.attendance } }, event.at)
    case 'delegated':
      return delegate(board, event)
    case 'spent': {
      const { list, task } = locate(board.lists, event.task) ?? {}
      if (!list || !task) return board
      return withTasks(board, list, withTasksPut(list.tasks, [withEffort(task, event)]))
    }
    case 'attributed': {
      const list = board.lists.find(({ current, key }) => current && key === event.key)
      return list ? withTasks(board, list, withOthersWork(list, event.tasks, event.at)) : board
    }
    case 'left': {
      // A background agent goes on in the next session.
      const isLeft = ({ current, key, scope, linkedAgents, subagent }: TaskList) =>
        current &&
        !(subagent && board.running.includes(subagent.callId)) &&
        (event.key ? key === event.key : scope === 'session' && linkedAgents.includes(event.sessionId))
      return { ...board, lists: board.lists.map((list) => (isLeft(list) ? retire(list, event.at) : list)) }
    }
    case 'entered': {
      const lists = enter(board.lists, event.sessionId)
      // A sub-agent whose list comes back may be at work already.
      return withClocks(
        { ...board, lists },
        undefined,
        lists.filter(({ subagent, working }) => subagent && !working),
      )
    }
    case 'rewound':
      return rewind(board, event)
    case 'discarded': {
      const discard = (list: TaskList) => ({ ...retire(list), tasks: [], lastId: undefined })
      return {
        ...board,
        lists: board.lists.map((list) => (list.current && list.key === event.key ? discard(list) : list)),
      }
    }
    case 'renamed': {
      const { sessionId: _, ...name } = event.to
      const rename = (list: TaskList) => ({ ...list, namespaceId: undefined, teamName: undefined, ...name })
      return { ...board, lists: board.lists.map((list) => (list.key === event.key ? rename(list) : list)) }
    }
    default:
      return changeList(board, event)
  }
}

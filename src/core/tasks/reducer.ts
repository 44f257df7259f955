// The one reducer: every source's task events end here.
import { PEERS, type ListEvent, type TaskEvent } from './events'
import { beginsNewList, reduceList, setWorking } from './list-reducer'
import { TASKS_SOURCE, type ListParent, type ListRef, type TaskList } from './model'

export interface Board {
  /** Oldest first. */
  lists: TaskList[]
  /** The sessions and sub-agents that are running. */
  workers: string[]
  /** Where each sub-agent's list will hang, by the call that started it. */
  delegations: ReadonlyMap<string, ListParent>
  revision: number
}

export const emptyBoard: Board = { lists: [], workers: [], delegations: new Map(), revision: 0 }

function isWorkedOn(list: TaskList, workers: string[]): boolean {
  const ownWorkers = list.subagent ? [list.subagent.callId] : list.linkedAgents
  const isShared = list.source === TASKS_SOURCE && workers.includes(PEERS)
  return list.current && (isShared || ownWorkers.some((worker) => workers.includes(worker)))
}

const retire = (list: TaskList, at?: number): TaskList => ({ ...setWorking(list, false, at), current: false })

function joined(list: TaskList, sessionId: string): TaskList {
  return { ...list, current: true, linkedAgents: [...new Set([...list.linkedAgents, sessionId])] }
}

/** A shared list follows the agent into a session. Lists with no folder to say so come back with their own. */
function enter(lists: TaskList[], sessionId: string): TaskList[] {
  const newest = new Map(lists.map((list) => [list.key, list]))
  return lists.map((list) => {
    const isLinked = list.linkedAgents.includes(sessionId)
    const follows = list.current && list.scope !== 'session' && !isLinked
    const returns = !list.current && list.source !== TASKS_SOURCE && isLinked && newest.get(list.key) === list
    return follows || returns ? joined(list, sessionId) : list
  })
}

function newList(board: Board, { sessionId, ...ref }: ListRef): TaskList {
  return {
    ...ref,
    id: `${ref.key}#${board.lists.filter(({ id }) => id.startsWith(`${ref.key}#`)).length + 1}`,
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

function changeList(board: Board, event: ListEvent): Board {
  const latest = board.lists.findLast(({ key }) => key === event.list.key)
  const continued = latest && !beginsNewList(latest, event) ? latest : undefined
  const saysNothing = event.type === 'began' || (event.type === 'read' && event.tasks.length === 0)
  if (continued && !continued.current && saysNothing && !continued.wiped) return board
  const target = continued ? joined(continued, event.list.sessionId) : newList(board, event.list)

  const revision = board.revision + 1
  const timed = setWorking(target, isWorkedOn(target, board.workers), event.at)
  const changed = { ...reduceList(timed, event), revision }
  if (continued) return { ...board, revision, lists: board.lists.with(board.lists.indexOf(continued), changed) }
  const earlier = board.lists.map((list) => (list === latest ? retire(list, event.at) : list))
  const isEmpty = changed.tasks.length === 0 && changed.unseenIds.length === 0
  return { ...board, revision, lists: isEmpty ? earlier : [...earlier, changed] }
}

function parentFor(board: Board, sessionId: string, byCallId: string | undefined): ListParent | undefined {
  const own = board.lists.findLast(
    (list) => list.current && list.subagent?.callId === byCallId && list.linkedAgents.includes(sessionId),
  )
  if (!own) return byCallId === undefined ? undefined : board.delegations.get(byCallId)
  const [active, ...others] = own.tasks.filter(({ status }) => status === 'in_progress')
  // With several tasks in progress we cannot tell which one the sub-agent serves.
  return active && others.length === 0 ? { listId: own.id, taskId: active.id } : { listId: own.id }
}

export function reduce(board: Board, event: TaskEvent): Board {
  switch (event.type) {
    case 'activity': {
      const others = board.workers.filter((worker) => worker !== event.worker)
      const workers = event.working ? [...others, event.worker] : others
      const lists = board.lists.map((list) => setWorking(list, isWorkedOn(list, workers), event.at))
      return { ...board, workers, lists }
    }
    case 'delegated': {
      const parent = parentFor(board, event.sessionId, event.byCallId)
      return parent ? { ...board, delegations: new Map(board.delegations).set(event.callId, parent) } : board
    }
    case 'left': {
      const isLeft = ({ current, key, scope, linkedAgents }: TaskList) =>
        current && (event.key ? key === event.key : scope === 'session' && linkedAgents.includes(event.sessionId))
      return { ...board, lists: board.lists.map((list) => (isLeft(list) ? retire(list, event.at) : list)) }
    }
    case 'entered':
      return { ...board, lists: enter(board.lists, event.sessionId) }
    case 'discarded': {
      const discard = (list: TaskList) => ({ ...retire(list), tasks: [] })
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

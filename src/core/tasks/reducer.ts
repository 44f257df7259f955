// The one reducer: every source's task events end here.
import type { ListEvent, TaskEvent } from './events'
import { beginsNewList, reduceList, setWorking } from './list-reducer'
import type { ListParent, ListRef, TaskList } from './model'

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
  return list.current && ownWorkers.some((worker) => workers.includes(worker))
}

const retire = (list: TaskList, at?: number): TaskList => ({ ...setWorking(list, false, at), current: false })

function newList(board: Board, { sessionId, ...ref }: ListRef): TaskList {
  return {
    ...ref,
    id: `${ref.key}#${board.lists.filter(({ key }) => key === ref.key).length + 1}`,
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
  const target = continued ? { ...continued, current: true } : newList(board, event.list)
  if (!target.linkedAgents.includes(event.list.sessionId)) {
    target.linkedAgents = [...target.linkedAgents, event.list.sessionId]
  }

  const revision = board.revision + 1
  const timed = setWorking(target, isWorkedOn(target, board.workers), event.at)
  const changed = { ...reduceList(timed, event), revision }
  if (continued) return { ...board, revision, lists: board.lists.with(board.lists.indexOf(continued), changed) }
  if (changed.tasks.length === 0 && changed.unseenIds.length === 0) return board
  const earlier = board.lists.map((list) => (list === latest ? retire(list, event.at) : list))
  return { ...board, revision, lists: [...earlier, changed] }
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
      const isLeft = ({ current, key, linkedAgents }: TaskList) =>
        current && linkedAgents.includes(event.sessionId) && key === (event.key ?? key)
      return { ...board, lists: board.lists.map((list) => (isLeft(list) ? retire(list, event.at) : list)) }
    }
    default:
      return changeList(board, event)
  }
}

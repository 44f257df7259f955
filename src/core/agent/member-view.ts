// A session as one of its sub-agents or teammates has it, for a tab of that member's own.
import type { ConversationEvent } from '../formats/events'
import { asText } from '../json'
import { TASKS_SOURCE, type TaskList } from '../tasks/model'
import { teammateName } from '../team/mail'

const TURN_END = { kind: 'turn-end', outcome: 'done', text: '', contextWindows: {} } as const

/**
 * The message as it belongs in the log of `memberId`, or of the main agent if there is none.
 * `hasCall` tells which calls that log holds. Undefined if it does not belong there.
 */
export function asSeenBy(
  memberId: string | undefined,
  event: ConversationEvent,
  hasCall: (id: string) => boolean,
): ConversationEvent | undefined {
  const { parentCallId } = event
  if (memberId === undefined) return teammateName(parentCallId) === undefined ? event : undefined
  if (parentCallId === memberId) return event.kind === 'rest' ? TURN_END : { ...event, parentCallId: undefined }
  if (event.kind === 'call' && event.id === memberId) {
    return { kind: 'prompt', text: asText(event.input.prompt) ?? '', isMidTurn: false }
  }
  if (event.kind === 'work-end') return event.callId === memberId ? TURN_END : event
  return parentCallId !== undefined && hasCall(parentCallId) ? event : undefined
}

const projections = new WeakMap<TaskList, Map<string, TaskList>>()

function project(list: TaskList, view: 'own' | 'hidden', revision: number): TaskList {
  const known = projections.get(list) ?? new Map<string, TaskList>()
  const changes = view === 'own' ? { subagent: undefined, parent: undefined, revision } : { tasks: [], current: false }
  const projected = known.get(view) ?? { ...list, ...changes }
  projections.set(list, known.set(view, projected))
  return projected
}

/** Each list keeps its place, since changes pair lists by position. One that is none of the member's is emptied. */
export function listsSeenBy(memberId: string, lists: TaskList[], hasCall: (id: string) => boolean): TaskList[] {
  const isTeammate = teammateName(memberId) !== undefined
  return lists.map((list) => {
    const { subagent, source, tasks, revision } = list
    // The strip shows a sub-agent's own list before its parent's, and a teammate the team's before its own.
    if (subagent?.callId === memberId) return project(list, 'own', revision + (isTeammate ? -1e9 : 1e9))
    const hasClaim = () => tasks.some(({ claim }) => claim?.subagent?.callId === memberId)
    const isShown = subagent ? hasCall(subagent.callId) : source === TASKS_SOURCE && (isTeammate || hasClaim())
    return isShown ? list : project(list, 'hidden', revision)
  })
}

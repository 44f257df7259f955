// A session as one of its sub-agents or teammates has it, for a tab of that helper's own.
import type { Message } from '../formats/events'
import { asText } from '../json'
import { TASKS_SOURCE, type TaskList } from '../tasks/model'
import { teammateName } from '../team/mail'

const TURN_END = { kind: 'turn-end', outcome: 'done', text: '', contextWindows: {} } as const

/**
 * The message as it belongs in the log of `helperId`, or of the main agent if there is none.
 * `hasCall` tells which calls that log holds. Undefined if it does not belong there.
 */
export function asSeenBy(
  helperId: string | undefined,
  message: Message,
  hasCall: (id: string) => boolean,
): Message | undefined {
  const { parentCallId } = message
  if (helperId === undefined) return teammateName(parentCallId) === undefined ? message : undefined
  if (parentCallId === helperId) return message.kind === 'rest' ? TURN_END : { ...message, parentCallId: undefined }
  if (message.kind === 'call' && message.id === helperId) {
    return { kind: 'prompt', text: asText(message.input.prompt) ?? '', isMidTurn: false }
  }
  if (message.kind === 'work-end') return message.callId === helperId ? TURN_END : message
  return parentCallId !== undefined && hasCall(parentCallId) ? message : undefined
}

const projections = new WeakMap<TaskList, Map<string, TaskList>>()

function project(list: TaskList, view: 'own' | 'hidden', revision: number): TaskList {
  const known = projections.get(list) ?? new Map<string, TaskList>()
  const changes = view === 'own' ? { subagent: undefined, parent: undefined, revision } : { tasks: [], current: false }
  const projected = known.get(view) ?? { ...list, ...changes }
  projections.set(list, known.set(view, projected))
  return projected
}

/** Each list keeps its place, since changes pair lists by position. One that is none of the helper's is emptied. */
export function listsSeenBy(helperId: string, lists: TaskList[], hasCall: (id: string) => boolean): TaskList[] {
  const isTeammate = teammateName(helperId) !== undefined
  return lists.map((list) => {
    const { subagent, source, tasks, revision } = list
    // The strip shows a sub-agent's own list before its parent's, and a teammate the team's before its own.
    if (subagent?.callId === helperId) return project(list, 'own', revision + (isTeammate ? -1e9 : 1e9))
    const hasClaim = () => tasks.some(({ claim }) => claim?.subagent?.callId === helperId)
    const isShown = subagent ? hasCall(subagent.callId) : source === TASKS_SOURCE && (isTeammate || hasClaim())
    return isShown ? list : project(list, 'hidden', revision)
  })
}

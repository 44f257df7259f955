// A session as one of its sub-agents or teammates has it, for a tab of that member's own.
import type { ConversationEvent } from '../formats/events'
import { asText } from '../json'
import { memoised } from '../memoised'
import { TASKS_SOURCE, type TaskList } from '../tasks/model'
import { teammateName } from '../team/mail'

const TURN_END = { kind: 'turn-end', outcome: 'done', text: '', contextWindows: {} } as const

/**
 * The event as it belongs in the log of `memberId`, or of the main agent if there is none.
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

/** Makes a member's own list a main list. `lead` shifts its revision, as the strip shows the list with the highest one. */
const promoted = (lead: number) =>
  memoised((list: TaskList): TaskList => ({
    ...list,
    subagent: undefined,
    parent: undefined,
    revision: list.revision + lead,
  }))

// A sub-agent's own list comes before its parent's, and a teammate's after the team's.
const asSubagents = promoted(1e9)
const asTeammates = promoted(-1e9)

export function listsSeenBy(memberId: string, lists: TaskList[], hasCall: (id: string) => boolean): TaskList[] {
  const isTeammate = teammateName(memberId) !== undefined
  return lists.flatMap((list) => {
    const { subagent, source, tasks } = list
    if (subagent?.callId === memberId) return (isTeammate ? asTeammates : asSubagents)(list)
    const hasClaim = () => tasks.some(({ claim }) => claim?.subagent?.callId === memberId)
    const isShown = subagent ? hasCall(subagent.callId) : source === TASKS_SOURCE && (isTeammate || hasClaim())
    return isShown ? list : []
  })
}

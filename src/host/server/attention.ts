import { labelOf, requestsOf } from '../../core/agent/info'
import type { Attention } from '../../core/protocol/messages'
import type { AgentState } from '../../core/protocol/state'
import { summaryOf } from '../../core/requests/requests'
import { isolated } from '../../core/invisibles'
import { isFinished, mainList, progressOf } from '../../core/tasks/progress'
import { clip, oneLine, plural } from '../../core/text'

const MAX_BODY = 200
const HEADLINES = { needsYou: 'needs you', failed: 'failed', finished: 'finished its list' }

function news(before: AgentState, { info, lists }: AgentState): [kind: Attention['kind'], body: string] | undefined {
  const request = requestsOf(info).find(({ id }) => !requestsOf(before.info).some((old) => old.id === id))
  if (request) return ['needsYou', summaryOf(request)]
  const waitingFor = info.session?.waitingFor
  if (waitingFor && !before.info.session?.waitingFor) return ['needsYou', `It is waiting: ${waitingFor}.`]
  if (info.problem && !before.info.problem) return ['failed', info.problem.cause]

  const list = lists === before.lists ? undefined : mainList(lists)
  const earlier = before.lists.find(({ id }) => id === list?.id)
  // A shared list may have been finished long before this agent joined it.
  const wasFinished = earlier ? isFinished(earlier.tasks) : list?.tasks.every(({ untimed }) => untimed)
  if (!list || wasFinished || !isFinished(list.tasks)) return undefined
  return ['finished', `${plural(progressOf(list.tasks).total, 'task')} complete.`]
}

export function attentionBetween(before: AgentState, after: AgentState): Attention | undefined {
  // What a transcript tells of the past is no news.
  if (before.info.isLoading || after.info.isLoading) return undefined
  // A member's tab stays quiet, since its session's own tab reports the same news.
  if (after.info.session?.memberId) return undefined
  const [kind, body = ''] = news(before, after) ?? []
  if (!kind) return undefined
  const { id, isDemo } = after.info
  const title = `${isDemo ? 'Demo: ' : ''}${isolated(oneLine(labelOf(after.info)))} ${HEADLINES[kind]}`
  return { kind, agentId: id, title, body: clip(oneLine(body), MAX_BODY) }
}

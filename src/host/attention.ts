import type { AgentState } from '../core/api'
import { summaryOf } from '../core/conversation/requests'
import { isFinished, mainList, progressOf } from '../core/tasks/progress'
import { clip, oneLine, plural } from '../core/text'

/** Something that a person who is looking elsewhere should hear of. */
export interface Attention {
  agentId: string
  title: string
  body: string
}

const MAX_BODY = 200

function news(before: AgentState, { info, lists }: AgentState): [headline: string, body: string] | undefined {
  const request = info.requests.find(({ id }) => !before.info.requests.some((old) => old.id === id))
  if (request) return ['needs you', summaryOf(request)]
  if (info.status === 'failed' && before.info.status !== 'failed') return ['failed', info.problem?.cause ?? '']

  const list = lists === before.lists ? undefined : mainList(lists)
  const wasFinished = isFinished(before.lists.find(({ id }) => id === list?.id)?.tasks ?? [])
  if (!list || wasFinished || !isFinished(list.tasks)) return undefined
  return ['finished its list', `${plural(progressOf(list.tasks).total, 'task')} complete.`]
}

export function attentionBetween(before: AgentState, after: AgentState): Attention | undefined {
  const [headline, body = ''] = news(before, after) ?? []
  if (!headline) return undefined
  const { id, name, isDemo } = after.info
  const title = `${isDemo ? 'Demo: ' : ''}${oneLine(name)} ${headline}`
  return { agentId: id, title, body: clip(oneLine(body), MAX_BODY) }
}

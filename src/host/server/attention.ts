import { labelOf, requestsOf } from '../../core/agent/info'
import type { Attention } from '../../core/protocol/messages'
import type { AgentState } from '../../core/protocol/state'
import { summaryOf } from '../../core/requests/requests'
import { ASKING, TAKEN_OVER } from '../../core/runs/describe'
import type { RunInfo, RunTaskInfo } from '../../core/runs/info'
import { isolated } from '../../core/invisibles'
import { isFinished, mainList, progressOf } from '../../core/tasks/progress'
import { clip, oneLine, plural } from '../../core/text'

const MAX_BODY = 200
const HEADLINES = { needsYou: 'needs you', failed: 'failed', finished: 'finished its list' }

type News = [kind: Attention['kind'], body: string]

/** A worker's request is its own news, and the user knows of a task that they have taken over. */
function newsOfRun(before: RunInfo | undefined, run: RunInfo | undefined): News | undefined {
  if (!run || before === run || before?.id !== run.id) return undefined
  if (run.state === 'finished' && before.state !== 'finished')
    return ['finished', `${plural(run.counts.merged, 'task')} merged into ${run.options.branch}.`]
  if (run.why && run.why !== before.why) return ['needsYou', run.why]
  const isNews = ([id, { why, detail }]: [string, RunTaskInfo]) =>
    why && why !== before.tasks[id]?.why && detail !== ASKING && detail !== TAKEN_OVER
  const [id, task] = Object.entries(run.tasks).find(isNews) ?? []
  if (task) return ['needsYou', `Task ${id}: ${task.why}`]
  const isStuck = run.needs !== undefined && run.counts['needs-you'] === 0
  return isStuck && run.needs !== before.needs ? ['needsYou', run.needs ?? ''] : undefined
}

function news(before: AgentState, { info, lists }: AgentState): News | undefined {
  const request = requestsOf(info).find(({ id }) => !requestsOf(before.info).some((old) => old.id === id))
  if (request) return ['needsYou', summaryOf(request)]
  const waitingFor = info.session?.waitingFor
  if (waitingFor && !before.info.session?.waitingFor) return ['needsYou', `It is waiting: ${waitingFor}.`]
  // Its run decides whether a worker's failure, or the end of its list, concerns the user.
  if (info.worker) return undefined
  if (info.problem && !before.info.problem) return ['failed', info.problem.cause]

  const ofRun = newsOfRun(before.info.run, info.run)
  if (ofRun) return ofRun

  const list = lists === before.lists ? undefined : mainList(lists)
  const earlier = before.lists.find(({ id }) => id === list?.id)
  // A shared list may have been finished long before this agent joined it.
  const wasFinished = earlier ? isFinished(earlier.tasks) : list?.tasks.every(({ untimed }) => untimed)
  const isRun = list?.id === info.run?.listId && info.run?.state !== 'ended'
  if (!list || isRun || wasFinished || !isFinished(list.tasks)) return undefined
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

// What has happened in an agent since the user last saw it, and who is to be seen to next.
import type { Entry } from '../log/entries'
import { memoised } from '../memoised'
import type { Task, TaskList } from '../tasks/model'
import { clip, oneLine } from '../text'
import type { AgentFold } from './fold'
import type { AgentInfo, News } from './info'
import { needsUser, tabStatusOf } from './run-status'

/** To open a log further back than this would bring too much of it over a slow link. */
const MAX_NEW_ENTRIES = 1_000
const MAX_WORDS = 120

function firstNewId(entries: readonly Entry[], seenAt: number): number | undefined {
  // An agent that has worked unseen for long is asked this at each of its changes, so that case needs no search.
  const { at: earliestAt = 0, parentCallId: earliestCall } = entries.at(-MAX_NEW_ENTRIES - 1) ?? {}
  if (earliestAt > seenAt && earliestCall === undefined) return undefined
  let first: number | undefined
  for (let id = entries.length - 1; id >= 0; id--) {
    const { kind, at, parentCallId } = entries[id] as Entry
    if (entries.length - id > MAX_NEW_ENTRIES) return undefined
    if (at === undefined || parentCallId !== undefined) continue
    if (at <= seenAt) break
    // The user has no need to be shown their own message.
    if (kind !== 'prompt') first = id
  }
  return first
}

/** A reply ends on what it wants of its reader. */
function lastWordsOf(reply: string): string {
  const lines = reply.slice(-10 * MAX_WORDS).split('\n')
  const last = lines.findLast((line) => /\p{L}/u.test(line)) ?? ''
  const end = last.length > MAX_WORDS ? (last.split(/(?<=[.?!])\s+(?=\S)/).at(-1) ?? '') : last
  return clip(oneLine(end.replace(/^\s*([#>*-]+|\d+\.)\s|\*\*|`/g, '')), MAX_WORDS)
}

/** When the agent finished its turn, if it did and was not cut short. */
function finishedAt({ turnEnd, latest }: AgentFold['log'], status: AgentInfo['status']): number | undefined {
  if (turnEnd) return turnEnd.outcome === 'done' ? (turnEnd.at ?? latest?.at) : undefined
  // Older transcripts do not mark the end of a turn, so there only a process at rest tells of it.
  return status === 'idle' && latest?.kind === 'text' ? latest.at : undefined
}

const lastWorkOn = memoised((tasks: Task[]) =>
  tasks.reduce((last, { spans = [] }) => Math.max(last, spans.at(-1)?.to ?? 0), 0),
)

/** A run's end is news as a reply is, although its lead says nothing. */
function runFinishedAt(lists: TaskList[], run: AgentInfo['run']): number {
  const list = run?.state === 'finished' ? lists.find(({ id }) => id === run.listId) : undefined
  return list ? lastWorkOn(list.tasks) : 0
}

export function newsOf(
  fold: AgentFold,
  { status, session, run }: Pick<AgentInfo, 'status' | 'session' | 'run'>,
  seenAt: number,
): News {
  const { log, requests, askedAt } = fold
  const { latest } = log
  const common = { seenAt, firstNewId: firstNewId(log.entries, seenAt) }
  const isUnseen = (at = 0) => at > seenAt
  if (status === 'working' && !session?.isBetweenTurns) return { ...common, since: log.promptedAt }
  if (status === 'needs-you') return { ...common, since: requests.length > 0 ? askedAt : latest?.at }
  if (status === 'failed') return { ...common, since: latest?.at, unseen: isUnseen(latest?.at) ? 'failure' : undefined }
  const at = finishedAt(log, status)
  const runEnd = runFinishedAt(fold.lists, run)
  if (runEnd > (at ?? 0)) return { ...common, since: runEnd, unseen: isUnseen(runEnd) ? 'reply' : undefined }
  const hasWords = at !== undefined && (latest?.kind === 'text' || latest?.kind === 'output')
  return {
    ...common,
    since: at ?? latest?.at,
    unseen: isUnseen(at) ? 'reply' : undefined,
    lastWords: hasWords ? lastWordsOf(latest.text) : undefined,
  }
}

/** A worker's turns end all the time, and its run says when that matters. */
const unseenOf = ({ news, worker }: AgentInfo) => (worker ? undefined : news?.unseen)

export const hasReplied = (agent: AgentInfo) => unseenOf(agent) === 'reply'

/** An agent that has asked before its log began has waited since it was last seen, or opened. */
const waitingSince = ({ news }: AgentInfo) => news?.since ?? news?.seenAt ?? 0

/**
 * Where Ctrl+J leads from `current`: to those that need you, then to failures and replies that have not been seen, and last
 * to failures that have. Among each, the one that has waited longest comes first.
 */
export function nextInNeed(agents: AgentInfo[], current: AgentInfo): AgentInfo | undefined {
  const those = (passes: (agent: AgentInfo) => boolean) =>
    agents.filter(passes).sort((a, b) => waitingSince(a) - waitingSince(b))
  const lookUp = (agentId: string) => agents.find(({ id }) => id === agentId)
  const asking = those((agent) => needsUser(agent, lookUp))
  const unseen = those((agent) => unseenOf(agent) !== undefined && agent.id !== current.id)
  const failed = those((agent) => tabStatusOf(agent, lookUp) === 'failed' && !unseen.includes(agent))
  const after = (some: AgentInfo[]) => some.slice(some.findIndex(({ id }) => id === current.id) + 1)
  return [...after(asking), ...unseen, ...after(failed), ...asking, ...failed][0]
}

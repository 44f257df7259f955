// What has happened in an agent since the user last saw it, and who is to be seen to next.
import type { Entry } from '../log/entries'
import type { Log } from '../log/log'
import { clip, oneLine } from '../text'
import type { AgentInfo, News } from './info'

/** To open a log further back than this would bring too much of it over a slow link. */
const MAX_NEW_ENTRIES = 1_000
const MAX_WORDS = 120

function firstNewId(entries: readonly Entry[], seenAt: number): number | undefined {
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

export function newsOf(log: Log, { status, session }: Pick<AgentInfo, 'status' | 'session'>, seenAt: number): News {
  const { latest } = log
  const isInTurn = status === 'working' && !session?.isBetweenTurns
  const hasFinished = !isInTurn && status !== 'needs-you'
  const reply = hasFinished && status !== 'failed' && (latest?.kind === 'text' || latest?.kind === 'output')
  const isUnseen = hasFinished && (latest?.at ?? 0) > seenAt
  return {
    seenAt,
    since: isInTurn ? log.promptedAt : latest?.at,
    firstNewId: firstNewId(log.entries, seenAt),
    unseen: isUnseen ? (status === 'failed' ? 'failure' : reply ? 'reply' : undefined) : undefined,
    lastWords: reply ? lastWordsOf(latest.text) : undefined,
  }
}

export const hasReplied = ({ news }: AgentInfo) => news?.unseen === 'reply'

/** An agent that has asked before its log began has waited since it was last seen, or opened. */
const waitingSince = ({ news }: AgentInfo) => news?.since ?? news?.seenAt ?? 0

/**
 * Where Ctrl+J leads from `current`: to those that need you, then to failures and replies that have not been seen, and last
 * to failures that have. Among each, the one that has waited longest comes first.
 */
export function nextInNeed(agents: AgentInfo[], current: AgentInfo): AgentInfo | undefined {
  const those = (passes: (agent: AgentInfo) => boolean) =>
    agents.filter(passes).sort((a, b) => waitingSince(a) - waitingSince(b))
  const asking = those(({ status }) => status === 'needs-you')
  const unseen = those(({ id, news }) => news?.unseen !== undefined && id !== current.id)
  const failed = those((agent) => agent.status === 'failed' && !unseen.includes(agent))
  const after = (some: AgentInfo[]) => some.slice(some.findIndex(({ id }) => id === current.id) + 1)
  return [...after(asking), ...unseen, ...after(failed), ...asking, ...failed][0]
}

// What the second line of a tab says: what the agent is at, and for how long.
import { troubleOf } from '../../core/agent/status'
import { viewpointOf } from '../../core/agent/viewpoint'
import { memoised } from '../../core/memoised'
import type { AgentState } from '../../core/protocol/state'
import { tasksInHand } from '../../core/tasks/headline'
import { activityOf, titleOf } from '../../core/tasks/model'
import { mainList } from '../../core/tasks/progress'
import { timeSpent } from '../../core/tasks/timing'
import { clip, formatDuration, oneLine } from '../../core/text'

const MAX_WORDS = 200
const MINUTE_MS = 60_000
const UNITS = [
  ['d', 24 * 60 * MINUTE_MS],
  ['h', 60 * MINUTE_MS],
  ['min', MINUTE_MS],
] as const

export const isAtWork = ({ info }: AgentState) => info.status === 'working' && !info.session?.isBetweenTurns

const ownTaskOf = memoised(({ info, lists }: AgentState) => {
  const list = mainList(lists)
  return list && tasksInHand(list, viewpointOf(info)).find(({ whose }) => whose === undefined)?.standing
})

/** Empty where its state is all that there is to say, or that is not known just now. */
export const wordsOf = memoised((agent: AgentState) => {
  const { news, lastHeardAt } = agent.info
  const own = ownTaskOf(agent)
  const stalled = own?.state === 'stalled' ? `Stalled: ${titleOf(own.task)}` : undefined
  const atWork = own && !stalled ? activityOf(own.task) : undefined
  const atRest = news?.unseen ? (news.lastWords ?? stalled) : (stalled ?? news?.lastWords)
  const words = troubleOf(agent.info) ?? (isAtWork(agent) ? atWork : atRest) ?? ''
  return lastHeardAt === undefined ? oneLine(clip(words, MAX_WORDS)) : ''
})

function roughly(milliseconds: number): string {
  const [unit, length] = UNITS.find(([, some]) => milliseconds >= some) ?? []
  return length ? `${Math.floor(milliseconds / length)} ${unit}` : 'now'
}

/** That of its task or else of its turn, while it works. Otherwise how long it has waited. */
export function timeOf(agent: AgentState, now: number): string {
  const since = agent.info.news?.since
  const elapsed = since === undefined ? undefined : now - since
  if (!isAtWork(agent)) return elapsed === undefined ? '' : roughly(elapsed)
  const own = ownTaskOf(agent)
  const spent = (own?.state === 'active' ? timeSpent(own.task, now) : undefined) ?? elapsed
  return spent === undefined ? '' : formatDuration(spent)
}

// What the second line of a tab says: what the agent is at, and for how long.
import { ownNeedOf, taskOfWorker, type Lookup } from '../../core/agent/run-status'
import { troubleOf } from '../../core/agent/status'
import { viewpointOf } from '../../core/agent/viewpoint'
import { memoised } from '../../core/memoised'
import type { AgentState } from '../../core/protocol/state'
import { tasksInHand } from '../../core/tasks/headline'
import { activityOf, titleOf } from '../../core/tasks/model'
import { mainList } from '../../core/tasks/progress'
import { timeSpent } from '../../core/tasks/timing'
import { capitalised, clip, formatDuration, oneLine } from '../../core/text'
import { runLine } from '../runs/summary'
import { openRunOf, runTaskText } from '../runs/task-state'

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

const ownWordsOf = memoised((agent: AgentState) => {
  const { news } = agent.info
  const own = ownTaskOf(agent)
  const stalled = own?.state === 'stalled' ? `Stalled: ${titleOf(own.task)}` : undefined
  const atWork = own && !stalled ? activityOf(own.task) : undefined
  const atRest = news?.unseen ? (news.lastWords ?? stalled) : (stalled ?? news?.lastWords)
  return isAtWork(agent) ? atWork : atRest
})

/** What a run has to say of its lead, or of a worker that is between turns. */
function runWordsOf(agent: AgentState, lookUp: Lookup): string | undefined {
  const run = openRunOf(agent.info)
  const { unseen, lastWords } = agent.info.news ?? {}
  if (run) return ownNeedOf(run) ?? (unseen && lastWords) ?? runLine(run)
  const task = isAtWork(agent) ? undefined : taskOfWorker(agent.info, lookUp)
  return task && (task.why ?? capitalised(runTaskText(task)))
}

/** Empty where its state is all that there is to say, or that is not known just now. */
export function lineOf(agent: AgentState, lookUp: Lookup): string {
  if (agent.info.lastHeardAt !== undefined) return ''
  return oneLine(clip(troubleOf(agent.info) ?? runWordsOf(agent, lookUp) ?? ownWordsOf(agent) ?? '', MAX_WORDS))
}

function roughly(milliseconds: number): string {
  const [unit, length] = UNITS.find(([, some]) => milliseconds >= some) ?? []
  return length ? `${Math.floor(milliseconds / length)} ${unit}` : 'now'
}

/** That of its task or else of its turn, while it works. Otherwise how long it has waited. */
export function timeOf(agent: AgentState, now: number): string {
  // A lead whose run goes on is not waiting.
  if (agent.info.run?.isAtWork && !isAtWork(agent)) return ''
  const since = agent.info.news?.since
  const elapsed = since === undefined ? undefined : now - since
  if (!isAtWork(agent)) return elapsed === undefined ? '' : roughly(elapsed)
  const own = ownTaskOf(agent)
  const spent = (own?.state === 'active' ? timeSpent(own.task, now) : undefined) ?? elapsed
  return spent === undefined ? '' : formatDuration(spent)
}

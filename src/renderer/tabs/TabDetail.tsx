// The second line of a tab in the sidebar: what the agent is at, where, and for how long.
import { GitBranch } from 'lucide-react'
import { useSyncExternalStore } from 'react'
import type { AgentInfo } from '../../core/agent/info'
import { troubleOf } from '../../core/agent/status'
import { viewpointOf } from '../../core/agent/viewpoint'
import { tasksInHand } from '../../core/tasks/headline'
import { activityOf, titleOf, type TaskList } from '../../core/tasks/model'
import { capitalised, clip, formatDuration, oneLine } from '../../core/text'
import { Spoken } from '../common/Spoken'
import { nowFor, TaskTime, useNow } from '../tasks/TaskTime'

const MAX_WORDS = 200
const MINUTE_MS = 60_000
const UNITS = [
  ['d', 24 * 60 * MINUTE_MS],
  ['h', 60 * MINUTE_MS],
  ['min', MINUTE_MS],
] as const

function everyFewSeconds(listener: () => void): () => void {
  const timer = setInterval(listener, MINUTE_MS / 4)
  return () => clearInterval(timer)
}

function roughly(milliseconds: number): string {
  const [unit, length] = UNITS.find(([, some]) => milliseconds >= some) ?? []
  return length ? `${Math.floor(milliseconds / length)} ${unit}` : 'now'
}

function Waited({ agentId, since }: { agentId: string; since: number }) {
  return <time aria-hidden>{useSyncExternalStore(everyFewSeconds, () => roughly(nowFor(agentId) - since))}</time>
}

function TurnTime({ since }: { since: number }) {
  return <time aria-hidden>{formatDuration(useNow(true) - since)}</time>
}

export function Branch({ name }: { name: string }) {
  return (
    <span className="tab-branch" title={`Branch ${name}`}>
      <GitBranch size={11} role="img" aria-label="on branch" />
      <span className="truncate">{name}</span>
    </span>
  )
}

interface Props {
  info: AgentInfo
  list: TaskList | undefined
  /** Its state, in a word. */
  status: string
  hidesBranch?: boolean
}

export function TabDetail({ info, list, status, hidesBranch }: Props) {
  const { id, news, session, lastHeardAt } = info
  const inHand = list && tasksInHand(list, viewpointOf(info)).find(({ whose }) => whose === undefined)?.standing
  const isAtWork = info.status === 'working' && !session?.isBetweenTurns
  const task = inHand?.state === 'stalled' ? undefined : inHand?.task
  const stalled = inHand && !task ? `Stalled: ${titleOf(inHand.task)}` : undefined
  const atRest = news?.unseen ? (news.lastWords ?? stalled) : (stalled ?? news?.lastWords)
  const doing = troubleOf(info) ?? (isAtWork ? task && activityOf(task) : atRest)
  const words = oneLine(clip((lastHeardAt === undefined && doing) || capitalised(status), MAX_WORDS))
  const since = news?.since
  return (
    <span className="tab-detail">
      <span className="tab-doing truncate" title={words} aria-hidden={words === capitalised(status) || undefined}>
        {words}
      </span>{' '}
      {session?.branch &&
        (hidesBranch ? <Spoken text={`on branch ${session.branch}`} /> : <Branch name={session.branch} />)}
      {isAtWork && task && !task.untimed ? (
        <TaskTime tasks={[task]} isSilent />
      ) : (
        since !== undefined && (isAtWork ? <TurnTime since={since} /> : <Waited agentId={id} since={since} />)
      )}
    </span>
  )
}

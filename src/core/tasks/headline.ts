// Which task stands for an agent: in its strip, in the switcher, in a status line, and as the overlay opens.
import { LEAD, teammateName } from '../team/mail'
import { ownerOf, UNKNOWN_OWNER } from './attribution'
import { isClosed, TASKS_SOURCE, type Task, type TaskList } from './model'
import { standingsOf, type Standing } from './standing'

/** Who is looking at a list. With none of this, it is the main agent of the list's sessions. */
export interface Viewpoint {
  /** The sub-agent or teammate that looks, if the main agent does not. */
  memberId?: string
  /** What it goes by as an owner. */
  names?: string[]
  /** The other agents that are known to be on the list. */
  others?: string[]
  /** What the session's main agent is called, where it is one of several. */
  mainName?: string
}

export interface Headline {
  standing: Standing
  /** Set unless the task is plainly the agent's own: its owner, or that we cannot tell. */
  whose?: string
}

/** `begun`: the agent began it, under a name that is not known to be anyone's. */
type Tie = 'own' | 'begun' | 'none'

function tieOf({ owner, claim }: Task, list: TaskList, { memberId, names = [], others = [] }: Viewpoint): Tie {
  const { source, scope, linkedAgents } = list
  // A folder that is read on its own has no agent, so no task on it is another's.
  const isAlone = !memberId && (scope === 'session' || linkedAgents.length === 0)
  if (source !== TASKS_SOURCE || isAlone || (owner && names.includes(owner))) return 'own'
  if (owner && others.includes(owner)) return 'none'
  if (!claim) return !owner && scope === 'team' && names.includes(LEAD) ? 'own' : 'none'
  const claimer = claim.subagent?.callId
  const hasBegun = memberId
    ? claimer === memberId
    : linkedAgents.includes(claim.sessionId) && teammateName(claimer) === undefined
  return !hasBegun ? 'none' : owner ? 'begun' : 'own'
}

function whoseIs(task: Task, list: TaskList, { mainName }: Viewpoint): string | undefined {
  const self = task.claim && list.linkedAgents.includes(task.claim.sessionId) ? mainName : undefined
  return ownerOf(task, list, self) ?? (task.status === 'in_progress' ? UNKNOWN_OWNER : undefined)
}

function ranked(standings: Standing[], list: TaskList, viewpoint: Viewpoint): Headline[] {
  const rankOf = (tie: Tie, { state }: Standing) =>
    (tie === 'none' ? 4 : 0) + (state === 'stalled' ? 2 : 0) + (tie === 'begun' ? 1 : 0)
  return standings
    .map((standing) => {
      const tie = tieOf(standing.task, list, viewpoint)
      const whose = tie === 'own' ? undefined : whoseIs(standing.task, list, viewpoint)
      return { standing, whose, rank: rankOf(tie, standing) }
    })
    .sort((a, b) => a.rank - b.rank)
}

const openLeaves = (list: TaskList) => standingsOf(list).filter(({ task, rollUp }) => !rollUp && !isClosed(task))

/** The tasks in progress: the agent's own before those of others and, among each, live work before stalled work. */
export function tasksInHand(list: TaskList, viewpoint: Viewpoint = {}): Headline[] {
  const begun = openLeaves(list).filter(({ task }) => task.status === 'in_progress')
  return ranked(begun, list, viewpoint)
}

/** The task in hand or, with none, the next: the agent's own, or else one that is nobody's, or else another's. */
export function headlineOf(list: TaskList, viewpoint: Viewpoint = {}): Headline | undefined {
  const [inHand] = tasksInHand(list, viewpoint)
  if (inHand) return inHand
  const open = ranked(openLeaves(list), list, viewpoint)
  return open.find(({ whose }) => whose === undefined) ?? open[0]
}

// Who worked on a task, where that began, and what it cost.
import { defined, sameJson } from '../json'
import { LEAD, teammateId, teammateName } from '../team/mail'
import type { ListEvent } from './events'
import { MAIN_AGENTS, type Claim, type Task, type TaskList } from './model'
import { withClock } from './timing'

const MAX_FILES = 100

export const UNKNOWN_OWNER = 'Owner unknown'

/**
 * The owner that the source names, or else whoever set the task in progress.
 * `self` is what the list's own agent goes by, where it is one of several.
 */
export function ownerOf({ owner, status, claim }: Task, list: TaskList, self?: string): string | undefined {
  if (owner ?? list.subagent) return owner ?? list.subagent?.description
  if (!claim || status === 'pending') return undefined
  return claim.subagent?.description ?? claim.agentName ?? self
}

/** What an `Attendance` may call the agent that made a claim. A sub-agent works for its session's main agent. */
function namesOfClaimer({ sessionId, subagent }: Claim, { linkedAgents }: TaskList): string[] {
  if (subagent && teammateName(subagent.callId) !== undefined) return [subagent.callId, sessionId]
  return linkedAgents.includes(sessionId) ? [LEAD, sessionId] : [sessionId]
}

/** Whether anything that could be working on the task is running. Where its owner is known, only that one could. */
export function isAttended({ owner, claim }: Task, list: TaskList): boolean {
  const { working, attendance } = list
  if (!working || !attendance) return working
  const names = [...(owner ? [teammateId(owner), owner] : []), ...(claim ? namesOfClaimer(claim, list) : [])]
  const [known] = names.flatMap((name) => attendance.filter(([who]) => who === name))
  if (known) return known[1]
  // Claude Code makes a teammate the owner of what it begins, so any other task is a main agent's.
  const mainAgents = attendance.filter(([who]) => who === MAIN_AGENTS)
  return mainAgents.length === 0 || mainAgents.some(([, isAtWork]) => isAtWork)
}

function isClaimedBy(event: ListEvent, task: Task, before: Task | undefined, list: TaskList): boolean {
  if (event.type === 'written') return task.status === 'in_progress' && before?.status !== 'in_progress'
  if ((event.type !== 'updated' && event.type !== 'began') || event.id !== task.id) return false
  // Repeating the status takes a task over only if the agent that began it has stopped, whoever owns it by now.
  if (event.claim !== 'repeated') return event.claim === 'made'
  return list.working && !isAttended(task.claim ? { ...task, owner: undefined } : task, list)
}

/** Whether the event is the first sign of work on a task that nobody claimed, such as one completed straight away. */
function firstShowsIn({ type }: ListEvent, task: Task, before: Task | undefined): boolean {
  // A listing shows that a task has begun, but not where.
  if (task.beganAtCall || type === 'listed' || type === 'fetched') return false
  if (type === 'began') return true
  return before !== undefined && task.status !== before.status && ['in_progress', 'completed'].includes(task.status)
}

const isNewer = (claim: Claim | undefined, other: Claim | undefined) => (claim?.at ?? 0) > (other?.at ?? 0)

const isSameAgent = (a: Claim | undefined, b: Claim) =>
  a?.sessionId === b.sessionId && a.subagent?.callId === b.subagent?.callId

/** Notes the call that began a task: the one in which its latest owner first took it up. */
export function withBeginning(task: Task, before: Task | undefined, event: ListEvent, list: TaskList): Task {
  const { callId, by: subagent, at } = event
  if (!callId) return task
  const claim = defined({ sessionId: event.list.sessionId, at, subagent })
  if (!isClaimedBy(event, task, before, list)) {
    // A claim with no time yields to that of any agent that did set the task in progress.
    const lesser = defined({ ...claim, at: undefined })
    return firstShowsIn(event, task, before) ? { ...task, beganAtCall: callId, claim: lesser } : task
  }
  // A fork's transcript repeats the call under its own session.
  if (isNewer(task.claim, claim) || (callId === task.beganAtCall && task.claim?.at === at)) return task
  if (isSameAgent(task.claim, claim)) return { ...task, claim: { ...task.claim, ...claim } }
  return { ...task, beganAtCall: callId, claim }
}

export function withFormerOwner(task: Task, before: Task | undefined): Task {
  const formerOwner = task.owner === undefined ? (before?.owner ?? task.formerOwner) : undefined
  return formerOwner === task.formerOwner ? task : defined({ ...task, formerOwner })
}

export function withEffort(task: Task, { tokens = 0, file }: { tokens?: number; file?: string }): Task {
  const { tokens: sofar = 0, files = [] } = task.effort ?? {}
  const isNews = file !== undefined && !files.includes(file) && files.length < MAX_FILES
  return { ...task, effort: { tokens: sofar + tokens, files: isNews ? [...files, file] : files } }
}

function withWorkOf(task: Task, other: Task | undefined): Task {
  if (!other?.claim || isNewer(task.claim, other.claim)) return task
  // With no times to compare, a claim that we hold stands.
  if (task.claim && !isNewer(other.claim, task.claim) && !isSameAgent(task.claim, other.claim)) return task
  const { claim, beganAtCall, effort, workedMs, spans } = other
  const isTimeKnown = task.untimed && !other.untimed && other.status === task.status && task.status !== 'in_progress'
  const learnt = defined({
    ...task,
    claim,
    beganAtCall,
    effort,
    ...(isTimeKnown && { workedMs, spans, untimed: undefined }),
  })
  return sameJson(learnt, task) ? task : learnt
}

/** On a shared list, each agent sees only its own calls. The latest claim of any of them holds for all. */
export function withOthersWork(list: TaskList, others: Task[], at: number): Task[] {
  const latest = new Map<string, Task>()
  for (const other of others) {
    if (!latest.has(other.id) || isNewer(other.claim, latest.get(other.id)?.claim)) latest.set(other.id, other)
  }
  return list.tasks.map((task) => {
    const learnt = withWorkOf(task, latest.get(task.id))
    // The agent that turns out to have the task may have stopped already.
    return learnt === task ? task : withClock(learnt, isAttended(learnt, list), at)
  })
}

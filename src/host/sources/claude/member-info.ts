// How a session's teammates and sub-agents stand.
import type { AgentInfo, CrewInfo, RunningSubagent } from '../../../core/protocol/requests'
import { defined } from '../../../core/json'
import { mainList } from '../../../core/tasks/progress'
import { MAIN } from '../../../core/agent/members'
import { LEAD, teammateId, teammateName } from '../../../core/team/mail'
import type { Member, MemberState, Team } from '../../../core/team/team'
import type { TrackedSession } from '../../sessions/session'

/** Claude Code says that it waits, but not for whom. Only a call with no result can be the cause. */
function askingCall({ running, isWaitRecorded, conversation: { crew }, tasks }: TrackedSession) {
  if (running?.waitingFor !== 'permission prompt' || !isWaitRecorded) return undefined
  // One whose transcript we have not found could be asking unseen.
  const atWork = [...tasks.activity.busyTeammates.map(teammateId), ...tasks.activity.subagents.keys()]
  return atWork.every((id) => crew.workers.get(id)?.hasSpoken) ? crew.onlyOpenCall : undefined
}

/** The member of the team that a worker is, or works for. */
function memberBehind(workerId: string, { conversation: { crew } }: TrackedSession): string | undefined {
  const seen = new Set<string>()
  for (let id = workerId; !seen.has(id); id = crew.workers.get(id)?.byId ?? MAIN) {
    if (id === MAIN || teammateName(id) !== undefined) return crew.nameOf(id)
    seen.add(id)
  }
  return undefined
}

function stateOf({ name, hasLeft }: Member, session: TrackedSession, isRunning: boolean): MemberState {
  const { presence, team, tasks, conversation } = session
  if (hasLeft) return 'left'
  if (!team.isCurrent || (!isRunning && presence === 'stopped')) return 'ended'
  const asking = askingCall(session)
  if (asking && memberBehind(asking.workerId, session) === name) return 'needs-you'
  const { teammates, subagents } = tasks.activity
  if (name === (tasks.member ?? LEAD)) {
    if (conversation.requests.length > 0) return 'needs-you'
    const hasSubagent = [...subagents.keys()].some((id) => memberBehind(id, session) === name)
    return conversation.crew.isMainInTurn || hasSubagent ? 'working' : 'idle'
  }
  if (teammates.get(name)) return 'working'
  if (presence === 'idle') return 'idle'
  return teammates.has(name) && !teammates.get('') ? 'idle' : 'unknown'
}

function teamOf(session: TrackedSession, isRunning: boolean): Team | null {
  const { roster, isCurrent } = session.team
  const list = mainList(session.tasks.lists)
  // A team that has only its lead looks like a plain agent.
  if (!roster || roster.members.length < 2 || (!isCurrent && list && list.teamName !== roster.name)) return null
  const { crew } = session.conversation
  const members = roster.members.map(({ isActive: _, ...member }) => {
    const isLead = member.name === LEAD
    const action = crew.workers.get(isLead ? MAIN : teammateId(member.name))?.action
    const model = member.model ?? (isLead ? crew.mainModel : undefined)
    return defined({ ...member, model, state: stateOf(member, session, isRunning), action })
  })
  return { name: roster.name, members }
}

function subagentsOf({ tasks, conversation: { crew, log } }: TrackedSession, helperId: string | undefined) {
  const shown = [...tasks.activity.subagents.keys()].filter((callId) => !helperId || log.call(callId))
  return shown.map((callId): RunningSubagent => {
    const { description = 'Sub-agent', byId, action } = crew.workers.get(callId) ?? {}
    return defined({ callId, description, byCallId: byId || undefined, parent: tasks.parentOf(callId), action })
  })
}

export function crewInfo(session: TrackedSession, isRunning: boolean, helperId: string | undefined): CrewInfo {
  const { crew } = session.conversation
  const team = teamOf(session, isRunning)
  const asking = askingCall(session)
  const name = asking && (team || asking.workerId !== MAIN ? crew.nameOf(asking.workerId) : 'The agent')
  return {
    team,
    teamMessages: team ? crew.messages : [],
    subagents: subagentsOf(session, helperId),
    asker: name ? { name, action: asking.action } : null,
  }
}

/** What differs from its session, in the tab of one sub-agent or teammate. */
export function helperInfo(helperId: string, session: TrackedSession, { team }: CrewInfo): Partial<AgentInfo> {
  const state = team?.members.find(({ name }) => name === teammateName(helperId))?.state
  const isRunning = session.tasks.activity.subagents.has(helperId)
  const isAsking = state === 'needs-you' || askingCall(session)?.workerId === helperId
  const status = isAsking
    ? 'needs-you'
    : state === 'working' || isRunning
      ? 'working'
      : state === 'idle' || state === 'unknown'
        ? 'idle'
        : 'ended'
  return { status, endedByInterrupt: null, backgroundWork: null, ...(!isAsking && { waitingFor: null }) }
}

// How a session's teammates and sub-agents stand.
import type { AgentInfo, MembersInfo, RunningSubagent } from '../../../core/protocol/requests'
import { defined } from '../../../core/json'
import { mainList } from '../../../core/tasks/progress'
import { MAIN } from '../../../core/agent/members'
import { LEAD, teammateId, teammateName } from '../../../core/team/mail'
import type { Member, MemberState, Team } from '../../../core/team/team'
import type { Session } from '../../sessions/session'

/** Claude Code says that it waits, but not for whom. Only a call with no result can be the cause. */
function askingCall({ life, fold: { members }, tasks }: Session) {
  if (life.state !== 'running' || life.process.waitingFor !== 'permission prompt' || !life.wait?.isRecorded)
    return undefined
  // One whose transcript we have not found could be asking unseen.
  const atWork = [...tasks.activity.busyTeammates.map(teammateId), ...tasks.activity.subagents.keys()]
  return atWork.every((id) => members.byId.get(id)?.hasSpoken) ? members.onlyOpenCall : undefined
}

/** The member of the team that a member is, or works for. */
function memberBehind(memberId: string, { fold: { members } }: Session): string | undefined {
  const seen = new Set<string>()
  for (let id = memberId; !seen.has(id); id = members.byId.get(id)?.startedBy ?? MAIN) {
    if (id === MAIN || teammateName(id) !== undefined) return members.nameOf(id)
    seen.add(id)
  }
  return undefined
}

function stateOf({ name, hasLeft }: Member, session: Session, isRunning: boolean): MemberState {
  const { presence, team, tasks, fold } = session
  if (hasLeft) return 'left'
  if (!team.isCurrent || (!isRunning && presence === 'stopped')) return 'ended'
  const asking = askingCall(session)
  if (asking && memberBehind(asking.memberId, session) === name) return 'needs-you'
  const { teammates, subagents } = tasks.activity
  if (name === (tasks.member ?? LEAD)) {
    if (fold.requests.length > 0) return 'needs-you'
    const hasSubagent = [...subagents.keys()].some((id) => memberBehind(id, session) === name)
    return fold.members.isMainInTurn || hasSubagent ? 'working' : 'idle'
  }
  if (teammates.get(name)) return 'working'
  if (presence === 'idle') return 'idle'
  return teammates.has(name) && !teammates.get('') ? 'idle' : 'unknown'
}

function teamOf(session: Session, isRunning: boolean): Team | null {
  const { knownTeam, isCurrent } = session.team
  const list = mainList(session.tasks.lists)
  // A team that has only its lead looks like a plain agent.
  if (!knownTeam || knownTeam.members.length < 2 || (!isCurrent && list && list.teamName !== knownTeam.name))
    return null
  const { members } = session.fold
  const listed = knownTeam.members.map(({ isActive: _, ...member }) => {
    const isLead = member.name === LEAD
    const action = members.byId.get(isLead ? MAIN : teammateId(member.name))?.action
    const model = member.model ?? (isLead ? members.mainModel : undefined)
    return defined({ ...member, model, state: stateOf(member, session, isRunning), action })
  })
  return { name: knownTeam.name, members: listed }
}

function subagentsOf({ tasks, fold: { members, log } }: Session, memberId: string | undefined) {
  const shown = [...tasks.activity.subagents.keys()].filter((callId) => !memberId || log.call(callId))
  return shown.map((callId): RunningSubagent => {
    const { description = 'Sub-agent', startedBy, action } = members.byId.get(callId) ?? {}
    return defined({ callId, description, byCallId: startedBy || undefined, parent: tasks.parentOf(callId), action })
  })
}

export function membersInfo(session: Session, isRunning: boolean, memberId: string | undefined): MembersInfo {
  const { members } = session.fold
  const team = teamOf(session, isRunning)
  const asking = askingCall(session)
  const name = asking && (team || asking.memberId !== MAIN ? members.nameOf(asking.memberId) : 'The agent')
  return {
    team,
    teamMessages: team ? members.messages : [],
    subagents: subagentsOf(session, memberId),
    asker: name ? { name, action: asking.action } : null,
  }
}

/** What differs from its session, in the tab of one sub-agent or teammate. */
export function memberInfo(memberId: string, session: Session, { team }: MembersInfo): Partial<AgentInfo> {
  const state = team?.members.find(({ name }) => name === teammateName(memberId))?.state
  const isRunning = session.tasks.activity.subagents.has(memberId)
  const isAsking = state === 'needs-you' || askingCall(session)?.memberId === memberId
  const status = isAsking
    ? 'needs-you'
    : state === 'working' || isRunning
      ? 'working'
      : state === 'idle' || state === 'unknown'
        ? 'idle'
        : 'ended'
  return { status, endedByInterrupt: null, backgroundWork: null, ...(!isAsking && { waitingFor: null }) }
}

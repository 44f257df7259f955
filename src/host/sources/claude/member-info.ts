// How a session's teammates and sub-agents stand.
import type { AgentInfo, RunningSubagent, SessionInfo } from '../../../core/agent/info'
import { defined } from '../../../core/json'
import { mainList } from '../../../core/tasks/progress'
import { MAIN } from '../../../core/agent/members'
import { LEAD, teammateId, teammateName } from '../../../core/team/mail'
import type { Member, MemberState } from '../../../core/team/team'
import type { Session } from '../../sessions/session'
import type { SourceInfo } from '../source'

/** Claude Code says that it waits, but not for whom. Only a call with no result can be the cause. */
function askingCall({ life, fold: { members }, tasks }: Session) {
  if (life.state !== 'running' || life.process.waitingFor !== 'permission prompt' || !life.wait?.isRecorded)
    return undefined
  // A member whose transcript we have not found could be the one that asks.
  const atWork = [...tasks.activity.busyTeammates.map(teammateId), ...tasks.activity.subagents.keys()]
  return atWork.every((id) => members.byId.get(id)?.hasSpoken) ? members.onlyOpenCall : undefined
}

/** The name of the teammate or lead behind a member: the member itself or, for a sub-agent, the one that it works for. */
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

/** A team that has only its lead looks like a plain agent. */
function shownTeam({ team: { knownTeam, isCurrent }, tasks }: Session) {
  if (!knownTeam || knownTeam.members.length < 2) return undefined
  const list = mainList(tasks.lists)
  return isCurrent || !list || list.teamName === knownTeam.name ? knownTeam : undefined
}

export function teamOf(session: Session, isRunning: boolean): AgentInfo['team'] {
  const knownTeam = shownTeam(session)
  if (!knownTeam) return undefined
  const { members } = session.fold
  const listed = knownTeam.members.map(({ isActive: _, ...member }) => {
    const isLead = member.name === LEAD
    const action = members.byId.get(isLead ? MAIN : teammateId(member.name))?.action
    const model = member.model ?? (isLead ? members.mainModel : undefined)
    return defined({ ...member, model, state: stateOf(member, session, isRunning), action })
  })
  return { name: knownTeam.name, members: listed, messages: members.messages }
}

export function subagentsOf({ tasks, owner: { memberId }, fold: { members, log } }: Session) {
  const shown = [...tasks.activity.subagents.keys()].filter((callId) => !memberId || log.call(callId))
  return shown.map((callId): RunningSubagent => {
    const { description = 'Sub-agent', startedBy, action } = members.byId.get(callId) ?? {}
    return defined({ callId, description, byCallId: startedBy || undefined, parent: tasks.parentOf(callId), action })
  })
}

export function askerOf(session: Session): SessionInfo['asker'] {
  const asking = askingCall(session)
  if (!asking) return undefined
  const name =
    shownTeam(session) || asking.memberId !== MAIN ? session.fold.members.nameOf(asking.memberId) : 'The agent'
  return name ? { name, action: asking.action } : undefined
}

/** A session's info as the tab of one of its sub-agents or teammates shows it. */
export function asMember(info: SourceInfo, memberId: string, session: Session): SourceInfo {
  const { link, subagents = [], asker, waitingFor, background } = info.session ?? {}
  const state = info.team?.members.find(({ name }) => name === teammateName(memberId))?.state
  const isWorking = state === 'working' || session.tasks.activity.subagents.has(memberId)
  const isAsking = state === 'needs-you' || askingCall(session)?.memberId === memberId
  const atRest = state === 'idle' || state === 'unknown' ? 'idle' : 'ended'
  return {
    ...info,
    status: isAsking ? 'needs-you' : isWorking ? 'working' : atRest,
    session: { memberId, link, subagents, asker, background, waitingFor: isAsking ? waitingFor : undefined },
  }
}

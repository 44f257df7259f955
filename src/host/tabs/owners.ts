// Finds the agent behind a task, by evidence alone, and goes there.
import type { Whereabouts } from '../../core/protocol/requests'
import { ownerOf } from '../../core/tasks/attribution'
import { TASKS_SOURCE, type Claim, type Task, type TaskList } from '../../core/tasks/model'
import { LEAD, teammateId, teammateName } from '../../core/team/mail'
import type { Agent } from '../sources/source'
import { ClaudeAgent } from '../sources/claude/claude-source'
import { findTranscript, readHead } from '../claude/projects'
import { relatedTab } from './new-tabs'
import type { Workspace } from '../server/host'

type Claimant = Pick<Claim, 'sessionId' | 'subagent' | 'agentName'>

export function taskIn({ lists }: Agent, listId: string, taskId: string): { list: TaskList; task: Task } {
  const list = lists.find(({ id }) => id === listId)
  const task = list?.tasks.find(({ id }) => id === taskId)
  if (!list || !task) throw new Error('That task is no longer on the list.')
  return { list, task }
}

function arriveAt(workspace: Workspace, agent: Agent, callId: string | undefined, note?: string): Whereabouts {
  workspace.select(agent.id)
  return { agentId: agent.id, callId: callId && agent.log.call(callId) ? callId : undefined, note }
}

/** Opens a tab only if there is something to show in it. */
async function watch(workspace: Workspace, from: ClaudeAgent, { sessionId, subagent, agentName }: Claimant) {
  const tab = relatedTab({ ...from.tab, name: agentName ?? from.name }, sessionId, subagent)
  const transcript = tab.logPath ?? (await findTranscript(tab.claudeFolder, sessionId, tab.options.folder))
  if (!transcript) return undefined
  const options = { ...tab.options, folder: (await readHead(transcript)).folder ?? tab.options.folder }
  const agent = workspace.make({ tab: { ...tab, options }, env: from.setup.env, isDemo: from.setup.isDemo })
  agent.load()
  await agent.session.loaded
  // A second click may have got there first.
  const open = workspace.showing(tab)
  if (!open && agent.log.entries.length > 0) return workspace.add(agent)
  await agent.close()
  return open
}

async function tabOf(workspace: Workspace, from: ClaudeAgent, claimant: Claimant, callId?: string) {
  const { sessionId, subagent: member } = claimant
  const hasCall = (agent: ClaudeAgent) =>
    !agent.memberId && callId !== undefined && agent.log.call(callId) !== undefined
  // A conversation's log goes on across `/clear`, and the demo's sub-agents exist only in their parent's.
  const inOwnLog = [from, ...workspace.claudeAgents].find(hasCall)
  const open = workspace.showing({ logPath: from.logPath, sessionId, member }) ?? (member ? undefined : inOwnLog)
  return open ?? (await watch(workspace, from, claimant)) ?? inOwnLog
}

function memberNamed(from: ClaudeAgent, name: string, claim?: Claim): Claimant {
  const subagent = name === LEAD ? undefined : { callId: teammateId(name), description: name }
  const isClaimer = claim !== undefined && claim.subagent?.callId === subagent?.callId
  return { sessionId: isClaimer ? claim.sessionId : from.session.id, subagent }
}

const notFound = (name: string): Whereabouts => ({
  note: `${name} cannot be found: no transcript that we can see is its own.`,
})

export async function goToOwner(
  workspace: Workspace,
  from: Agent,
  listId: string,
  taskId: string,
): Promise<Whereabouts> {
  const { list, task } = taskIn(from, listId, taskId)
  const { owner, claim, beganAtCall, status } = task
  const unowned = { note: status === 'pending' ? 'Not started yet' : 'Whoever worked on it cannot be found.' }
  if (!(from instanceof ClaudeAgent))
    return from.log.call(beganAtCall ?? '') ? arriveAt(workspace, from, beganAtCall) : unowned

  const isShared = list.source === TASKS_SOURCE
  const isMember = isShared && from.info.team?.members.some(({ name }) => name === owner)
  const namesake = workspace.claudeAgents.find(
    ({ name, session, memberId }) => name === owner && !memberId && session.linked.link?.key === list.key,
  )
  if (namesake && !isMember) return arriveAt(workspace, namesake, beganAtCall)

  const [sessionId = from.session.id] = list.linkedAgents
  const keeper = list.subagent || (beganAtCall && !claim) ? { sessionId, subagent: list.subagent } : undefined
  const claimant = owner && isMember ? memberNamed(from, owner, claim) : (claim ?? keeper)
  if (!claimant) return owner ? notFound(owner) : unowned
  const agent = await tabOf(workspace, from, claimant, beganAtCall)
  if (!agent) return notFound(ownerOf({ ...task, status: 'in_progress' }, list) ?? 'Its agent')

  const isStandIn = owner !== undefined && !isMember && owner !== claimant.subagent?.description
  const wasGivenUp = isShared && !owner && status === 'pending'
  const note = isStandIn
    ? `No agent named ${owner} can be found. This one began the task.`
    : wasGivenUp
      ? 'Nobody owns the task now. This one last worked on it.'
      : undefined
  return arriveAt(workspace, agent, beganAtCall, note)
}

/** With no `memberId`, goes to the session's main agent. */
export async function goToMember(
  workspace: Workspace,
  from: ClaudeAgent,
  memberId: string | undefined,
): Promise<Whereabouts> {
  const name = memberId && (teammateName(memberId) ?? from.session.fold.members.nameOf(memberId))
  const subagent = memberId ? { callId: memberId, description: name || 'Sub-agent' } : undefined
  const agent = await tabOf(workspace, from, { sessionId: from.session.id, subagent, agentName: LEAD }, memberId)
  return agent ? arriveAt(workspace, agent, undefined) : notFound(subagent?.description ?? LEAD)
}

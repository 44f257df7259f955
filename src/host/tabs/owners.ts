// Finds the agent behind a task, by evidence alone. It opens a tab for that agent if it has none.
import type { Whereabouts } from '../../core/protocol/results'
import { ownerOf } from '../../core/tasks/attribution'
import { TASKS_SOURCE, type Claim, type Task, type TaskList } from '../../core/tasks/model'
import { LEAD, teammateId, teammateName } from '../../core/team/mail'
import { findTranscript } from '../claude/projects'
import { readHead } from '../claude/transcript-ends'
import type { ClaudeTab } from '../storage/tab-format'
import { relatedTab } from './new-tabs'
import type { Tab } from './tab'
import type { Tabs } from './tabs'

type Claimant = Pick<Claim, 'sessionId' | 'subagent' | 'agentName'>

export function taskIn({ lists }: Pick<Tab, 'lists'>, listId: string, taskId: string): { list: TaskList; task: Task } {
  const list = lists.find(({ id }) => id === listId)
  const task = list?.tasks.find(({ id }) => id === taskId)
  if (!list || !task) throw new Error('That task is no longer on the list.')
  return { list, task }
}

function foundIn(tab: Tab, callId?: string, note?: string): Whereabouts {
  const call = callId ? tab.log.call(callId) : undefined
  return { agentId: tab.id, callId: call?.callId, entryId: call?.id, note }
}

const notFound = (name: string): Whereabouts => ({
  note: `${name} cannot be found: no transcript that we can see is its own.`,
})

/** Undefined for a member's own tab, and for a tab that is not Claude Code's. */
function mainSessionOf({ source: { claude } }: Tab) {
  return claude?.session.owner.memberId ? undefined : claude?.session
}

/** The tabs of the main agents on the Task list that `from` is on. That is one of them, unless it shows a member. */
export function tabsOnListOf(tabs: Tabs, from: Tab): Tab[] {
  const { claudeFolder } = from.need('claude').session.owner
  const isOnList = (tab: Tab) => mainSessionOf(tab)?.owner.claudeFolder === claudeFolder && tab.listKey === from.listKey
  return from.listKey === undefined ? [] : [from, ...tabs.all.filter((tab) => tab !== from)].filter(isOnList)
}

/** Opens a tab only if there is something to show in it. */
async function openIfWritten(tabs: Tabs, from: Tab, stored: ClaudeTab): Promise<Tab | undefined> {
  const { claudeFolder, sessionId, options } = stored
  const transcript = stored.logPath ?? (await findTranscript(claudeFolder, sessionId))
  if (!transcript) return undefined
  const { folder = options.folder } = await readHead(transcript)
  const tab = tabs.make({ ...stored, options: { ...options, folder } }, undefined, from.isDemo ? {} : undefined)
  tab.source.load?.()
  await tab.need('claude').session.loaded
  // A second click may have got there first.
  const open = tabs.showing(stored)
  if (!open && tab.log.entries.length > 0) return tabs.add(tab)
  await tab.source.close()
  return open
}

async function tabOf(tabs: Tabs, from: Tab, { sessionId, subagent, agentName }: Claimant, callId?: string) {
  const stored = relatedTab({ ...from.need('claude').tab(), name: agentName ?? from.name }, sessionId, subagent)
  // A conversation's log goes on across `/clear`, and the demo's sub-agents exist only in their parent's.
  const inOwnLog = [from, ...tabs.all].find((tab) => mainSessionOf(tab) && tab.log.call(callId ?? ''))
  const open = tabs.showing(stored) ?? (subagent ? undefined : inOwnLog)
  return open ?? (await openIfWritten(tabs, from, stored)) ?? inOwnLog
}

function memberNamed(name: string, sessionId: string, claim?: Claim): Claimant {
  const subagent = name === LEAD ? undefined : { callId: teammateId(name), description: name }
  const isClaimer = claim !== undefined && claim.subagent?.callId === subagent?.callId
  return { sessionId: isClaimer ? claim.sessionId : sessionId, subagent }
}

export async function findOwner(tabs: Tabs, from: Tab, listId: string, taskId: string): Promise<Whereabouts> {
  const { list, task } = taskIn(from, listId, taskId)
  const { owner, claim, beganAtCall, status } = task
  const unowned = { note: status === 'pending' ? 'Not started yet' : 'Whoever worked on it cannot be found.' }
  const session = from.source.claude?.session
  if (!session) return from.log.call(beganAtCall ?? '') ? foundIn(from, beganAtCall) : unowned

  const isShared = list.source === TASKS_SOURCE
  const isMember = isShared && from.info.team?.members.some(({ name }) => name === owner)
  const namesake = tabs.all.find((tab) => tab.name === owner && mainSessionOf(tab)?.linked.link?.key === list.key)
  if (namesake && !isMember) return foundIn(namesake, beganAtCall)

  const [sessionId = session.id] = list.linkedAgents
  const keeper = list.subagent || (beganAtCall && !claim) ? { sessionId, subagent: list.subagent } : undefined
  const claimant = owner && isMember ? memberNamed(owner, session.id, claim) : (claim ?? keeper)
  if (!claimant) return owner ? notFound(owner) : unowned
  const tab = await tabOf(tabs, from, claimant, beganAtCall)
  if (!tab) return notFound(ownerOf({ ...task, status: 'in_progress' }, list) ?? 'Its agent')

  const isStandIn = owner !== undefined && !isMember && owner !== claimant.subagent?.description
  if (isStandIn) return foundIn(tab, beganAtCall, `No agent named ${owner} can be found. This one began the task.`)
  const wasGivenUp = isShared && !owner && status === 'pending'
  return foundIn(tab, beganAtCall, wasGivenUp ? 'Nobody owns the task now. This one last worked on it.' : undefined)
}

/** For a task that a worker has had, and for one on a worker's own list. A worker that has been cleared away is only read. */
export async function findWorker(tabs: Tabs, lead: Tab, listId: string, taskId: string) {
  const { list, task } = taskIn(lead, listId, taskId)
  const { run } = lead.info
  const { workerId, sessionId } = (run?.listId === listId && run.tasks[taskId]) || {}
  const open = tabs.find(workerId ?? list.subagent?.callId)
  if (open) return foundIn(open, task.beganAtCall)
  if (!sessionId) return undefined
  const name = task.owner ?? `Task ${taskId}`
  const stored = relatedTab({ ...lead.need('claude').tab(), name, seenList: undefined }, sessionId, undefined)
  const tab = tabs.showing(stored) ?? (await openIfWritten(tabs, lead, { ...stored, isNamed: true }))
  return tab ? foundIn(tab) : notFound(name)
}

/** With no `memberId`, finds the session's main agent. */
export async function findMember(tabs: Tabs, from: Tab, memberId: string | undefined): Promise<Whereabouts> {
  const { session } = from.need('claude')
  const name = memberId && (teammateName(memberId) ?? session.fold.members.nameOf(memberId))
  const subagent = memberId ? { callId: memberId, description: name || 'Sub-agent' } : undefined
  const tab = await tabOf(tabs, from, { sessionId: session.id, subagent, agentName: LEAD }, memberId)
  return tab ? foundIn(tab) : notFound(subagent?.description ?? LEAD)
}

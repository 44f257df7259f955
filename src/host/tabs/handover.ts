// Tells the agent that a person gives a task to, and the one that it is taken from.
import { isLiveTerminal } from '../../core/agent/status'
import { isolated } from '../../core/invisibles'
import { assignedMessage, withdrawnMessage } from '../../core/steering/messages'
import { isClosed, type Task, type TaskList } from '../../core/tasks/model'
import { assignmentText } from '../../core/team/inbox'
import { LEAD, teammateName } from '../../core/team/mail'
import { messageOf } from '../../core/text'
import { whyFileFailed } from '../system/file-errors'
import { tabsOnListOf } from './owners'
import type { Tab } from './tab'
import type { Tabs } from './tabs'
import { sendUntold } from './untold'

type Recipient = { name: string } & (
  | { kind: 'tab'; tab: Tab }
  /** `lead` is the tab that shows its team. */
  | { kind: 'member'; lead: Tab; team: string }
  | { kind: 'out-of-reach'; why: string }
)

interface Word {
  message: string
  /** What a team's member gets, where Claude Code has a form of its own for it. */
  letter?: string
  /** Whether the word is worth starting an agent that has stopped. */
  wakes: boolean
}

/** What came of telling one agent. `note` is for the person. */
export interface Telling {
  name: string
  note: string
  /** Whether the word has gone to it. A paste has not: the person has yet to send it. */
  isTold?: boolean
  /** The tab that has the word now: as a message, as a paste, or among its untold edits. */
  tab?: Tab
}

const outOfReach = (name: string, why: string): Recipient => ({ kind: 'out-of-reach', name, why })
const ELSEWHERE = 'it was started elsewhere'

function inTab(tab: Tab): Recipient {
  return tab.info.kind === 'watched' ? outOfReach(tab.name, ELSEWHERE) : { kind: 'tab', name: tab.name, tab }
}

/** A lead that we run is told through its tab, like any other agent of ours. */
function inTeamOf(lead: Tab, name: string): Recipient | undefined {
  const { team, kind, session } = lead.info
  if (name === LEAD && kind !== 'watched' && (team ?? session?.link?.teamName)) return inTab(lead)
  const { state } = team?.members.find((member) => member.name === name) ?? {}
  if (!team || !state) return undefined
  if (state === 'left') return outOfReach(name, 'it has left the team')
  return state === 'ended' ? outOfReach(name, 'it has ended') : { kind: 'member', name, lead, team: team.name }
}

function recipientNamed(tabs: Tabs, from: Tab, name: string): Recipient {
  if (from.info.isDemo) return outOfReach(name, 'this is a demo')
  const onList = tabsOnListOf(tabs, from)
  // A member's own tab knows the team too, and works with its lead's closed.
  const leads = onList.includes(from) ? onList : [...onList, from]
  const members = leads.flatMap((lead) => inTeamOf(lead, name) ?? [])
  const member = members.find(({ kind }) => kind !== 'out-of-reach')
  const tab = onList.find(({ names }) => names.includes(name))
  const why = from.info.session?.link?.others.includes(name) ? ELSEWHERE : 'no agent on this list is known by that name'
  return member ?? (tab && inTab(tab)) ?? members[0] ?? outOfReach(name, why)
}

/** The agent that has a task: its owner or, where no agent goes by that name, whoever has it in progress. */
function holderOf(tabs: Tabs, from: Tab, { owner, status, claim }: Task): Recipient | undefined {
  const named = owner ? recipientNamed(tabs, from, owner) : undefined
  if (status !== 'in_progress' || !claim || (named && named.kind !== 'out-of-reach')) return named
  const teammate = teammateName(claim.subagent?.callId)
  if (teammate) return recipientNamed(tabs, from, teammate)
  const claimer = tabsOnListOf(tabs, from).find(({ lists }) =>
    lists.some(({ linkedAgents }) => linkedAgents.includes(claim.sessionId)),
  )
  if (claimer) return inTeamOf(claimer, LEAD) ?? inTab(claimer)
  return claim.agentName ? recipientNamed(tabs, from, claim.agentName) : named
}

async function tellTab(tabs: Tabs, tab: Tab, { message, wakes }: Word): Promise<Telling> {
  const { info, name } = tab
  const shown = isolated(name)
  const keep = (why: string): Telling => {
    tab.untold = [...tab.untold, message]
    tabs.touch(tab.id, true)
    return { name, tab, note: `${shown} has not been told. ${why} Press T in its tasks to tell it.` }
  }
  if (!info.isConnected && !wakes) return keep('It is not running.')
  try {
    await sendUntold(tab, message)
  } catch (error) {
    return keep(messageOf(error))
  }
  tabs.touch(tab.id)
  if (isLiveTerminal(info)) return { name, tab, note: `A message is pasted in ${shown}: press Enter there to send it.` }
  const note = info.isConnected ? `${shown} has been sent a message.` : `${shown} is being resumed with a message.`
  return { name, tab, note, isTold: true }
}

async function tell(tabs: Tabs, recipient: Recipient, word: Word): Promise<Telling> {
  const { name } = recipient
  const failed = (why: string) => ({ name, note: `${isolated(name)} cannot be told: ${why}.` })
  if (recipient.kind === 'out-of-reach') return failed(recipient.why)
  if (recipient.kind === 'tab') return tellTab(tabs, recipient.tab, word)
  const { claudeFolder } = recipient.lead.need('claude').session.owner
  // Loaded late, with the rest of what writes to Claude's folder.
  const { writeLetter } = await import('../lists/inbox-writer')
  return writeLetter(claudeFolder, recipient.team, name, word.letter ?? word.message).then(
    () => ({ name, isTold: true, note: `${isolated(name)} has been sent a message.` }),
    (error: unknown) => failed(whyFileFailed(error)),
  )
}

/** Tells whoever had `before` that it is no longer theirs. `now` is undefined for a task that was deleted. */
export async function tellFormerOwner(tabs: Tabs, from: Tab, before: Task, now?: Task): Promise<Telling | undefined> {
  const former = isClosed(before) ? undefined : holderOf(tabs, from, before)
  const next = now?.owner ? recipientNamed(tabs, from, now.owner) : undefined
  if (!former || former.name === next?.name) return undefined
  // Unless another agent now has the task, the person's own tab hears of it with the other edits.
  if (former.kind === 'tab' && former.tab === from && (!next || next.kind === 'out-of-reach')) return undefined
  // An agent that cannot be reached is news only if it may be at work on the task.
  if (former.kind === 'out-of-reach' && before.status !== 'in_progress') return undefined
  return tell(tabs, former, { message: withdrawnMessage(before, now), wakes: false })
}

export async function tellNewOwner(tabs: Tabs, from: Tab, list: TaskList, task: Task): Promise<Telling | undefined> {
  if (!task.owner || isClosed(task)) return undefined
  const letter = assignmentText(task, new Date().toISOString())
  const word = { message: assignedMessage(task, list, task.owner), letter, wakes: true }
  return tell(tabs, recipientNamed(tabs, from, task.owner), word)
}

// What a person can do to a list from the overlay, and what they should know before and after.
import type { AgentInfo } from '../agent/info'
import { isolated } from '../invisibles'
import { TASKS_SOURCE, titleOf, type Task, type TaskList } from '../tasks/model'
import { stateText, type Standing } from '../tasks/standing'
import { EditRefused, steeringOf, type Seen } from './edits'
import { canStart } from './holdups'

export type TaskAction = 'edit' | 'start-agent' | 'assign' | 'delete' | 'status' | 'blockers'

/** Words for a question that comes before an action. */
export interface Warning {
  title: string
  body: string
  action: string
}

export function actionsOn(info: AgentInfo, list: TaskList): TaskAction[] {
  const way = steeringOf(info, list)
  if (way === 'message') return ['edit', 'start-agent', 'delete', 'status']
  return !way || list.wiped ? ['start-agent'] : ['edit', 'start-agent', 'assign', 'delete', 'status', 'blockers']
}

/** Why no agent can be started on a task, and what to do instead. Undefined if one can. */
export function whyNoAgent(info: AgentInfo, list: TaskList, task: Task): string | undefined {
  if (!list.current) return 'This is an earlier list. An agent can be started only on a current one.'
  if (task.status === 'completed') return 'This task is done. To start an agent on it, reopen it first.'
  if (list.scope === 'team') return "Only teammates can join a team's list. Assign the task to one with A."
  const tools = list.source === TASKS_SOURCE ? '' : 'Task tools and '
  if (!list.namespaceId)
    return `Another agent can join only a list that has a name. For one, start an agent with ${tools}"Shared list" filled in, or with --list NAME.`
  return steeringOf(info, list) === 'folder' && !list.wiped ? undefined : 'This list cannot be changed from this tab.'
}

/** Refuses to start an agent on a task that someone has taken since the person looked at it. */
export function checkStillAsSeen(task: Task, { owner, status }: Seen = { status: 'pending' }): void {
  if (task.owner === owner && (task.status === status || task.status === 'pending')) return
  const now = task.owner && task.owner !== owner ? `belongs to ${isolated(task.owner)} now` : 'has just changed'
  throw new EditRefused(`Task ${task.id} ${now}, so no agent was started.`)
}

export function beforeDeleting(info: AgentInfo, list: TaskList, task: Task): Warning {
  const title = `Delete "${isolated(titleOf(task))}"?`
  return steeringOf(info, list) === 'folder'
    ? { title, body: 'It goes for every agent on the list, and cannot be brought back.', action: 'Delete' }
    : { title, body: 'Only the agent can write this list, so it is asked to.', action: 'Send as a message' }
}

/** The warning before another agent is started on a task. Undefined for a task that is ready and nobody's. */
export function beforeStartingAgent(standing: Standing, owner: string | undefined): Warning | undefined {
  const doubts = [
    owner && `It belongs to ${isolated(owner)}.`,
    !canStart(standing) && `Its state: ${stateText(standing)}.`,
  ]
  const body = doubts.filter(Boolean).join(' ')
  return body ? { title: 'Start another agent on this task?', body, action: 'Start agent' } : undefined
}

/** The names that a task can be assigned to. `known` are those that own a task already. */
export function possibleOwners({ name, team, session }: AgentInfo, known: string[]): string[] {
  const members = team?.members.flatMap(({ name, hasLeft }) => (hasLeft ? [] : name)) ?? []
  const sharers = session?.link?.scope === 'namespace' ? [name, ...session.link.others] : []
  // A lead's own tab goes by the lead's name.
  return [...new Set(members.length > 0 ? [...members, ...sharers.slice(1)] : [...sharers, ...known])]
}

/** The tasks that an edited task could wait for. Undefined for a list that only its agent can change. */
export function possibleBlockers(info: AgentInfo, lists: TaskList[], edited: TaskList | undefined): Task[] | undefined {
  if (steeringOf(info, edited) !== 'folder') return undefined
  return lists.find(({ id, wiped }) => id === edited?.id && !wiped)?.tasks ?? []
}

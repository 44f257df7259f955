// What a person can do to a list from the overlay, and what they should know before and after.
import type { AgentInfo } from '../agent/info'
import { isolated } from '../invisibles'
import { titleOf, type Task, type TaskList } from '../tasks/model'
import { stateText, type Standing } from '../tasks/standing'
import { describeEdit, steeringOf, type Edit } from './edits'
import { canStart } from './holdups'

export type TaskAction = 'edit' | 'start-agent' | 'assign' | 'delete' | 'status' | 'blockers'

/** Words for a question that comes before an action. */
export interface Warning {
  title: string
  body: string
  action: string
}

export function actionsOn(info: AgentInfo, list: TaskList, task: Task): TaskAction[] {
  const way = steeringOf(info, list)
  if (way === 'message') return ['edit', 'delete', 'status']
  if (!way || list.wiped) return []
  const canStartAgent = list.namespaceId !== undefined && task.status !== 'completed'
  return ['edit', ...(canStartAgent ? (['start-agent'] as const) : []), 'assign', 'delete', 'status', 'blockers']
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

/** For an edit that was made in the list's folder. `untold` is a line for the agent, if it is one that we can tell. */
export function afterEdit({ kind, team }: AgentInfo, edit: Edit, task: Task | undefined, id: string) {
  const newOwner = team && edit.type !== 'delete' ? edit.fields.owner : undefined
  return {
    untold: kind === 'watched' ? undefined : describeEdit(edit, task, id),
    remark: newOwner ? `${isolated(newOwner)} has not been told yet.` : undefined,
  }
}

/** The names that a task can be assigned to. `known` are those that own a task already. */
export function possibleOwners({ name, team, session }: AgentInfo, known: string[]): string[] {
  const members = team?.members.flatMap(({ name, hasLeft }) => (hasLeft ? [] : name)) ?? []
  const sharers = session?.link?.scope === 'namespace' ? [name, ...session.link.others] : []
  return members.length > 0 ? members : [...new Set([...sharers, ...known])]
}

/** The tasks that an edited task could wait for. Undefined for a list that only its agent can change. */
export function possibleBlockers(info: AgentInfo, lists: TaskList[], edited: TaskList | undefined): Task[] | undefined {
  if (steeringOf(info, edited) !== 'folder') return undefined
  return lists.find(({ id, wiped }) => id === edited?.id && !wiped)?.tasks ?? []
}

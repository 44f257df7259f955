// A change that a person makes to an agent's list.
import type { AgentInfo } from '../agent/info'
import { isClaude } from '../agent/status'
import { chainOf } from '../tasks/dependencies'
import { TASKS_SOURCE, type Task, type TaskList } from '../tasks/model'
import type { Edit, EditableFields, Seen } from './edit-schema'

export type { Edit, EditableFields, Seen }

export const EDITABLE_STATUSES = ['pending', 'in_progress', 'completed'] as const

/** How a list can be changed: in its folder, by asking its agent, or not at all. With no list: how to add the first task. */
export function steeringOf(info: AgentInfo, list: TaskList | undefined): 'folder' | 'message' | undefined {
  const link = info.session?.link
  if (list && (!list.current || list.subagent)) return undefined
  const hasFolder = link !== undefined && (link.isCertain || link.scope !== 'session')
  if (hasFolder && (!list || (list.source === TASKS_SOURCE && list.key === link.key))) return 'folder'
  return isClaude(info) ? 'message' : undefined
}

export class EditRefused extends Error {}

export const idsNamedBy = (edit: Edit) => [
  ...(edit.type === 'add' ? [] : [edit.id]),
  ...(edit.type === 'delete' ? [] : edit.block),
]

/** Throws, with the cause, unless the edit suits the list as it is now. */
export function checkEdit(edit: Edit, tasks: Task[]): void {
  const absent = idsNamedBy(edit).find((id) => !tasks.some((task) => task.id === id))
  if (absent !== undefined) throw new EditRefused(`The list has no task ${absent}.`)
  if (edit.type !== 'delete' && edit.fields.subject?.trim() === '') throw new EditRefused('A task needs a title.')
  if (edit.type !== 'change' || edit.block.length === 0) return
  if (edit.block.includes(edit.id)) throw new EditRefused('A task cannot wait for itself: that is a cycle.')
  const { after } = chainOf(edit.id, tasks)
  const waiting = edit.block.find((id) => after.has(id))
  if (waiting) throw new EditRefused(`That would make a cycle: task ${waiting} already waits for task ${edit.id}.`)
}

/** A title's indent is its level, so a typed title takes the indent of the one that it replaces, and never its own. */
export const retitled = (before: string, typed: string) => `${/^[ \t]*/.exec(before)?.[0] ?? ''}${typed.trimStart()}`

/** A list that only its agent can write, as it will be once the agent has made the edit. */
export function listAfter(edit: Edit, list: TaskList): TaskList {
  if (edit.type === 'delete') return { ...list, tasks: list.tasks.filter(({ id }) => id !== edit.id) }
  const { subject, status } = edit.fields
  const edited = (task: Task): Task => ({
    ...task,
    content: subject === undefined ? task.content : retitled(task.content, subject),
    status: status ?? task.status,
  })
  const tasks =
    edit.type === 'add'
      ? [...list.tasks, edited({ id: '', content: '', status: 'pending', blockedBy: [] })]
      : list.tasks.map((task) => (task.id === edit.id ? edited(task) : task))
  return { ...list, tasks }
}

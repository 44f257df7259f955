// A change that a person makes to an agent's list.
import { z } from 'zod'
import type { AgentInfo } from '../agent/info'
import { isClaude } from '../agent/status'
import { oneLine } from '../text'
import { chainOf } from '../tasks/dependencies'
import { TASKS_SOURCE, titleOf, type Task, type TaskList } from '../tasks/model'

export const EDITABLE_STATUSES = ['pending', 'in_progress', 'completed'] as const

/** A task's id becomes the name of a file. */
const taskId = z.string().regex(/^\d+$/, 'must be the number of a task')

const fields = z.object({
  subject: z.string().regex(/\S/, 'must not be empty'),
  description: z.string(),
  status: z.enum(EDITABLE_STATUSES),
  /** Empty for none. */
  owner: z.string(),
})

export const editSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('add'), fields, block: z.array(taskId) }),
  /** Only what was changed, so that an agent's change to another field stands. */
  z.object({
    type: z.literal('change'),
    id: taskId,
    fields: fields.partial(),
    block: z.array(taskId),
    unblock: z.array(z.string()),
  }),
  z.object({ type: z.literal('delete'), id: taskId }),
])

export type Edit = z.infer<typeof editSchema>
export type EditableFields = z.infer<typeof fields>

/** How a list can be changed: in its folder, by asking its agent, or not at all. With no list: how to add the first task. */
export function steeringOf(info: AgentInfo, list: TaskList | undefined): 'folder' | 'message' | undefined {
  const link = info.session?.link
  if (list && (!list.current || list.subagent)) return undefined
  const hasFolder = link !== undefined && (link.isCertain || link.scope !== 'session')
  if (hasFolder && (!list || (list.source === TASKS_SOURCE && list.key === link.key))) return 'folder'
  return isClaude(info) ? 'message' : undefined
}

export class EditRefused extends Error {}

/** Throws, with the cause, unless the edit suits the list as it is now. */
export function checkEdit(edit: Edit, tasks: Task[]): void {
  const named = [...(edit.type === 'add' ? [] : [edit.id]), ...(edit.type === 'delete' ? [] : edit.block)]
  const absent = named.find((id) => !tasks.some((task) => task.id === id))
  if (absent !== undefined) throw new EditRefused(`The list has no task ${absent}.`)
  if (edit.type !== 'delete' && edit.fields.subject?.trim() === '') throw new EditRefused('A task needs a title.')
  if (edit.type !== 'change') return
  if (edit.block.includes(edit.id)) throw new EditRefused('A task cannot wait for itself: that is a cycle.')
  const { after } = chainOf(edit.id, tasks)
  const waiting = edit.block.find((id) => after.has(id))
  if (waiting) throw new EditRefused(`That would make a cycle: task ${waiting} already waits for task ${edit.id}.`)
}

const quoted = (text: string) => JSON.stringify(oneLine(text))

function particulars(
  { subject, description, status, owner }: Partial<EditableFields>,
  block: string[],
  unblock: string[] = [],
) {
  const ids = (some: string[]) => some.map((id) => `#${id}`).join(', ')
  return [
    subject !== undefined && `title ${quoted(subject)}`,
    description !== undefined && `description ${quoted(description)}`,
    status !== undefined && `status ${status}`,
    owner !== undefined && (owner ? `owner ${quoted(owner)}` : 'no owner'),
    block.length > 0 && `waits for ${ids(block)}`,
    unblock.length > 0 && `no longer waits for ${ids(unblock)}`,
  ]
    .filter(Boolean)
    .join(', ')
}

/** One line for the agent. `id` is given where the agent knows its tasks by id. */
export function describeEdit(edit: Edit, task: Task | undefined, id?: string): string {
  const title = edit.type === 'add' ? edit.fields.subject : task ? titleOf(task) : ''
  const name = `${id ? `#${id} ` : ''}${quoted(title)}`
  if (edit.type === 'delete') return `Removed: ${name}`
  if (edit.type === 'change') return `Changed: ${name} (${particulars(edit.fields, edit.block, edit.unblock)})`
  const { description, status, owner } = edit.fields
  const details = particulars({ description: description || undefined, status, owner: owner || undefined }, edit.block)
  return `Added: ${name} (${details})`
}

export function changesMade(lines: string[], isLead: boolean): string {
  const passOn = isLead ? ' Your teammates have not been told: message those whom it concerns.' : ''
  return [`I have changed your task list. Read it again with TaskList before you go on.${passOn}`, ...lines].join('\n')
}

export const changeWanted = (line: string) => `Please write your task list again with this change.\n${line}`

export function workOnMessage(task: Task): string {
  return (
    `Work on task #${task.id} of your task list: ${quoted(titleOf(task))}. Read it with TaskGet, ` +
    'mark it in_progress as you begin, and completed when it is done. Other agents share the list: leave their tasks to them.'
  )
}

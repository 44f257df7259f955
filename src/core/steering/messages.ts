// What an agent is told of a person's edits.
import { outline } from '../tasks/hierarchy'
import { titleOf, type Task, type TaskList } from '../tasks/model'
import { standingsOf } from '../tasks/standing'
import { oneLine, withoutMentions } from '../text'
import type { EditableFields, Edit } from './edits'

const quoted = (text: string) => withoutMentions(JSON.stringify(oneLine(text)))

const numbered = (ids: string[]) => ids.map((id) => `#${id}`).join(', ')

function particulars(
  { subject, description, status, owner }: Partial<EditableFields>,
  block: string[],
  unblock: string[] = [],
) {
  return [
    subject !== undefined && `title ${quoted(subject)}`,
    description !== undefined && `description ${quoted(description)}`,
    status !== undefined && `status ${status}`,
    owner !== undefined && (owner ? `owner ${quoted(owner)}` : 'no owner'),
    block.length > 0 && `waits for ${numbered(block)}`,
    unblock.length > 0 && `no longer waits for ${numbered(unblock)}`,
  ]
    .filter(Boolean)
    .join(', ')
}

function lineFor(edit: Edit, name: string): string {
  if (edit.type === 'delete') return `Removed: ${name}`
  if (edit.type === 'change') return `Changed: ${name} (${particulars(edit.fields, edit.block, edit.unblock)})`
  const { description, status, owner } = edit.fields
  const details = particulars({ description: description || undefined, status, owner: owner || undefined }, edit.block)
  return `Added: ${name} (${details})`
}

const titleIn = (edit: Edit, task: Task | undefined) =>
  quoted(edit.type === 'add' ? edit.fields.subject : task ? titleOf(task) : '')

/** One line about an edit that was made in a list's folder. `told` are those who have had word of it. */
export function changeMade(edit: Edit, task: Task | undefined, id: string, told: string[] = []): string {
  const line = lineFor(edit, `#${id} ${titleIn(edit, task)}`)
  return told.length > 0 ? `${line}. Told already: ${told.map(quoted).join(', ')}` : line
}

export function changesMade(lines: string[], isLead: boolean): string {
  const passOn = isLead
    ? ' Unless a line says so, your teammates have not been told: message those whom it concerns.'
    : ''
  return [`I have changed your task list. Read it again with TaskList before you go on.${passOn}`, ...lines].join('\n')
}

/** Asks for an edit of a list whose items have no ids. An item whose title is not unique is named by its place too. */
export function changeWanted(edit: Edit, task: Task | undefined, tasks: Task[]): string {
  const title = titleIn(edit, task)
  const hasNamesake = tasks.some((other) => other !== task && quoted(titleOf(other)) === title)
  const nodes = outline(tasks)
  const parent = nodes.find((node) => node.task === task)?.parent?.task
  const under = parent ? `, under ${quoted(titleOf(parent))}` : ''
  const place = task && hasNamesake ? `, item ${tasks.indexOf(task) + 1} of ${tasks.length}${under}` : ''
  const needsPlace = edit.type === 'add' && (hasNamesake || nodes.some(({ depth }) => depth > 0))
  const isRetitled = edit.type === 'change' && edit.fields.subject !== undefined
  return [
    'Please write your task list again with this change.',
    lineFor(edit, title + place),
    needsPlace && 'It is a new item, and goes last, with no indent.',
    isRetitled && parent && 'Keep its indent.',
  ]
    .filter(Boolean)
    .join('\n')
}

/** An agent knows no name for itself, so it is told which owner it is. */
const ownedAs = (owner: string) => `Its owner, ${quoted(owner)}, is you.`

function howToWork(task: Task, list: TaskList): string {
  const waitsFor = standingsOf(list).find((standing) => standing.task.id === task.id)?.waitsFor ?? []
  const wait = waitsFor.length > 0 ? ` It waits for ${numbered(waitsFor)}.` : ''
  const share = list.scope === 'session' ? '' : ' Other agents share the list: leave their tasks to them.'
  return `Read it with TaskGet, mark it in_progress as you begin, and completed when it is done.${wait}${share}`
}

const named = (task: Task) => `#${task.id} of your task list: ${quoted(titleOf(task))}`

export const workOnMessage = (task: Task, list: TaskList, owner: string) =>
  `Work on task ${named(task)}. ${ownedAs(owner)} ${howToWork(task, list)}`

export const assignedMessage = (task: Task, list: TaskList, owner: string) =>
  `I have assigned you task ${named(task)}. ${ownedAs(owner)} ${howToWork(task, list)}`

/** For the agent that had `task`. `now` is the task as it is, unless it was deleted. */
export function withdrawnMessage(task: Task, now: Task | undefined): string {
  const fate = !now
    ? 'I have deleted it'
    : now.owner
      ? `I have given it to ${quoted(now.owner)}`
      : 'It has no owner now'
  return `Do no more work on task ${named(task)}. ${fate}.`
}

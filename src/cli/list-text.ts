import { titleOf, type TaskList } from '../core/tasks/model'
import { fraction, progressOf } from '../core/tasks/progress'
import { publicId } from '../core/tasks/report'
import { standingsOf, stateText, type Standing, type TaskState } from '../core/tasks/standing'
import { oneLine } from '../core/text'

const MARKS: Record<TaskState, string> = {
  pending: '[ ]',
  active: '[>]',
  stalled: '[!]',
  ready: '[ ]',
  blocked: '[#]',
  cycle: '[?]',
  missing: '[?]',
  completed: '[x]',
  cancelled: '[-]',
}

function stateNote(standing: Standing): string | undefined {
  const { state, rollUp } = standing
  if (rollUp) return fraction(rollUp)
  if (state === 'stalled') return 'stalled: in progress, but the agent has stopped'
  const word = stateText(standing)
  return word === 'pending' || state === 'completed' ? undefined : word
}

function taskLine(standing: Standing): string {
  const { task, depth, state } = standing
  const notes = [stateNote(standing), task.priority && `${task.priority} priority`, task.owner && `@${task.owner}`]
  const noted = notes.filter(Boolean).join(', ')
  return '  '.repeat(depth + 1) + oneLine(`${MARKS[state]} ${task.id} ${titleOf(task)}${noted && ` (${noted})`}`)
}

function heading(list: TaskList, lists: TaskList[]): string {
  const owner = list.subagent ? `Sub-agent ${list.subagent.description}` : `List ${publicId(list, lists)}`
  return oneLine(`${list.current ? '' : 'Earlier: '}${owner}: ${fraction(progressOf(list.tasks))} tasks complete`)
}

export function listsAsText(lists: TaskList[]): string {
  if (lists.length === 0) return 'No tasks.'
  return lists.map((list) => [heading(list, lists), ...standingsOf(list).map(taskLine)].join('\n')).join('\n\n')
}

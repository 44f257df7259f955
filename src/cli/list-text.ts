import { titleOf, type TaskList } from '../core/tasks/model'
import { fraction, progressOf } from '../core/tasks/progress'
import { publicId } from '../core/tasks/report'
import { standingsOf, stateWord, type Standing, type TaskState } from '../core/tasks/standing'
import { oneLine } from '../core/text'

const MARKS: Record<TaskState, string> = {
  pending: '[ ]',
  active: '[>]',
  stalled: '[!]',
  blocked: '[#]',
  completed: '[x]',
  cancelled: '[-]',
}

function stateNote(standing: Standing): string | undefined {
  const { state, waitsFor, rollUp } = standing
  if (rollUp) return fraction(rollUp)
  // A log cannot say whether its agent is still running.
  if (state === 'active') return 'in progress when the log ends'
  if (state === 'stalled') return 'stalled: in progress, but the agent has stopped'
  if (state === 'blocked' && waitsFor.length > 0) return `waits for ${waitsFor.join(', ')}`
  const word = stateWord(standing)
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
  if (lists.length === 0) return 'No tasks in this log.'
  return lists.map((list) => [heading(list, lists), ...standingsOf(list).map(taskLine)].join('\n')).join('\n\n')
}

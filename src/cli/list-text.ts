// What `taskdeck tasks` prints for people.
import { styleText } from 'node:util'
import type { LogContents } from '../core/tasks/report'
import { caveatsOf } from '../core/tasks/caveats'
import { tasksInHand } from '../core/tasks/headline'
import { activityOf, estimateOf, TASKS_SOURCE, titleOf, wholeTitleOf, type TaskList } from '../core/tasks/model'
import { phaseCompletion, phaseCount, phaseLine } from '../core/tasks/phase'
import { fraction, mainList, progressOf } from '../core/tasks/progress'
import { isWorthTelling, publicId } from '../core/tasks/report'
import { standingsOf, stateText, type Standing, type TaskState } from '../core/tasks/standing'
import { clip, oneLine } from '../core/text'

type Style = Parameters<typeof styleText>[0]

const MAX_WORK_IN_LINE = 60
const MAX_OWNER_IN_LINE = 24

const MARKS: Record<TaskState, [mark: string, style?: Style]> = {
  pending: ['[ ]'],
  active: ['[>]', 'cyan'],
  stalled: ['[!]', 'yellow'],
  ready: ['[ ]'],
  blocked: ['[#]', 'dim'],
  cycle: ['[?]', 'red'],
  missing: ['[?]', 'yellow'],
  completed: ['[x]', 'green'],
  cancelled: ['[-]', 'dim'],
}

function styled(style: Style | undefined, text: string): string {
  const { NO_COLOR, TERM } = process.env
  const hasColour = process.stdout.isTTY && !NO_COLOR && TERM !== 'dumb'
  return style && text && hasColour ? styleText(style, text, { validateStream: false }) : text
}

function stateNote(standing: Standing): string | undefined {
  const { state, rollUp } = standing
  if (rollUp) return fraction(rollUp)
  if (state === 'stalled') return 'stalled: in progress, but the agent has stopped'
  const word = stateText(standing)
  return word === 'pending' || state === 'completed' ? undefined : word
}

function taskLine(standing: Standing, { source }: TaskList): string {
  const { task, depth, state } = standing
  const notes = [
    stateNote(standing),
    task.priority && `${task.priority} priority`,
    estimateOf(task),
    task.owner && `@${task.owner}`,
  ]
  const noted = oneLine(notes.filter(Boolean).join(', '))
  const [mark, style] = MARKS[state]
  // Only the Task tools have ids that other tasks refer to.
  const title = oneLine(`${source === TASKS_SOURCE ? task.id : ''} ${wholeTitleOf(task)}`)
  return (
    '  '.repeat(depth + 1) +
    [styled(style, mark), title, styled('dim', noted && `(${noted})`)].filter(Boolean).join(' ')
  )
}

function heading(list: TaskList, lists: TaskList[]): string {
  const owner = list.subagent ? `Sub-agent ${list.subagent.description}` : `List ${publicId(list, lists)}`
  return styled(
    'bold',
    oneLine(`${list.current ? '' : 'Earlier: '}${owner}: ${fraction(progressOf(list.tasks))} tasks complete`),
  )
}

export function listsAsText({ lists: all, phase }: LogContents): string {
  const lists = all.filter(isWorthTelling)
  const sections = lists.map((list) =>
    [heading(list, lists), ...standingsOf(list).map((standing) => taskLine(standing, list))].join('\n'),
  )
  if (phase) sections.push(styled('bold', oneLine(`${phaseLine(phase) || 'Progress'}: ${phaseCompletion(phase)}`)))
  return sections.join('\n\n') || 'No tasks.'
}

function workIn(list: TaskList): string {
  const [first, ...others] = tasksInHand(list)
  if (!first) return ''
  const { task, state } = first.standing
  const work = state === 'stalled' ? `Stalled: ${titleOf(task)}` : activityOf(task)
  const notes = [first.whose && clip(oneLine(first.whose), MAX_OWNER_IN_LINE), others.length > 0 && `+${others.length}`]
  const noted = notes.filter(Boolean).join(', ')
  return `${clip(oneLine(work), MAX_WORK_IN_LINE)}${noted && ` (${noted})`}`
}

/** For a status bar: what the strip would say. */
export function listsAsLine({ lists, phase }: LogContents): string {
  const list = mainList(lists)
  const progress = list && progressOf(list.tasks)
  const doubt = list && caveatsOf(list).length > 0 ? '(incomplete)' : ''
  const parts =
    progress?.total && list
      ? [fraction(progress), workIn(list), doubt]
      : phase
        ? [phaseCount(phase), phase.isTotalUnknown && phaseLine(phase) && '·', oneLine(phaseLine(phase))]
        : [doubt ? 'Cannot tell' : 'No tasks']
  // tmux would read a `#` before a letter, a bracket or another `#` as a style, a variable or a command.
  return parts
    .filter(Boolean)
    .join(' ')
    .replace(/#(?=[[{(A-Za-z#])/g, '# ')
}

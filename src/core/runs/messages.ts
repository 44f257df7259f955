// What a run says to its workers and to its lead, and the message of a task's commit.
import { outline } from '../tasks/hierarchy'
import { TASK_DONE_TOOL } from '../tasks/mcp-todos'
import { isClosed, titleOf, type Task } from '../tasks/model'
import { clip, oneLine, withoutEscapeCodes, withoutMentions } from '../text'
import type { RunState, WorkerMessage } from './model'
import { leavesOf } from './plan'
import { taskOn } from './scheduler'

const MAX_SUBJECT = 200
const REPORT = `call ${TASK_DONE_TOOL} with a short summary, and end your turn`

/** Others' words go in as they are, but for an `@` that would attach a file. */
const quoted = (text: string) => withoutMentions(withoutEscapeCodes(text).trim(), '\\@')
const title = (task: Task) => quoted(oneLine(titleOf(task)))
const section = (heading: string, body: string | undefined) => (body?.trim() ? `## ${heading}\n${body}` : [])

function planLines(tasks: Task[], ownId: string): string {
  const lines = outline(tasks).map(({ task, depth }) => {
    const after = task.blockedBy.length > 0 && `after ${task.blockedBy.join(', ')}`
    const notes = [task.id === ownId ? 'yours' : isClosed(task) && task.status, after].filter(Boolean).join('; ')
    return `${'  '.repeat(depth)}${task.id}. ${title(task)}${notes && ` (${notes})`}`
  })
  return lines.join('\n')
}

function earlierWork(run: RunState, tasks: Task[], id: string): string {
  const blockers = taskOn(leavesOf(tasks), id)?.blockedBy.flatMap((other) => taskOn(tasks, other) ?? []) ?? []
  const lines = blockers.map((blocker) => {
    const { stage, summary } = run.tasks[blocker.id] ?? run.earlier[blocker.id] ?? {}
    const fate = stage?.kind === 'skipped' ? 'Skipped, so none of its work is there.' : (summary ?? 'No summary.')
    return `${blocker.id}. ${title(blocker)}\n${quoted(fate)}`
  })
  return lines.join('\n\n')
}

/** A worker's first message. Its first line is a public contract. */
export function briefFor(task: Task, run: RunState, tasks: Task[], request: string | undefined): string {
  const { check } = run.options
  const howToWork = [
    'Do this one task and no other: other agents do the rest, at the same time. You are in a git worktree of your own, so change no file outside it.',
    'Your task tools keep a list of your own steps, and not the plan.',
    `Leave your changes in the files, and make no commit or branch: they are committed and merged for you${check ? `, once this passes: ${quoted(check)}` : '.'}`,
    `When the task is done, ${REPORT}. The agents whose tasks wait for yours are given that summary.`,
  ]
  return [
    `Task #${task.id}: ${title(task)}`,
    quoted(task.description ?? '') || [],
    section('How to work', howToWork.join('\n')),
    section('What the user asked for', request && quoted(request)),
    section('The whole plan', planLines(tasks, task.id)),
    section('The tasks that yours waited for', earlierWork(run, tasks, task.id)),
  ]
    .flat()
    .join('\n\n')
}

/** For a worker that has had its first message. */
export function followUp(message: WorkerMessage, { options }: RunState): string {
  switch (message.kind) {
    case 'reminder':
      return `You have stopped without reporting. Finish your task if it is not done. Then ${REPORT}.`
    case 'conflict':
      return [
        'Other tasks have been merged into your worktree, and these files conflict with your work:',
        ...message.paths.map((path) => `- ${quoted(oneLine(path))}`),
        `Resolve each conflict so that both sides' work is kept, and leave no conflict marker. Run no git command to finish or abort the merge. Then ${REPORT}.`,
      ].join('\n')
    case 'failed-check':
      return [
        `The check failed in your worktree, which now has the other tasks' work too. It ${message.exit}: ${quoted(options.check ?? '')}`,
        `<output>\n${quoted(message.output)}\n</output>`,
        `Fix the cause. Then ${REPORT}.`,
      ].join('\n\n')
    default:
      return `Go on with your task from where it stands in your worktree. When it is done, ${REPORT}.`
  }
}

export function leadNotice({ tasks, options }: RunState, isCopy: boolean): string {
  return [
    `Taskdeck is running tasks ${Object.keys(tasks).join(', ')} of ${isCopy ? 'a copy of ' : ''}your list, each with an agent and a git worktree of its own.`,
    `It merges their work into the branch ${quoted(options.branch)}, and not into your folder.`,
    'Do not work on those tasks, and do not change their status or owner. Any task that you add while this goes on is run in the same way.',
    'There is nothing for you to do now.',
  ].join(' ')
}

export function commitMessage(task: Task | undefined, id: string, summary = ''): string {
  const subject = task ? clip(oneLine(titleOf(task)), MAX_SUBJECT) : `Task ${id}`
  const body = summary.trim().split('\n').map(oneLine).join('\n')
  return body ? `${subject}\n\n${body}\n` : `${subject}\n`
}

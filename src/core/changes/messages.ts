// What the agent is told of a review.
import { plural, withoutMentions } from '../text'
import type { Comment } from './review'
import { nameOf, type Tasks } from './selection'

const MAX_NAMED = 20

export function listed(paths: string[]): string {
  const more = paths.length - MAX_NAMED
  return [...paths.slice(0, MAX_NAMED), ...(more > 0 ? [`and ${more} more`] : [])].join(', ')
}

function linesOf({ side, from, to = from }: Comment): string {
  if (from === undefined) return ''
  return `, ${side === 'old' ? 'removed ' : ''}${to === from ? `line ${from}` : `lines ${from}-${to}`}`
}

/** The fence is longer than any in the code. */
function fenced(lines: string[]): string[] {
  const longest = Math.max(2, ...[...lines.join('\n').matchAll(/`+/g)].map(([run]) => run.length))
  const fence = '`'.repeat(longest + 1)
  return lines.length > 0 ? [`${fence}diff`, ...lines, fence] : []
}

/** Only the person's own words can mention a file. In quoted code, a word joiner before the `@` stops that. */
export function commentsMessage(comments: Comment[], tasks: Tasks, closing: string[] = []): string {
  const parts = comments.map((comment, index) => {
    const task = tasks.has(comment.scope) ? ` (${nameOf(comment.scope, tasks)})` : ''
    const heading = withoutMentions(`${index + 1}. ${comment.path}${linesOf(comment)}${task}`)
    const code = comment.quoted.map((line) => withoutMentions(line, '\u2060@'))
    return [heading, ...fenced(code), comment.text.trim()].join('\n')
  })
  return [`I have reviewed your changes, and have ${plural(comments.length, 'comment')}.`, ...parts, ...closing].join(
    '\n\n',
  )
}

export const REPORT_AGAIN = 'When you have dealt with them, and the task is done, call task_done.'

export const onRunBranch = (branch: string) =>
  withoutMentions(
    `What the workers of your run wrote went to the branch ${branch}, and has not been merged into your folder.`,
  )

export const undoneMessage = (title: string, paths: string[], isReopened: boolean) =>
  `The user has undone ${title}. These files no longer hold that work: ${listed(paths)}.` +
  `${isReopened ? ' The task is pending again.' : ''} Do not redo it unless you are asked to.`

export const broughtBackMessage = (title: string, paths: string[]) =>
  `The user has brought back ${title}, which had been undone. These files hold that work again: ${listed(paths)}.`

/** `done` is what the user was told. */
export const finishedMessage = (done: string, isRun: boolean) =>
  isRun
    ? `The user has ended the run of your task list. ${done}`
    : `The user has finished your worktree. ${done} You are in a new worktree, which may not hold that work.`

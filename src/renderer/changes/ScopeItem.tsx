import { Check, MessageSquare, TriangleAlert } from 'lucide-react'
import type { ScopeSummary } from '../../core/changes/review'
import { TASKS_SOURCE } from '../../core/tasks/model'
import { stateWord } from '../../core/tasks/standing'
import { plural } from '../../core/text'
import { shortId } from '../acts/task-changes'
import { Counts } from '../common/Counts'
import { Spoken } from '../common/Spoken'
import { StateIcon } from '../common/StateIcon'
import type { ShownFile } from './diff-store'
import { Path } from './FileHeader'
import { COMMENTS, type ScopeRow } from './scope-rows'

function Outcome({ row: { scope, task }, summary }: { row: ScopeRow; summary: ScopeSummary | undefined }) {
  const { files = 0, added = 0, removed = 0, undoneIn, commit, isReviewed, isIncomplete } = summary ?? {}
  if (files === 0) {
    if (undoneIn) return 'undone'
    if (scope === COMMENTS || (task && task.standing.task.status !== 'completed')) return null
    // The commit of a task that has just been merged is still being read.
    if (task?.inRun && !summary) return null
    return isIncomplete ? 'none seen' : 'no change'
  }
  if (summary?.isDiscarded) return 'discarded'
  if (commit?.isOurs || (commit && isReviewed))
    return <code title={`Committed as ${commit.id}`}>{shortId(commit.id)}</code>
  if (isReviewed) return 'reviewed'
  return (
    <>
      {commit && <code title={`Found in commit ${commit.id}`}>{shortId(commit.id)} </code>}
      {added + removed > 0 ? <Counts added={added} removed={removed} /> : plural(files, 'file')}
    </>
  )
}

function CommentCount({ count }: { count: number }) {
  if (count === 0) return null
  return (
    <span className="scope-comments" role="img" aria-label={plural(count, 'comment')}>
      <MessageSquare size={12} aria-hidden /> {count}
    </span>
  )
}

export function ScopeLabel({ row, summary, comments }: { row: ScopeRow; summary?: ScopeSummary; comments: number }) {
  const { task, title } = row
  return (
    <>
      {task && <StateIcon state={task.standing.state} />}
      {task?.list.source === TASKS_SOURCE && (
        <span className="task-id" aria-hidden>
          {task.standing.task.id}
        </span>
      )}
      <span className="scope-title truncate" title={title}>
        {title}
      </span>
      <Spoken text={task && stateWord(task.standing)} />
      <CommentCount count={comments} />
      <span className="scope-outcome">
        <Outcome row={row} summary={summary} />
      </span>
    </>
  )
}

export function FileLabel({ shown: { file }, comments }: { shown: ShownFile; comments: number }) {
  return (
    <>
      <Path path={file.path} />
      <span className="spacer" />
      <CommentCount count={comments} />
      {file.doubt && <TriangleAlert size={12} data-tone="attention" role="img" aria-label="in doubt" />}
      {file.mark === 'changed' && <span data-tone="attention">changed</span>}
      {file.mark === 'reviewed' && <Check size={13} className="scope-reviewed" role="img" aria-label="reviewed" />}
    </>
  )
}

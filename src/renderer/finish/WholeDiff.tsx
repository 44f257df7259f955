import { useCallback, useState } from 'react'
import { tallyOf, type FileChange } from '../../core/changes/files'
import { diffOfHunks, type DiffLine } from '../../core/log/diffs'
import type { FinishPreview } from '../../core/runs/finishing'
import { messageOf, plural } from '../../core/text'
import { FileLine } from '../acts/FileLine'
import { shortId } from '../acts/task-changes'
import { factsOf, whyFolded } from '../changes/facts'
import { Counts } from '../common/Counts'
import { Diff } from '../common/Diff'
import { Literal } from '../common/Literal'
import { useLatestAnswer } from '../common/useLatestAnswer'
import { ask } from '../state/host'

/** Each open file costs the host a few runs of git, so the later ones wait until they are asked for. */
const FILES_OPEN_AT_FIRST = 20
const FILES_AT_A_TIME = 300
const MAX_COMMITS_SHOWN = 100

const keyOf = ({ path, before, after }: FileChange) => [path, before?.oid, after?.oid].join(' ')

function Lines({ agentId, file }: { agentId: string; file: FileChange }) {
  // A new preview has new objects for the same versions, which need not be read again.
  const [step] = useState(file)
  const answer = useLatestAnswer<{ diff?: DiffLine[]; error?: string }>(
    useCallback(
      () =>
        ask({ type: 'read-finish-hunks', agentId, file: step }).then(
          (hunks) => ({ diff: diffOfHunks(hunks.map((hunk) => ({ ...hunk }))) }),
          (error) => ({ error: messageOf(error) }),
        ),
      [agentId, step],
    ),
  )
  if (answer?.diff) return <Diff diff={answer.diff} path={file.path} />
  return <p className={answer ? 'danger' : 'muted'}>{answer?.error ?? 'Reading…'}</p>
}

function File({ agentId, file, startsOpen }: { agentId: string; file: FileChange; startsOpen: boolean }) {
  const [isOpen, setOpen] = useState(startsOpen && whyFolded(file) === undefined)
  const hasLines = file.kind === 'link' || file.added + file.removed > 0
  const facts = file.kind === 'too-large' ? ['Too large to show.'] : factsOf(file)
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <FileLine file={file} />
      </summary>
      {facts.length > 0 && <p className="muted">{facts.join(' ')}</p>}
      {isOpen && hasLines && <Lines agentId={agentId} file={file} />}
    </details>
  )
}

/** All that a merge would bring: its commits, and every file. */
export function WholeDiff({ agentId, preview: { commits, files } }: { agentId: string; preview: FinishPreview }) {
  const [count, setCount] = useState(FILES_AT_A_TIME)
  if (commits.length + files.length === 0) return <p className="muted">There is no change to merge.</p>
  const { added, removed } = tallyOf(files)
  const earlier = commits.length - MAX_COMMITS_SHOWN
  return (
    <div className="finish-diff selectable" role="group" aria-label="Changes" tabIndex={0}>
      <p className="finish-tally">
        {commits.length > 0 && `${plural(commits.length, 'commit')} · `}
        {plural(files.length, 'file')} <Counts added={added} removed={removed} />
      </p>
      {commits.length > 0 && (
        <ul className="act-list" aria-label="Commits">
          {earlier > 0 && <li className="muted">{plural(earlier, 'earlier commit')}</li>}
          {commits.slice(-MAX_COMMITS_SHOWN).map(({ id, subject }) => (
            <li key={id}>
              <code className="muted">{shortId(id)}</code> <Literal text={subject} by="phrase" />
            </li>
          ))}
        </ul>
      )}
      {files.slice(0, count).map((file, index) => (
        <File key={keyOf(file)} agentId={agentId} file={file} startsOpen={index < FILES_OPEN_AT_FIRST} />
      ))}
      {files.length > count && (
        <button type="button" className="link" onClick={() => setCount(count + FILES_AT_A_TIME)}>
          Show more of {plural(files.length - count, 'other file')}
        </button>
      )}
    </div>
  )
}

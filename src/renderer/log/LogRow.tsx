import { memo, useDeferredValue } from 'react'
import { isolated } from '../../core/invisibles'
import { titleOf } from '../../core/tasks/model'
import { stateWord } from '../../core/tasks/standing'
import { clip, oneLine, plural } from '../../core/text'
import { Literal } from '../common/Literal'
import { Markdown } from '../common/Markdown'
import { ProblemText } from '../common/ProblemText'
import { Prose } from '../common/Prose'
import { StateIcon } from '../common/StateIcon'
import { RewindButton } from '../rewind/RewindButton'
import { TaskTime } from '../tasks/TaskTime'
import { FoldLine } from './FoldLine'
import { NoticeRow } from './NoticeRow'
import { entryKey, type Row } from './rows'
import { ToolRow } from './ToolRow'

const MAX_PROMPT_SHOWN = 200

/** Parsing a long answer on every token would hold up typing. */
function StreamedText({ text }: { text: string }) {
  return <Markdown text={useDeferredValue(text)} />
}

type EntryProps = Pick<Extract<Row, { kind: 'entry' }>, 'entry' | 'isOpen' | 'ownList'> & {
  onToggle: (key: string) => void
}

/** The log is laid out again at each change and each key, and nearly all of its rows stay as they were. */
const EntryRow = memo(function EntryRow({ entry, isOpen, ownList, onToggle: toggle }: EntryProps) {
  const onToggle = () => toggle(entryKey(entry))
  switch (entry.kind) {
    case 'prompt':
      return (
        <div className="log-prompt">
          <Prose text={entry.text} />
          {entry.abandonedWith === undefined && <RewindButton entryId={entry.id} />}
        </div>
      )
    case 'mail':
      return (
        <div className="log-mail">
          <span className="muted">From {isolated(entry.from)}</span>
          <Prose text={entry.text} />
        </div>
      )
    case 'text':
      return <StreamedText text={entry.text} />
    case 'thinking':
      return (
        <div className="muted">
          <FoldLine isOpen={isOpen} onToggle={onToggle}>
            <em>{entry.streaming ? 'Thinking…' : 'Thinking'}</em>
          </FoldLine>
          {isOpen && <Prose className="log-detail" text={entry.text} />}
        </div>
      )
    case 'tool':
      return <ToolRow call={entry} ownList={ownList} isOpen={isOpen} onToggle={onToggle} />
    case 'output':
      return entry.text.startsWith('#') ? <Markdown text={entry.text} /> : <Prose className="muted" text={entry.text} />
    case 'plain':
      return (
        <pre className={entry.isError ? 'log-stderr' : undefined}>
          <Literal text={entry.text} by="phrase" />
        </pre>
      )
    case 'notice':
      return <NoticeRow notice={entry} />
    case 'problem':
      return <ProblemText problem={entry.problem} />
  }
})

export function LogRow({ row, onToggle }: { row: Row; onToggle: (key: string) => void }) {
  if (row.kind === 'entry')
    return <EntryRow entry={row.entry} isOpen={row.isOpen} ownList={row.ownList} onToggle={onToggle} />

  if (row.kind === 'abandoned') {
    return (
      <div className="muted">
        <FoldLine isOpen={row.fold.isOpen} onToggle={() => onToggle(row.key)}>
          <em>{plural(row.fold.count, 'turn')} abandoned</em>{' '}
          <span className="truncate">{isolated(clip(oneLine(row.prompt), MAX_PROMPT_SHOWN))}</span>
        </FoldLine>
      </div>
    )
  }

  const { fold } = row
  const calls = fold && (
    <FoldLine isOpen={fold.isOpen} onToggle={() => onToggle(fold.key)}>
      <span className="muted">{plural(fold.count, 'task call')}</span>
    </FoldLine>
  )
  if (row.kind === 'fold') return calls

  const { standing } = row
  return (
    <div className="task-mark">
      <StateIcon state={standing.state} />
      <h2 className="truncate" title={`${isolated(titleOf(standing.task))}: ${stateWord(standing)}`}>
        {titleOf(standing.task)}
      </h2>
      {!standing.rollUp && <TaskTime tasks={[standing.task]} prefix="· " />}
      <hr />
      {calls}
    </div>
  )
}

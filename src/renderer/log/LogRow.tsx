import { memo } from 'react'
import { isolated } from '../../core/invisibles'
import { clip, oneLine, plural, withoutEscapeCodes } from '../../core/text'
import { useAgentId } from '../agent/agent-id'
import { CopyButton } from '../common/CopyButton'
import { InParts } from '../common/Deferred'
import { Markdown, MarkdownPart } from '../common/Markdown'
import { Output } from '../common/Output'
import { ProblemText } from '../common/ProblemText'
import { Prose } from '../common/Prose'
import { WithCode } from '../common/WithCode'
import { RewindButton } from '../rewind/RewindButton'
import { useView } from '../state/ui'
import { ClockTime } from './ClockTime'
import { FoldLine } from './FoldLine'
import { NoticeRow } from './NoticeRow'
import { RanCommand } from './RanCommand'
import { entryKey, type Row } from './rows'
import { TaskMark } from './TaskMark'
import { ToolRow } from './ToolRow'

const MAX_PROMPT_SHOWN = 200

const ReplyPart = memo(function ReplyPart({
  reply,
  parts,
  index,
}: Pick<Extract<Row, { kind: 'reply' }>, 'reply' | 'parts' | 'index'>) {
  const [part, next] = [parts[index], parts[index + 1]]
  return (
    <div className="log-reply">
      {part && <MarkdownPart {...part} goesOn={next?.isContinued} isGrowing={reply.streaming && !next} />}
      <span className="log-margin">
        {(index === 0 || !next) && !reply.streaming && <CopyButton what="reply" text={() => reply.text} />}
        {index === 0 && <ClockTime at={reply.at} />}
      </span>
    </div>
  )
})

function NewLine() {
  const since = useView(useAgentId(), ({ fresh }) => fresh?.since)
  return (
    <div className="task-mark log-new">
      <span>
        New since <ClockTime at={since} />
      </span>
      <hr />
    </div>
  )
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
        <>
          {entry.ran?.map((ran, index) => (
            <RanCommand key={index} ran={ran} />
          ))}
          <div className="log-prompt">
            <Prose text={entry.text} />
            <span className="log-margin">
              {entry.abandonedWith === undefined && <RewindButton entryId={entry.id} />}
              <ClockTime at={entry.at} />
            </span>
          </div>
        </>
      )
    case 'mail':
      return (
        <div className="log-mail">
          <span className="muted">
            From {isolated(entry.from)} <ClockTime at={entry.at} />
          </span>
          <Prose text={entry.text} />
        </div>
      )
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
      return entry.text.startsWith('#') ? (
        <Markdown text={withoutEscapeCodes(entry.text)} />
      ) : (
        <pre className="muted">
          <InParts text={withoutEscapeCodes(entry.text)} draw={(part) => <WithCode text={part} />} />
        </pre>
      )
    case 'plain':
      return (
        <pre className={entry.isError ? 'log-stderr' : undefined}>
          <Output text={entry.text} />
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

  if (row.kind === 'reply') return <ReplyPart reply={row.reply} parts={row.parts} index={row.index} />
  if (row.kind === 'new') return <NewLine />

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
      <span className="muted">{(row.kind === 'fold' && row.summary) || plural(fold.count, 'task call')}</span>
    </FoldLine>
  )
  return row.kind === 'fold' ? (
    calls
  ) : (
    <TaskMark listId={row.listId} standing={row.standing}>
      {calls}
    </TaskMark>
  )
}

import type { ToolEntry } from '../../core/conversation/entries'
import type { TaskList } from '../../core/tasks/model'
import { fraction, progressOf } from '../../core/tasks/progress'
import { ToolInput } from '../common/ToolInput'
import { FoldLine } from './FoldLine'

interface Props {
  call: ToolEntry
  /** The list of the sub-agent that this call started. */
  ownList?: TaskList
  isOpen: boolean
  onToggle: () => void
}

export function ToolRow({ call, ownList, isOpen, onToggle }: Props) {
  const { name, target, state, outcome, input, diff, result } = call
  const tasks = ownList && `${fraction(progressOf(ownList.tasks))} tasks`
  const notes = [tasks, state !== 'done' && state, outcome].filter(Boolean).join(' · ')
  const wentWrong = state === 'failed' || state === 'denied'

  return (
    <div className={call.isBookkeeping && !wentWrong ? 'muted' : undefined}>
      <FoldLine isOpen={isOpen} onToggle={onToggle}>
        <strong>{name}</strong> <span className="truncate">{target}</span>{' '}
        {notes && <span className={`tool-notes truncate ${wentWrong ? 'danger' : 'muted'}`}>{notes}</span>}
      </FoldLine>
      {isOpen && (
        <div className="log-detail">
          <ToolInput input={input} diff={diff} />
          {result && <pre className="tool-result">{result}</pre>}
        </div>
      )}
    </div>
  )
}

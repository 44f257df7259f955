import { ChevronRight } from 'lucide-react'
import { asText } from '../../core/json'
import type { ToolEntry } from '../../core/log/entries'
import { hasProseTarget, isCommand, labelOfTool } from '../../core/log/tool-summary'
import { isolated } from '../../core/invisibles'
import type { TaskList } from '../../core/tasks/model'
import { fraction, progressOf } from '../../core/tasks/progress'
import { useAgentId } from '../agent/agent-id'
import { CopyButton } from '../common/CopyButton'
import { Counts } from '../common/Counts'
import { FileLink } from '../common/FileLink'
import { Literal } from '../common/Literal'
import { WithCode } from '../common/WithCode'
import { ask } from '../state/host'
import { RunningOutput, Tail } from './CommandOutput'
import { FoldLine } from './FoldLine'
import { ToolDetail } from './ToolDetail'

interface Props {
  call: ToolEntry
  /** The list of the sub-agent that this call started. */
  ownList?: TaskList
  isOpen: boolean
  onToggle: () => void
}

function Notes({ text, wentWrong }: { text: string; wentWrong: boolean }) {
  const [, added, removed = 0] = /^\+(\d+)(?: -(\d+))?$/.exec(text) ?? []
  if (added) return <Counts added={Number(added)} removed={Number(removed)} />
  return (
    text && (
      <span className={`tool-notes truncate ${wentWrong ? 'danger' : 'muted'}`}>
        <WithCode text={text} draw={(words) => words} />
      </span>
    )
  )
}

export function ToolRow({ call, ownList, isOpen, onToggle }: Props) {
  const { callId, name, target, state, outcome, file, job, tail } = call
  const agentId = useAgentId()
  const tasks = ownList && `${fraction(progressOf(ownList.tasks))} tasks`
  const jobEnd = state === 'done' && outcome && job?.end
  const told = [tasks, state !== 'done' && state, outcome && isolated(outcome), jobEnd].filter(Boolean).join(' · ')
  const wentWrong = state === 'failed' || state === 'denied' || jobEnd === 'failed'
  const label = labelOfTool(name)
  const notes = <Notes text={told} wentWrong={wentWrong} />
  const shownTarget = <span className="truncate">{hasProseTarget(name) ? target : <Literal text={target} />}</span>
  // The line has only the start of a long command, and on one line.
  const wholeCommand = async () => asText((await ask({ type: 'read-call', agentId, callId })).input.command) ?? ''

  return (
    <div className={call.isBookkeeping && !wentWrong ? 'muted' : undefined}>
      <div className="tool-line" data-open={isOpen || undefined}>
        {file ? (
          <>
            <FoldLine isOpen={isOpen} onToggle={onToggle} label={`${label} ${target} ${told}`.trim()}>
              <strong>{label}</strong>
            </FoldLine>{' '}
            <FileLink {...file}>{shownTarget}</FileLink>{' '}
            {/* For the pointer. The keyboard has the button at the start of the line. */}
            <span className="fold-line" onClick={onToggle}>
              {notes}
              <ChevronRight size={12} aria-hidden />
            </span>
          </>
        ) : (
          <FoldLine isOpen={isOpen} onToggle={onToggle}>
            <strong>{label}</strong> {shownTarget} {notes}
          </FoldLine>
        )}
        {isCommand(name) && !isOpen && <CopyButton what="command" text={wholeCommand} />}
      </div>
      {isOpen ? <ToolDetail call={call} /> : <Tail tail={tail} onOpen={onToggle} />}
      {job && state === 'running' && <RunningOutput callId={callId} isOpen={isOpen} onOpen={onToggle} />}
    </div>
  )
}

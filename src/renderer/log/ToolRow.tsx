import { useEffect, useState } from 'react'
import type { ToolDetail, ToolEntry } from '../../core/log/entries'
import { hasProseTarget } from '../../core/log/tool-summary'
import { isolated } from '../../core/invisibles'
import type { TaskList } from '../../core/tasks/model'
import { fraction, progressOf } from '../../core/tasks/progress'
import { messageOf } from '../../core/text'
import { Literal } from '../common/Literal'
import { ToolInput } from '../common/ToolInput'
import { ask } from '../state/host'
import { useHostState } from '../state/host-state'
import { FoldLine } from './FoldLine'

interface Props {
  call: ToolEntry
  /** The list of the sub-agent that this call started. */
  ownList?: TaskList
  isOpen: boolean
  onToggle: () => void
}

function Detail({ call }: { call: ToolEntry }) {
  const { callId, storedAt } = call
  const agentId = useHostState((state) => state.selectedId) ?? ''
  // If an open call's detail moves to disk, the old detail stays on screen until the stored one has come.
  const [detail, setDetail] = useState<ToolDetail>(call)
  if (!storedAt && detail !== call) setDetail(call)
  useEffect(() => {
    if (storedAt)
      ask({ type: 'read-call', agentId, callId }).then(setDetail, (error: unknown) =>
        setDetail({ input: {}, result: messageOf(error) }),
      )
  }, [agentId, callId, storedAt])
  return (
    <div className="log-detail">
      <ToolInput input={detail.input} diff={detail.diff} />
      {detail.result && (
        <pre className="tool-result" tabIndex={0}>
          <Literal text={detail.result.replaceAll('\r\n', '\n')} by="phrase" />
        </pre>
      )}
    </div>
  )
}

export function ToolRow({ call, ownList, isOpen, onToggle }: Props) {
  const { name, target, state, outcome } = call
  const tasks = ownList && `${fraction(progressOf(ownList.tasks))} tasks`
  const notes = [tasks, state !== 'done' && state, outcome && isolated(outcome)].filter(Boolean).join(' · ')
  const wentWrong = state === 'failed' || state === 'denied'

  return (
    <div className={call.isBookkeeping && !wentWrong ? 'muted' : undefined}>
      <FoldLine isOpen={isOpen} onToggle={onToggle}>
        <strong>{name}</strong>{' '}
        <span className="truncate">{hasProseTarget(name) ? target : <Literal text={target} />}</span>{' '}
        {notes && <span className={`tool-notes truncate ${wentWrong ? 'danger' : 'muted'}`}>{notes}</span>}
      </FoldLine>
      {isOpen && <Detail call={call} />}
    </div>
  )
}

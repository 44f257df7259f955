import { useEffect, useState } from 'react'
import { asText } from '../../core/json'
import type { ToolDetail as Detail, ToolEntry } from '../../core/log/entries'
import { IN_BACKGROUND, isCommand, restOfInput } from '../../core/log/tool-summary'
import { messageOf } from '../../core/text'
import { useAgentId } from '../agent/agent-id'
import { CodeBlock } from '../common/CodeBlock'
import { Markdown } from '../common/Markdown'
import { OutputBox } from '../common/Output'
import { ToolInput } from '../common/ToolInput'
import { ask } from '../state/host'
import { BackgroundOutput } from './CommandOutput'

function useDetail(call: ToolEntry): Detail {
  const { callId, storedAt } = call
  const agentId = useAgentId()
  // If an open call's detail moves to disk, the old detail stays on screen until the stored one has come.
  const [detail, setDetail] = useState<Detail>(call)
  if (!storedAt && detail !== call) setDetail(call)
  useEffect(() => {
    if (storedAt)
      ask({ type: 'read-call', agentId, callId }).then(setDetail, (error: unknown) =>
        setDetail({ input: {}, result: messageOf(error) }),
      )
  }, [agentId, callId, storedAt])
  return detail
}

/** All that an opened call has beyond its line. */
export function ToolDetail({ call }: { call: ToolEntry }) {
  const { name, callId, file, job, state, outcome } = call
  const { input, diff, result } = useDetail(call)
  const command = isCommand(name) ? asText(input.command) : undefined
  const plan = name === 'ExitPlanMode' ? asText(input.plan) : undefined
  const rest = restOfInput(call, input)
  // That an edit has worked is plain from its diff.
  const saysNoMore = state === 'done' && (diff !== undefined || plan !== undefined)
  return (
    <div className="log-detail">
      {command !== undefined && <CodeBlock text={command} language="bash" what="command" />}
      {plan !== undefined ? (
        <Markdown text={plan} />
      ) : diff ? (
        <div className="tool-result" tabIndex={0}>
          <ToolInput input={rest} diff={diff} path={file?.path} />
        </div>
      ) : (
        <ToolInput input={rest} />
      )}
      {job && outcome === IN_BACKGROUND ? (
        <BackgroundOutput callId={callId} isRunning={job.end === undefined} />
      ) : (
        result && !saysNoMore && <OutputBox text={result} opensAtEnd={state === 'failed'} />
      )}
    </div>
  )
}

// What shows under a command without its being opened: the end of its output while it runs, or after it has failed.
import type { ToolEntry } from '../../core/log/entries'
import { tailOf } from '../../core/log/results'
import { plural } from '../../core/text'
import { useAgentId } from '../agent/agent-id'
import { focusPrompt } from '../common/focus'
import { Output, OutputBox } from '../common/Output'
import { tell } from '../state/host'
import { useLiveOutput } from './useLiveOutput'

export function Tail({ tail, onOpen }: { tail: ToolEntry['tail']; onOpen: () => void }) {
  return (
    tail && (
      <div className="log-detail">
        {tail.earlierLines > 0 && (
          <button className="muted log-earlier" onClick={onOpen}>
            … {plural(tail.earlierLines, 'earlier line')}
          </button>
        )}
        <pre>
          <Output text={tail.text} />
        </pre>
      </div>
    )
  )
}

/** Of a command that the agent is waiting for. */
export function RunningOutput({ callId, isOpen, onOpen }: { callId: string; isOpen: boolean; onOpen: () => void }) {
  const agentId = useAgentId()
  const output = useLiveOutput(agentId, callId, true)
  // A version that cannot give the output cannot send a command to the background either.
  if (typeof output !== 'string') return null
  const sendToBackground = () => {
    focusPrompt()
    void tell({ type: 'send-to-background', agentId, callId })
  }
  return (
    <>
      {isOpen ? (
        <div className="log-detail">
          <OutputBox text={output} opensAtEnd />
        </div>
      ) : (
        <Tail tail={tailOf(output)} onOpen={onOpen} />
      )}
      <button className="link log-action" onClick={sendToBackground}>
        Send to the background
      </button>
    </>
  )
}

/** Of a command that runs, or ran, in the background. */
export function BackgroundOutput({ callId, isRunning }: { callId: string; isRunning: boolean }) {
  const output = useLiveOutput(useAgentId(), callId, isRunning)
  if (output === undefined) return null
  if (output) return <OutputBox text={output} opensAtEnd />
  return <p className="muted">{output === null ? 'Its output cannot be read here.' : 'It has printed nothing.'}</p>
}

import { TriangleAlert } from 'lucide-react'
import type { Notice } from '../../core/formats/events'
import { failedAmong } from '../../core/agent/servers'
import { useAgentId } from '../agent/agent-id'
import { reconnectServer } from '../commands/actions'
import { resetSentence } from '../common/reset-time'
import { Quoted, WithCode } from '../common/WithCode'
import { useAgent } from '../state/host-state'

function Reconnect({ server }: { server: string }) {
  const agentId = useAgentId()
  const hasFailed = useAgent(agentId, ({ info }) => failedAmong(info.facts.servers).includes(server))
  return (
    hasFailed && (
      <button className="link" onClick={() => reconnectServer(agentId, server)}>
        Reconnect
      </button>
    )
  )
}

export function NoticeRow({ notice: { text, detail, isWarning, resetsAt, server } }: { notice: Notice }) {
  return (
    <div className="log-notice" data-warning={isWarning}>
      {isWarning && <TriangleAlert size={13} role="img" aria-label="Warning" />}
      <div>
        <p>
          <WithCode text={text} />
          {resetSentence(resetsAt)} {server !== undefined && <Reconnect server={server} />}
        </p>
        {detail && (
          <pre>
            <Quoted text={detail} />
          </pre>
        )}
      </div>
    </div>
  )
}

import { TriangleAlert } from 'lucide-react'
import type { Notice } from '../../core/formats/events'
import { failedAmong } from '../../core/agent/servers'
import { withoutDirectionControls } from '../../core/invisibles'
import { reconnectServer } from '../commands/actions'
import { Literal } from '../common/Literal'
import { resetSentence } from '../common/reset-time'
import { useAgent, useHostState } from '../state/host-state'

function Reconnect({ server }: { server: string }) {
  const agentId = useHostState((state) => state.selectedId) ?? ''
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
          {withoutDirectionControls(text)}
          {resetSentence(resetsAt)} {server !== undefined && <Reconnect server={server} />}
        </p>
        {detail && (
          <pre>
            <Literal text={detail} by="phrase" />
          </pre>
        )}
      </div>
    </div>
  )
}

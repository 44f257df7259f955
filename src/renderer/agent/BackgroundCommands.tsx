import { useState } from 'react'
import type { AgentInfo } from '../../core/agent/info'
import { isLiveConversation } from '../../core/agent/status'
import { focusPrompt } from '../common/focus'
import { Literal } from '../common/Literal'
import { toggled } from '../common/toggled'
import { BackgroundOutput } from '../log/CommandOutput'
import { FoldLine } from '../log/FoldLine'
import { tell } from '../state/host'

/** The commands that an agent has left running, such as a server. */
export function BackgroundCommands({ info }: { info: AgentInfo }) {
  const { id: agentId, session } = info
  const [opened, setOpened] = useState<string[]>([])
  if (!session?.commands || !isLiveConversation(info)) return null
  const stop = (callId: string) => {
    focusPrompt()
    void tell({ type: 'stop-command', agentId, callId })
  }
  return (
    <ul className="background-commands" aria-label="Background commands">
      {session.commands.map(({ callId, command }) => (
        <li key={callId}>
          <div className="tool-line">
            <span className="chip">In the background</span>
            <FoldLine isOpen={opened.includes(callId)} onToggle={() => setOpened(toggled(opened, callId))}>
              <span className="truncate">
                <Literal text={command} />
              </span>
            </FoldLine>
            <span className="spacer" />
            {/* The second click of a double click would land on the next command's button. */}
            <button className="link" onClick={({ detail }) => detail < 2 && stop(callId)}>
              Stop
            </button>
          </div>
          {opened.includes(callId) && (
            <div className="log-detail selectable">
              <BackgroundOutput callId={callId} isRunning />
            </div>
          )}
        </li>
      ))}
    </ul>
  )
}

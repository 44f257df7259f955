import './outbox.css'
import type { TypedCommand } from '../../core/agent/info'
import { focusPrompt } from '../common/focus'
import { RanCommand } from '../log/RanCommand'
import { tell } from '../state/host'

/** The commands that were run with `!`. Each moves into the log with the message that takes it to the agent. */
export function TypedCommands({ agentId, commands }: { agentId: string; commands: TypedCommand[] | undefined }) {
  if (!commands) return null
  const drop = ({ id: commandId, isRunning = false }: TypedCommand) => {
    focusPrompt()
    void tell({ type: 'drop-typed', agentId, commandId, isRunning })
  }
  return (
    <ul className="outbox" aria-label="Commands that the agent has not been shown">
      {commands.map((command) => (
        <li key={command.id}>
          <RanCommand ran={command}>
            <div className="outbox-actions">
              <span className="chip">
                {command.isRunning ? 'running' : `Goes with your ${command.isOnItsWay ? 'queued' : 'next'} message`}
              </span>
              {/* The second click of a double click on Stop would discard. */}
              <button
                className="link"
                hidden={command.isOnItsWay}
                onClick={({ detail }) => detail < 2 && drop(command)}
              >
                {command.isRunning ? 'Stop' : 'Discard'}
              </button>
            </div>
          </RanCommand>
        </li>
      ))}
    </ul>
  )
}

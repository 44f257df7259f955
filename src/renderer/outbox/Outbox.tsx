import './outbox.css'
import type { PendingMessage } from '../../core/agent/info'
import { plural } from '../../core/text'
import { Prose } from '../common/Prose'
import { discardMessage, editMessage, sendAgain } from './actions'

interface Props {
  agentId: string
  messages: PendingMessage[]
  /** False beside a running terminal, where there is no prompt to edit in. */
  canEdit?: boolean
}

/** The messages that the agent has not taken. Each moves into the log when it does. */
export function Outbox({ agentId, messages, canEdit = true }: Props) {
  if (messages.length === 0) return null
  return (
    <ul className="outbox" aria-label="Messages that the agent has not taken">
      {messages.map(({ id, text, imageCount, state }) => {
        // The second click of a double click would land on the next message's button.
        const action = (label: string, act: (agentId: string, messageId: string) => unknown) => (
          <button className="link" onClick={({ detail }) => detail < 2 && void act(agentId, id)}>
            {label}
          </button>
        )
        return (
          <li key={id} data-state={state}>
            <div className="log-prompt">
              <Prose text={text} />
              {imageCount > 0 && <span className="chip muted">{plural(imageCount, 'image')}</span>}
            </div>
            {state !== 'sending' && (
              <div className="outbox-actions">
                <span className="chip">{state === 'queued' ? 'queued' : 'Not sent'}</span>
                {state === 'not-sent' && action('Send again', sendAgain)}
                {canEdit && action('Edit', editMessage)}
                {action(state === 'queued' ? 'Withdraw' : 'Discard', discardMessage)}
              </div>
            )}
          </li>
        )
      })}
    </ul>
  )
}

// What a person can do to a message that its agent has not taken.
import { focusPrompt } from '../common/focus'
import { returnToDraft } from '../state/drafts'
import { ask, showError, tell } from '../state/host'

export function sendAgain(agentId: string, messageId: string): void {
  focusPrompt()
  void tell({ type: 'send-again', agentId, messageId })
}

export function editMessage(agentId: string, messageId: string): void {
  focusPrompt()
  ask({ type: 'take-back', agentId, messageId }).then((message) => returnToDraft(agentId, [message]), showError)
}

export function discardMessage(agentId: string, messageId: string): void {
  focusPrompt()
  void tell({ type: 'take-back', agentId, messageId })
}

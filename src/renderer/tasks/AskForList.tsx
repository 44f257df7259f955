import { focusPrompt } from '../commands/actions'
import { tell } from '../state/host'

export function AskForList({ agentId, className }: { agentId: string; className: string }) {
  const ask = () => {
    void tell({ type: 'ask-for-list', agentId })
    focusPrompt()
  }
  return (
    <button className={className} onClick={ask}>
      Ask for a list
    </button>
  )
}

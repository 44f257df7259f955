import '../common/margin-button.css'
import { History } from 'lucide-react'
import { useAgentId } from '../agent/agent-id'
import { useAgent } from '../state/host-state'
import { offersRewind, openRewind } from './open'

const LABEL = 'Rewind or fork from this message'

export function RewindButton({ entryId }: { entryId: number }) {
  const agentId = useAgentId()
  if (!useAgent(agentId, ({ info }) => offersRewind(info))) return null
  return (
    <button className="margin-button" aria-label={LABEL} title={LABEL} onClick={() => openRewind(agentId, entryId)}>
      <History size={14} aria-hidden />
    </button>
  )
}

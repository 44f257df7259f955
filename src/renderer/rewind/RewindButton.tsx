import './rewind.css'
import { History } from 'lucide-react'
import { useHostState } from '../state/host-state'
import { openRewind } from './open'

const LABEL = 'Rewind or fork from this message'

/** For a message in the log of the agent in view. It is absent where there is no going back to that message. */
export function RewindButton({ entryId }: { entryId: number }) {
  const agentId = useHostState(({ agents, selectedId = '' }) =>
    agents[selectedId]?.info.returnPoints?.includes(entryId) ? selectedId : undefined,
  )
  if (!agentId) return null
  return (
    <button className="rewind-button" aria-label={LABEL} title={LABEL} onClick={() => openRewind(agentId, entryId)}>
      <History size={14} aria-hidden />
    </button>
  )
}

import './rewind.css'
import { History } from 'lucide-react'
import { useHostState } from '../state/host-state'
import { offersRewind, openRewind } from './open'

const LABEL = 'Rewind or fork from this message'

/** For a message in the log of the agent in view. */
export function RewindButton({ entryId }: { entryId: number }) {
  const agentId = useHostState(({ agents, selectedId = '' }) => {
    const info = agents[selectedId]?.info
    return info && offersRewind(info) ? selectedId : undefined
  })
  if (!agentId) return null
  return (
    <button className="rewind-button" aria-label={LABEL} title={LABEL} onClick={() => openRewind(agentId, entryId)}>
      <History size={14} aria-hidden />
    </button>
  )
}

import { useEffect, useState } from 'react'
import type { ListSummary, RunnableKind, SessionHead } from '../../core/protocol/requests'
import { fraction } from '../../core/tasks/progress'
import { ask, tell } from '../state/host'

/** Long enough that a folder is not searched at every letter of its name. */
const TYPING_PAUSE_MS = 200

interface Props {
  folder: string
  kind: RunnableKind
  onOpened: () => void
}

/** Offers the latest unfinished list of the chosen folder, in place of a new agent. */
export function ContinueOffer({ folder, kind, onOpened }: Props) {
  const [found, setFound] = useState<{ folder: string; session: (SessionHead & ListSummary) | null }>()
  useEffect(() => {
    let isLatest = true
    const search = async () => {
      const session = await ask({ type: 'find-unfinished', folder }).catch(() => null)
      if (isLatest) setFound({ folder, session })
    }
    const timer = setTimeout(() => void search(), TYPING_PAUSE_MS)
    return () => {
      isLatest = false
      clearTimeout(timer)
    }
  }, [folder])

  const session = found?.folder === folder ? found.session : null
  if (!session) return null
  const hasEnded = session.status === 'ended'
  const open = () => {
    onOpened()
    void tell({ type: 'open-session', sessionId: session.id, resumeAs: hasEnded ? kind : undefined })
  }
  return (
    <button type="button" className="continue-offer" onClick={open}>
      <span className="link">{hasEnded ? 'Continue' : 'Go to'} the latest unfinished list in this folder</span>{' '}
      <span className="muted truncate">
        {[fraction(session), session.currentTask, session.title].filter(Boolean).join(' · ')}
      </span>
    </button>
  )
}

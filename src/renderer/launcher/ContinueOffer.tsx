import { useCallback } from 'react'
import type { RunnableKind } from '../../core/agent/info'
import { fraction } from '../../core/tasks/progress'
import { useLatestAnswer } from '../common/useLatestAnswer'
import { ask, tell } from '../state/host'

/** Long enough that a folder is not searched at every letter of its name. */
const TYPING_PAUSE_MS = 200

interface Props {
  machine: string
  folder: string
  kind: RunnableKind
  onOpened: () => void
}

/** Offers the latest unfinished list of the chosen folder, in place of a new agent. */
export function ContinueOffer({ machine, folder, kind, onOpened }: Props) {
  const search = useCallback(
    async () => ({ folder, session: await ask({ type: 'find-unfinished', machine, folder }).catch(() => undefined) }),
    [machine, folder],
  )
  const found = useLatestAnswer(search, TYPING_PAUSE_MS)

  const session = found?.folder === folder ? found.session : undefined
  if (!session) return null
  const hasEnded = session.status === 'ended'
  const open = () => {
    onOpened()
    void tell({ type: 'open-session', machine, sessionId: session.id, resumeAs: hasEnded ? kind : undefined })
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

import './notices.css'
import { TriangleAlert } from 'lucide-react'
import { tell } from '../state/host'
import { useUi } from '../state/ui'
import { useHostState } from '../state/host-state'
import { Literal } from './Literal'

function dismiss(): void {
  useUi.setState({ error: undefined })
  void tell({ type: 'dismiss-notices' })
}

/** Trouble that belongs to no agent's log. */
export function Notices() {
  const notices = useHostState((state) => state.notices)
  const error = useUi((ui) => ui.error)
  const texts = error ? [...notices, error] : notices
  if (texts.length === 0) return null
  return (
    <div className="notices" role="alert">
      <TriangleAlert size={14} />
      <div className="spacer selectable">
        {texts.map((text) => (
          <p key={text}>
            <Literal text={text} by="phrase" />
          </p>
        ))}
      </div>
      <button className="link" onClick={dismiss}>
        Dismiss
      </button>
    </div>
  )
}

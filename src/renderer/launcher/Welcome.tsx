import { tell } from '../state/host'
import { Launcher } from './Launcher'

export function Welcome() {
  return (
    <div className="welcome">
      <div>
        <h1>Taskdeck</h1>
        <p className="muted">Run Claude Code agents in tabs, and always see how far each has got.</p>
        <Launcher>
          <button type="button" className="button" onClick={() => void tell({ type: 'start-demo' })}>
            Watch a demo
          </button>
        </Launcher>
      </div>
    </div>
  )
}

import { keyLabel } from '../commands/bindings'
import { COMMANDS } from '../commands/commands'
import { Launcher } from './Launcher'

export function Welcome() {
  return (
    <div className="welcome">
      <div>
        <h1>Taskdeck</h1>
        <p className="muted">Run Claude Code agents in tabs, and always see how far each has got.</p>
        <Launcher>
          <button type="button" className="button" onClick={COMMANDS.settings.run}>
            Settings
          </button>
          <button type="button" className="button" onClick={COMMANDS.switcher.run}>
            Find a session <kbd>{keyLabel(COMMANDS.switcher)}</kbd>
          </button>
          <button type="button" className="button" onClick={COMMANDS.demo.run}>
            Watch a demo
          </button>
        </Launcher>
      </div>
    </div>
  )
}

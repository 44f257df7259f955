import { keyLabel } from '../commands/bindings'
import { COMMANDS } from '../commands/commands'
import { useSetting } from '../state/settings'
import { Launcher } from './Launcher'

export function Welcome() {
  // The form begins anew when its defaults change.
  const defaults = JSON.stringify([useSetting('launch'), useSetting('runAs')])
  return (
    <div className="welcome">
      <div>
        <h1>Taskdeck</h1>
        <p className="muted">Run Claude Code agents in tabs, and always see how far each has got.</p>
        <Launcher key={defaults}>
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

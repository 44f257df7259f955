import type { AgentInfo } from '../../core/agent/info'
import { isolated } from '../../core/invisibles'
import { keyLabel } from '../commands/bindings'
import { COMMANDS } from '../commands/commands'
import { StateIcon } from '../common/StateIcon'

function standing({ status, session }: AgentInfo): string {
  if (session?.waitingFor) return `needs you: ${session.waitingFor}`
  if (status === 'working') return 'is working'
  return status === 'failed' ? 'failed in its last turn' : 'is idle'
}

/** Under the log of a background session that the tab is not attached to. */
export function BackgroundBar({ info }: { info: AgentInfo }) {
  const name = info.session?.background?.name
  const keys = keyLabel(COMMANDS.attach)
  return (
    <div className="status-bar">
      <StateIcon state={info.status} />
      <span className="spacer">
        {name ? `Background session “${isolated(name)}”` : 'This background session'} {standing(info)}.
      </span>
      <button className="button" onClick={COMMANDS.attach.run}>
        Attach {keys && <kbd aria-hidden>{keys}</kbd>}
      </button>
    </div>
  )
}

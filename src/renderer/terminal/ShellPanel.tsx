import './shell.css'
import { useEffect } from 'react'
import type { AgentInfo } from '../../core/agent/info'
import { keyLabel } from '../commands/bindings'
import { COMMANDS } from '../commands/commands'
import { focusPrompt } from '../common/focus'
import { tell } from '../state/host'
import { useHostState } from '../state/host-state'
import { changeView, useView } from '../state/ui'
import { LazyTerminalView } from './LazyTerminalView'
import { hideShell, typeAhead } from './shell'

/** The user's own shell, under the log. */
export function ShellPanel({ info: { id: agentId, hasShell, machine } }: { info: AgentInfo }) {
  const isShown = useView(agentId, (view) => view.showsShell)
  // The panel goes when its shell ends, which may be while the tab is out of view.
  useEffect(() => {
    if (!hasShell) return changeView(agentId, { showsShell: false })
    return () => {
      const hasEnded = !useHostState.getState().agents[agentId]?.info.hasShell
      if (hasEnded && (document.activeElement === document.body || document.activeElement?.closest('.shell')))
        focusPrompt()
    }
  }, [agentId, hasShell])
  if (!isShown) return null
  return (
    <div
      className="shell"
      role="group"
      aria-label="Shell"
      tabIndex={-1}
      onKeyDown={(event) => event.target === event.currentTarget && typeAhead(agentId, event)}
    >
      <div className="shell-bar">
        <span className="spacer truncate">Shell{machine && ` on ${machine}`}</span>
        <button onClick={() => void tell({ type: 'close-shell', agentId })}>End</button>
        <button onClick={() => hideShell(agentId)}>
          Hide <kbd aria-hidden>{keyLabel(COMMANDS.shell)}</kbd>
        </button>
      </div>
      {hasShell && <LazyTerminalView agentId={agentId} isShell />}
    </div>
  )
}

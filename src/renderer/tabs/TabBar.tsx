import './tabs.css'
import { Plus, Settings } from 'lucide-react'
import type { CSSProperties } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { keyLabel, tooltipOf } from '../commands/bindings'
import { COMMANDS } from '../commands/commands'
import { agentsInNeed, agentsOf, useHostState } from '../state/host-state'
import { useHasReplied } from './news'
import { topRowOf } from './order'
import { Tab } from './Tab'

export function TabBar() {
  const order = useHostState(useShallow(topRowOf))
  const hasReplied = useHasReplied()
  const isReplied = useHostState((state) => agentsOf(state).some(({ info }) => hasReplied(info)))
  const isNeeded = useHostState((state) => agentsInNeed(state).some(({ id }) => id !== state.selectedId))
  const hint = isNeeded || isReplied ? COMMANDS.needsYou : COMMANDS.switcher
  // The keys differ in a terminal, so the hints are drawn again when one comes into view.
  useHostState(() => keyLabel(COMMANDS.switcher))
  return (
    <header className="tab-bar">
      <h1 className="visually-hidden">Taskdeck</h1>
      <div className="tabs" role="tablist" aria-label="Agents" style={{ '--count': order.length } as CSSProperties}>
        {order.map((agentId, index) => (
          <Tab key={agentId} agentId={agentId} index={index} />
        ))}
      </div>
      <button
        className="new-tab"
        aria-label="New agent"
        title={tooltipOf(COMMANDS.newAgent)}
        onClick={COMMANDS.newAgent.run}
      >
        <Plus size={14} />
      </button>
      <span className="spacer" />
      {/* The two hints share one place, so that no tab moves. */}
      <button
        className="tab-bar-hint tab-bar-offer"
        data-urgent={isNeeded || undefined}
        title={hint.title}
        onClick={hint.run}
      >
        {isNeeded ? 'Answer' : isReplied ? 'Read' : 'Find'} <kbd>{keyLabel(hint)}</kbd>
      </button>
      <button
        className="tab-bar-hint"
        aria-label="Settings"
        title={tooltipOf(COMMANDS.settings)}
        onClick={COMMANDS.settings.run}
      >
        <Settings size={14} />
      </button>
    </header>
  )
}

import './tabs.css'
import { Plus } from 'lucide-react'
import { COMMANDS, keyLabel } from '../commands/commands'
import { useWorkspace } from '../state/workspace'
import { Tab } from './Tab'

export function TabBar() {
  const order = useWorkspace((state) => state.order)
  return (
    <header className="tab-bar">
      <div className="tabs" role="tablist" aria-label="Agents">
        {order.map((agentId, index) => (
          <Tab key={agentId} agentId={agentId} index={index} />
        ))}
      </div>
      <button
        className="new-tab"
        aria-label="New agent"
        title={`New agent (${keyLabel(COMMANDS.newAgent)})`}
        onClick={COMMANDS.newAgent.run}
      >
        <Plus size={14} />
      </button>
      <span className="spacer" />
      <button className="tab-bar-hint" onClick={COMMANDS.keys.run}>
        Keys <kbd>{keyLabel(COMMANDS.keys)}</kbd>
      </button>
    </header>
  )
}

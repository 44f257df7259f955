import { X } from 'lucide-react'
import { labelOf, type AgentInfo } from '../../core/agent/info'
import { refocusAfter } from '../common/focus'
import { StateIcon } from '../common/StateIcon'
import { useTabStatus } from '../state/host-state'
import { useUi } from '../state/ui'
import { goToOtherPane } from './panes'

/** Over each of two agents that are side by side. */
export function PaneTitle({ info }: { info: AgentInfo }) {
  const status = useTabStatus(info) ?? info.status
  const hide = () => {
    goToOtherPane(info.id)
    refocusAfter(() => useUi.setState({ pair: undefined }))
  }
  return (
    <div className="pane-title">
      <StateIcon state={status} />
      <span className="truncate spacer">{labelOf(info)}</span>
      <button aria-label="Show only the other agent" title="Show only the other agent" onClick={hide}>
        <X size={14} aria-hidden />
      </button>
    </div>
  )
}

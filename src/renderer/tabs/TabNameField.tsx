import { useState } from 'react'
import { labelOf, type AgentInfo } from '../../core/agent/info'
import { focusPrompt } from '../common/focus'
import { onKeys } from '../common/keys'
import { tell } from '../state/host'
import { useUi } from '../state/ui'

export function TabNameField({ agent }: { agent: AgentInfo }) {
  // A title that changes while the field is open must not count as typed.
  const [label] = useState(labelOf(agent))
  const finish = (name: string) => {
    useUi.setState({ renamingId: undefined })
    if (name.trim() && name !== label) void tell({ type: 'rename', agentId: agent.id, name })
  }
  return (
    <input
      className="tab-name-field"
      aria-label="Tab name"
      defaultValue={label}
      autoFocus
      onFocus={({ target }) => target.select()}
      onBlur={({ target }) => finish(target.value)}
      onKeyDown={(event) =>
        onKeys(event, {
          Enter: focusPrompt,
          Escape: () => {
            event.currentTarget.value = label
            focusPrompt()
          },
        })
      }
    />
  )
}

// One agent is in view, or two side by side. Keys and commands go to the selected one.
import { flushSync } from 'react-dom'
import { useShallow } from 'zustand/react/shallow'
import { focusPrompt } from '../common/focus'
import { tell } from '../state/host'
import { useHostState } from '../state/host-state'
import { useUi } from '../state/ui'

/** The agent that was selected before this one. */
let previousId: string | undefined

// A newly selected agent takes the place of the one that was. When either of a pair closes, the other fills the window.
useHostState.subscribe(({ selectedId, agents }, before) => {
  const { pair } = useUi.getState()
  if (selectedId !== before.selectedId) previousId = before.selectedId
  if (!pair || (selectedId === before.selectedId && pair.every((id) => agents[id]))) return
  const [left, ...others] = pair.filter((id) => agents[id])
  if (!selectedId || others.length === 0) {
    useUi.setState({ pair: undefined })
    return void (left && selectPane(left))
  }
  if (!pair.includes(selectedId))
    useUi.setState({ pair: pair[0] === before.selectedId ? [selectedId, pair[1]] : [pair[0], selectedId] })
})

export function useShownIds(): string[] {
  const pair = useUi((ui) => ui.pair)
  return useHostState(useShallow(({ selectedId }) => pair ?? (selectedId ? [selectedId] : [])))
}

/** Selects an agent that is on screen, and at once: the click or key that follows must not reach the other. */
export function selectPane(agentId: string): void {
  if (useHostState.getState().selectedId === agentId) return
  useHostState.setState({ selectedId: agentId })
  void tell({ type: 'select', agentId })
}

export function showBeside(agentId: string): void {
  const { selectedId } = useHostState.getState()
  if (!selectedId || selectedId === agentId) return
  const { pair } = useUi.getState()
  useUi.setState({ pair: pair?.[1] === selectedId ? [agentId, selectedId] : [selectedId, agentId] })
}

/** Pairs the agent with the one that was in view before it, or else with a neighbour. With a pair, leaves it alone in view. */
export function togglePair(agentId: string): void {
  if (useUi.getState().pair) return useUi.setState({ pair: undefined })
  const { order } = useHostState.getState()
  const index = order.indexOf(agentId)
  const otherId = [previousId, order[index + 1], order[index - 1]].find(
    (id) => id && id !== agentId && order.includes(id),
  )
  if (otherId) showBeside(otherId)
}

export function goToOtherPane(agentId: string): void {
  const otherId = useUi.getState().pair?.find((id) => id !== agentId)
  if (!otherId) return
  flushSync(() => selectPane(otherId))
  focusPrompt()
}

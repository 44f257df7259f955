// The order in which tabs are drawn, which the keys follow too.
import { useSyncExternalStore } from 'react'
import { tell } from '../state/host'
import { agentsOf, useHostState } from '../state/host-state'
import { currentSettings, useSetting } from '../state/settings'
import { groupsOf, orderAfterMove } from './groups'

/** A narrower window needs all of its width for the agent. */
const MIN_WIDTH_FOR_SIDEBAR = 880

const isWide = () => innerWidth >= MIN_WIDTH_FOR_SIDEBAR

function onResize(listener: () => void): () => void {
  addEventListener('resize', listener)
  return () => removeEventListener('resize', listener)
}

export function useHasSidebar(): boolean {
  const isWanted = useSetting('tabs') === 'side'
  return useSyncExternalStore(onResize, isWide) && isWanted
}

/** The top row is one group. */
function groupedIds(): string[][] {
  const state = useHostState.getState()
  if (currentSettings().tabs !== 'side' || !isWide()) return [state.order]
  return groupsOf(agentsOf(state).map(({ info }) => info)).map(({ ids }) => ids)
}

export const tabOrder = () => groupedIds().flat()

export async function moveTabTo(agentId: string, targetId: string): Promise<void> {
  for (const [index, id] of orderAfterMove(groupedIds(), agentId, targetId).entries())
    if (useHostState.getState().order[index] !== id && !(await tell({ type: 'move', agentId: id, index }))) return
}

export function moveTab(agentId: string, step: number): void {
  const order = tabOrder()
  const targetId = order[order.indexOf(agentId) + step]
  if (targetId) void moveTabTo(agentId, targetId)
}

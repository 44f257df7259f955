// The order in which tabs are drawn, which the keys follow too.
import { useSyncExternalStore } from 'react'
import type { HostState } from '../../core/protocol/state'
import { tell } from '../state/host'
import { agentsOf, useHostState } from '../state/host-state'
import { currentSettings, useSetting } from '../state/settings'
import { familiesOf, groupsOf, orderAfterMove } from './groups'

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

const infosOf = (state: HostState) => agentsOf(state).map(({ info }) => info)

export const topRowOf = (state: HostState) => familiesOf(infosOf(state)).flatMap((family) => family.map(({ id }) => id))

/** The top row is one group. */
function groupedIds(): string[][] {
  const state = useHostState.getState()
  if (currentSettings().tabs !== 'side' || !isWide()) return [topRowOf(state)]
  return groupsOf(infosOf(state)).map(({ ids }) => ids)
}

export const tabOrder = () => groupedIds().flat()

const leadOf = (agentId: string) => useHostState.getState().agents[agentId]?.info.worker?.leadId

/** A worker moves only with its lead. A tab that is dropped on one takes the place of its lead. */
export async function moveTabTo(agentId: string, droppedOnId: string): Promise<void> {
  if (leadOf(agentId)) return
  const targetId = leadOf(droppedOnId) ?? droppedOnId
  for (const [index, id] of orderAfterMove(groupedIds(), agentId, targetId).entries())
    if (useHostState.getState().order[index] !== id && !(await tell({ type: 'move', agentId: id, index }))) return
}

export function moveTab(agentId: string, step: number): void {
  const order = tabOrder().filter((id) => id === agentId || !leadOf(id))
  const targetId = order[order.indexOf(agentId) + step]
  if (targetId) void moveTabTo(agentId, targetId)
}

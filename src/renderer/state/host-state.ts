// The window's copy of the host's state. Only the host's changes write to it.
import { create } from 'zustand'
import type { AgentInfo } from '../../core/agent/info'
import { needsUser, tabStatusOf, type Lookup } from '../../core/agent/run-status'
import type { MachineInfo } from '../../core/protocol/links'
import { EMPTY_STATE, type AgentState, type ChangeBatch, type HostState } from '../../core/protocol/state'
import { applyChange } from '../../core/protocol/apply-changes'
import { fromHome } from '../../core/text'
import { betweenKeys } from './between-keys'
import { ask } from './host'

export const useHostState = create<HostState>(() => EMPTY_STATE)

export const agentsOf = ({ order, agents }: HostState): AgentState[] => order.flatMap((id) => agents[id] ?? [])

export const lookupIn =
  ({ agents }: HostState): Lookup =>
  (agentId) =>
    agents[agentId]?.info

/** The state that an agent's tab shows, which takes a run into account. */
export const useTabStatus = (info: AgentInfo | undefined) =>
  useHostState((state) => info && tabStatusOf(info, lookupIn(state)))

export function agentsInNeed(state: HostState): AgentInfo[] {
  return agentsOf(state).flatMap(({ info }) => (needsUser(info, lookupIn(state)) ? info : []))
}

export function selectedAgent(): AgentState | undefined {
  const { agents, selectedId } = useHostState.getState()
  return agents[selectedId ?? '']
}

export function useAgent<T>(agentId: string, pick: (agent: AgentState) => T): T | undefined {
  return useHostState(({ agents }) => {
    const agent = agents[agentId]
    return agent && pick(agent)
  })
}

/** Undefined until the window has a link to that machine. */
export function useMachine(name: string): MachineInfo | undefined {
  return useHostState(({ machines = {} }) => (Object.hasOwn(machines, name) ? machines[name] : undefined))
}

/** A folder as people write it, with `~` for home. */
export function useShortFolder(machine?: string): (folder: AgentInfo['folder']) => string {
  const home = useHostState((state) => (machine ? state.machines?.[machine]?.homeFolder : state.homeFolder))
  return (folder) => (home ? fromHome(home, folder) : folder)
}

/** Takes a snapshot, then every batch after it. A gap in the numbers is mended with a new snapshot. */
export async function followHost(): Promise<void> {
  let applied: number | undefined
  let early: ChangeBatch[] = []

  function take(batch: ChangeBatch): void {
    if (applied === undefined) return void early.push(batch)
    if (batch.number <= applied) return
    if (batch.number > applied + 1) return void loadSnapshot()
    applied = batch.number
    useHostState.setState((state) => batch.changes.reduce(applyChange, state), true)
  }

  async function loadSnapshot(): Promise<void> {
    applied = undefined
    const { number, state } = await ask({ type: 'snapshot' })
    useHostState.setState(state, true)
    applied = number
    const waiting = early
    early = []
    waiting.forEach(take)
  }

  window.taskdeck.onChanges((batch) => betweenKeys(() => take(batch)))
  await loadSnapshot()
}

// A client's half of keeping its state equal to the host's.
import type { AgentChange, AgentState, Change, HostState } from './state'
import { patched } from './patch'
import type { Entry } from '../log/entries'
import type { TaskList } from '../tasks/model'
import { withTasksPut } from '../tasks/task-index'

type ListChanged = Extract<AgentChange, { type: 'list-changed' }>

/** Of two items with one id, the later counts. */
function arranged<Item extends { id: string }>(items: Item[], order: string[]): Item[] {
  const byId = new Map(items.map((item) => [item.id, item]))
  return order.flatMap((id) => byId.get(id) ?? [])
}

function withList(lists: TaskList[], { header, tasks: changed, order }: ListChanged): TaskList[] {
  const index = lists.findIndex(({ id }) => id === header.id)
  const before = lists[index]?.tasks ?? []
  const list = { ...header, tasks: order ? arranged([...before, ...changed], order) : withTasksPut(before, changed) }
  return index === -1 ? [...lists, list] : lists.with(index, list)
}

function changeAgent(agent: AgentState, changes: AgentChange[]): AgentState {
  let { info, lists, logFrom } = agent
  let entries: Entry[] | undefined
  for (const change of changes) {
    if (change.type === 'info-changed') info = patched(info, change.patch)
    else if (change.type === 'list-changed') lists = withList(lists, change)
    else if (change.type === 'lists-ordered') lists = arranged(lists, change.order)
    else if (change.type === 'log-set' || change.type === 'log-extended') {
      entries = change.entries.concat(change.type === 'log-set' ? [] : (entries ?? agent.entries))
      logFrom = change.from
    } else if (logFrom !== undefined) {
      entries ??= [...agent.entries]
      if (change.type === 'entry-set') entries[change.entry.id - logFrom] = change.entry
      else {
        const entry = entries[change.entryId - logFrom]
        if (entry && 'text' in entry) entries[entry.id - logFrom] = { ...entry, text: entry.text + change.text }
      }
    }
  }
  return { ...agent, info, lists, logFrom, entries: entries ?? agent.entries }
}

/** Whatever the change does not touch stays the same object, so nothing else redraws. */
export function applyChange(state: HostState, change: Change): HostState {
  switch (change.type) {
    case 'host-changed':
      return patched(state, change.patch)
    case 'agent-set':
      return { ...state, agents: { ...state.agents, [change.agent.info.id]: change.agent } }
    case 'agent-changed': {
      const agent = state.agents[change.agentId]
      if (!agent) return state
      return { ...state, agents: { ...state.agents, [change.agentId]: changeAgent(agent, change.changes) } }
    }
    case 'went-to':
      return state
    case 'agent-removed': {
      const agents = Object.entries(state.agents).filter(([id]) => id !== change.agentId)
      return { ...state, agents: Object.fromEntries(agents) }
    }
  }
}

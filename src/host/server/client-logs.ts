import type { Entry } from '../../core/log/entries'
import { callsAround, pageStart } from '../../core/log/pages'
import type { AgentChange, AgentState, Change } from '../../core/protocol/state'
import type { ChangeFeed } from './change-feed'

/** By agent id: the entry that a page is wanted before, or null for the last page. */
export type WantedLogs = Record<string, number | null>

interface ShownLog {
  /** The id of the first entry that the client has. Undefined until it has been sent a page. */
  from?: number
  /** The earliest entry that a page has been asked for before, until that page is sent. */
  wantedBefore?: number
  /** The client asked for all of it, which holds for a log that is loaded afresh too. */
  isWhole?: boolean
  /** Whether the agent was loading at the last batch. The batch that ends a load brings the last of its entries. */
  wasLoading?: boolean
}

const END = Infinity
/** Small enough that a tab opens at once over a slow link. */
const PAGE_BYTES = 250_000

/** The first id of the page before entry `before`, or of the sub-agent calls which that entry lies under. */
function firstIdFor(entries: readonly Entry[], before: number): number {
  const end = Math.min(before, entries.length)
  const earliest = pageStart(entries, end)
  let start = end
  for (let bytes = 0; start > earliest; start--) {
    bytes += Buffer.byteLength(JSON.stringify(entries[start - 1]))
    if (bytes > PAGE_BYTES && start < end) break
  }
  const asked = entries[end]
  return Math.min(start, (asked && callsAround(entries, asked).at(-1)?.id) ?? start)
}

function entryIdOf(change: AgentChange): number | undefined {
  if (change.type === 'entry-set') return change.entry.id
  return change.type === 'entry-grew' ? change.entryId : undefined
}

/**
 * How much of each log one client has. Pages are cut from what the feed last sent, not from the truth, because the
 * feed's next changes build on that.
 */
export class ClientLogs {
  readonly #shown = new Map<string, ShownLog>()

  constructor(private readonly feed: Pick<ChangeFeed, 'lastSent'>) {}

  /** What the client lacks goes out with the next batch or, if the agent is loading, when that ends. */
  show(agentId: string, before = END): void {
    const shown = this.#shown.get(agentId) ?? {}
    shown.wantedBefore = Math.min(shown.wantedBefore ?? END, Math.max(0, Math.floor(before)))
    shown.isWhole ||= shown.wantedBefore === 0
    this.#shown.set(agentId, shown)
  }

  /** Forgets what the client had. Gives the agents, by id, with the logs that are wanted or in view. */
  snapshot(agents: AgentState[], wanted: WantedLogs, inViewId: string | undefined): Record<string, AgentState> {
    this.#shown.clear()
    const withLog = (agent: AgentState): AgentState => {
      const { id } = agent.info
      if (id === inViewId || Object.hasOwn(wanted, id)) this.show(id, wanted[id] ?? END)
      const page = this.#takePage(id)
      return page ? { ...agent, logFrom: page.from, entries: page.entries } : agent
    }
    return Object.fromEntries(agents.map((agent) => [agent.info.id, withLog(agent)]))
  }

  /** The feed's changes as this client gets them: without the entries that it does not show, and with its new pages. */
  tailor(changes: Change[], inViewId: string | undefined): Change[] {
    const tailored = changes.flatMap((change) => this.#narrow(change))
    if (inViewId !== undefined && !this.#shown.has(inViewId)) this.show(inViewId)
    for (const agentId of this.#shown.keys()) {
      const page = this.#takePage(agentId)
      if (page) tailored.push({ type: 'agent-changed', agentId, changes: [page] })
    }
    return tailored
  }

  #narrow(change: Change): Change[] {
    if (change.type === 'agent-removed') this.#shown.delete(change.agentId)
    if (change.type === 'agent-set') this.#startAfresh(change.agent.info.id)
    if (change.type !== 'agent-changed') return [change]

    const { agentId } = change
    const shown = this.#shown.get(agentId)
    const isLoading = shown?.wasLoading || this.feed.lastSent(agentId)?.info.isLoading
    // Once a change is withheld, later ones have nothing to build on.
    if (isLoading && change.changes.some((part) => entryIdOf(part) !== undefined)) this.#startAfresh(agentId)
    const changes = change.changes.filter((part) => (entryIdOf(part) ?? END) >= (shown?.from ?? END))
    return changes.length > 0 ? [{ ...change, changes }] : []
  }

  /** The client's copy is of no more use, and its next page replaces that. */
  #startAfresh(agentId: string): void {
    const shown = this.#shown.get(agentId)
    if (!shown) return
    shown.from = undefined
    shown.wantedBefore ??= END
  }

  #takePage(agentId: string): Extract<AgentChange, { type: 'log-set' | 'log-extended' }> | undefined {
    const shown = this.#shown.get(agentId)
    const sent = this.feed.lastSent(agentId)
    if (!shown || !sent) return undefined
    shown.wasLoading = sent.info.isLoading
    if (shown.wantedBefore === undefined || sent.info.isLoading) return undefined
    const had = shown.from
    const from = firstIdFor(sent.entries, shown.isWhole ? 0 : shown.wantedBefore)
    shown.wantedBefore = undefined
    if (had !== undefined && had <= from) return undefined
    shown.from = from
    return { type: had === undefined ? 'log-set' : 'log-extended', from, entries: sent.entries.slice(from, had) }
  }
}

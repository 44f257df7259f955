import type { Log } from '../../core/log/log'
import { entryChange, listChanges } from '../../core/protocol/find-changes'
import { patchBetween } from '../../core/protocol/patch'
import type { AgentChange, AgentState, Change } from '../../core/protocol/state'
import type { Tab } from '../tabs/tab'

export interface FeedOwner {
  tabs(): Tab[]
  /** Whether any client has the agent in view. */
  isInView(agentId: string): boolean
  /** Called even with no changes, since the host's own info may have changed. */
  send(changes: Change[]): void
  agentChanged(before: AgentState, after: AgentState): void
}

/** About one frame: a flood of tokens costs a window one redraw, not one each. */
const BATCH_MS = 16
/** A tab that is out of view shows only its state and its count. */
const BACKGROUND_BATCH_MS = 200

/** Without its log, of which each client gets its own part. */
export function stateOf({ info, draft, draftImages, lists }: Tab): AgentState {
  return { info, draft, draftImages, entries: [], lists }
}

/** Finds what has changed in the agents, once for all clients, by comparing the truth with what was last sent. */
export class ChangeFeed {
  #timer?: NodeJS.Timeout
  #backgroundTimer?: NodeJS.Timeout
  #sentInViewAt = -Infinity
  readonly #sent = new Map<string, AgentState & { log: Log }>()
  readonly #touched = new Set<string>()

  constructor(private readonly owner: FeedOwner) {}

  /** Something may have changed: in the host, and in the agent if one is named. */
  touch(agentId?: string): void {
    if (agentId) this.#touched.add(agentId)
    if (agentId && !this.owner.isInView(agentId)) {
      this.#flushLater()
    } else {
      // After a quiet spell, a change goes out at once.
      const wait = this.#sentInViewAt + BATCH_MS - performance.now()
      this.#timer ??= setTimeout(() => this.flush('in view'), Math.max(0, wait))
    }
  }

  /** `all` compares even the agents that were not touched. */
  flush(which: 'in view' | 'touched' | 'all' = 'touched'): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    if (which !== 'in view') {
      clearTimeout(this.#backgroundTimer)
      this.#backgroundTimer = undefined
    }
    const tabs = this.owner.tabs()
    const isDue = ({ id }: Tab) =>
      which === 'all' ||
      !this.#sent.has(id) ||
      (this.#touched.has(id) && (which === 'touched' || this.owner.isInView(id)))
    const changes = tabs.filter(isDue).flatMap((tab) => this.#changesOf(tab))
    if (changes.length > 0 && which === 'in view') this.#sentInViewAt = performance.now()
    for (const agentId of this.#sent.keys()) {
      if (tabs.some(({ id }) => id === agentId)) continue
      this.#sent.delete(agentId)
      changes.push({ type: 'agent-removed', agentId })
    }
    // An agent may have left the view since it was touched, as when its client disconnects.
    if (tabs.some(({ id }) => this.#touched.has(id))) this.#flushLater()
    this.owner.send(changes)
  }

  /** The agent with its whole log, as the changes so far have told it. */
  lastSent(agentId: string): Pick<AgentState, 'info' | 'entries'> | undefined {
    return this.#sent.get(agentId)
  }

  #flushLater(): void {
    this.#backgroundTimer ??= setTimeout(() => this.flush(), BACKGROUND_BATCH_MS)
  }

  #changesOf(tab: Tab): Change[] {
    const { id, info, log, lists } = tab
    const sent = this.#sent.get(id)
    const entries = log.takeTouched()
    this.#touched.delete(id)
    if (sent?.log !== log) {
      this.#sent.set(id, { ...stateOf(tab), entries: [...log.entries], log })
      return [{ type: 'agent-set', agent: stateOf(tab) }]
    }

    const changes: AgentChange[] = listChanges(sent.lists, lists)
    for (const entry of entries) {
      changes.push(entryChange(sent.entries[entry.id], entry))
      sent.entries[entry.id] = entry
    }
    const patch = patchBetween(sent.info, info)
    if (patch) changes.push({ type: 'info-changed', patch })

    const now = { ...sent, info, lists }
    this.#sent.set(id, now)
    this.owner.agentChanged(sent, now)
    return changes.length > 0 ? [{ type: 'agent-changed', agentId: id, changes }] : []
  }
}

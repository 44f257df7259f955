import type { AgentChange, AgentState, Change, ChangeBatch, Snapshot, HostInfo } from '../../core/protocol/requests'
import type { Log } from '../../core/log/log'
import { entryChange, listChanges, patchBetween } from '../../core/protocol/find-changes'
import type { Agent } from '../sources/source'
import { attentionBetween, type Attention } from './attention'

export interface FeedListener {
  changes(batch: ChangeBatch): void
  attention(attention: Attention): void
}

export interface FeedSource {
  readonly info: HostInfo
  readonly agents: Agent[]
  readonly selectedId: string | null
  /** The last chance to change something before a batch is made. */
  beforeBatch(): void
}

/** About one frame: a flood of tokens costs the window one redraw, not one each. */
const BATCH_MS = 16
/** A tab that is out of view shows only its state and its count. */
const BACKGROUND_BATCH_MS = 200

/** Tells windows what changed, in numbered batches, by comparing the truth with what they were last told. */
export class ChangeFeed {
  #number = 0
  #timer?: NodeJS.Timeout
  #backgroundTimer?: NodeJS.Timeout
  #sentInViewAt = -Infinity
  #toldInfo?: HostInfo
  readonly #told = new Map<string, AgentState & { log: Log }>()
  readonly #touched = new Set<string>()

  constructor(
    private readonly source: FeedSource,
    private readonly listener: FeedListener,
  ) {}

  /** Something may have changed: in the workspace, and in the agent if one is named. */
  touch(agentId?: string): void {
    if (agentId) this.#touched.add(agentId)
    if (agentId && agentId !== this.source.selectedId) {
      this.#backgroundTimer ??= setTimeout(() => this.flush(), BACKGROUND_BATCH_MS)
    } else {
      // After a quiet spell, a change goes out at once.
      const wait = this.#sentInViewAt + BATCH_MS - performance.now()
      this.#timer ??= setTimeout(() => this.flush(true), Math.max(0, wait))
    }
  }

  snapshot(): Snapshot {
    // Later changes build on what was told, so the snapshot must hold no more than that.
    for (const { id } of this.source.agents) this.#touched.add(id)
    this.flush()
    const { info, agents } = this.source
    return {
      number: this.#number,
      state: { ...info, agents: Object.fromEntries(agents.map((agent) => [agent.id, stateOf(agent)])) },
    }
  }

  flush(onlyInView = false): void {
    this.source.beforeBatch()
    clearTimeout(this.#timer)
    this.#timer = undefined
    const { info, agents } = this.source
    const due = agents.filter(
      ({ id }) => !this.#told.has(id) || ((!onlyInView || id === info.selectedId) && this.#touched.has(id)),
    )
    const changes = due.flatMap((agent) => this.#changesOf(agent))
    if (changes.length > 0 && onlyInView) this.#sentInViewAt = performance.now()
    for (const { id } of due) this.#touched.delete(id)
    if (!onlyInView) {
      clearTimeout(this.#backgroundTimer)
      this.#backgroundTimer = undefined
    }

    const patch = this.#toldInfo ? patchBetween(this.#toldInfo, info) : info
    this.#toldInfo = info
    if (patch) changes.push({ type: 'host-changed', patch })
    for (const agentId of this.#told.keys()) {
      if (info.order.includes(agentId)) continue
      this.#told.delete(agentId)
      changes.push({ type: 'agent-removed', agentId })
    }
    if (changes.length > 0) this.listener.changes({ number: ++this.#number, changes })
  }

  #changesOf(agent: Agent): Change[] {
    const told = this.#told.get(agent.id)
    const { info, log, lists } = agent
    const entries = log.takeTouched()
    if (told?.log !== log) {
      this.#told.set(agent.id, { ...stateOf(agent), log })
      return [{ type: 'agent-set', agent: stateOf(agent) }]
    }

    const changes: AgentChange[] = listChanges(told.lists, lists)
    for (const entry of entries) {
      changes.push(entryChange(told.entries[entry.id], entry))
      told.entries[entry.id] = entry
    }
    const patch = patchBetween(told.info, info)
    if (patch) changes.push({ type: 'info-changed', patch })

    const now = { ...told, info, lists }
    this.#told.set(agent.id, now)
    const attention = attentionBetween(told, now)
    if (attention) this.listener.attention(attention)
    return changes.length > 0 ? [{ type: 'agent-changed', agentId: agent.id, changes }] : []
  }
}

function stateOf({ info, draft, unsent, log, lists }: Agent): AgentState {
  return { info, draft, draftImages: unsent?.draftImages ?? [], entries: [...log.entries], lists }
}

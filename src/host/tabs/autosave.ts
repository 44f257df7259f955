import type { Agent } from '../sources/source'
import type { TabStore } from '../storage/tab-store'

/** The most that a kill can lose of what a person did. */
const SAVE_DELAY_MS = 200
/** What an agent did is in its transcript too, and comes far more often. */
const AGENT_SAVE_DELAY_MS = 2_000
/** A task's time grows with no event to say so. */
const HEARTBEAT_MS = 10_000

/** Saves tabs soon after they change. */
export class Autosave {
  readonly #unsaved = new Set<string>()
  readonly #heartbeat = setInterval(() => this.#save(true), HEARTBEAT_MS).unref()
  #timer?: NodeJS.Timeout
  #dueAt = Infinity
  #isClosed = false

  constructor(
    private readonly store: TabStore,
    private readonly workspace: { agents: Agent[]; selectedId: string | null },
  ) {}

  touch(agentId: string | undefined, isByPerson: boolean): void {
    if (agentId) this.#unsaved.add(agentId)
    const delay = isByPerson ? SAVE_DELAY_MS : AGENT_SAVE_DELAY_MS
    if (this.#isClosed || Date.now() + delay >= this.#dueAt) return
    this.#dueAt = Date.now() + delay
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => this.#save(false), delay)
  }

  /** For what is nowhere else, such as a message that has just left the prompt. */
  saveNow(agentId: string): void {
    this.#unsaved.add(agentId)
    queueMicrotask(() => this.#isClosed || this.#save(false))
  }

  /** Saves for the last time. */
  close(): Promise<void> {
    if (!this.#isClosed) this.#save(true)
    this.#isClosed = true
    clearInterval(this.#heartbeat)
    return this.store.settled()
  }

  #save(everything: boolean): void {
    clearTimeout(this.#timer)
    this.#dueAt = Infinity
    const { agents, selectedId } = this.workspace
    for (const agent of agents) {
      const tab = everything || this.#unsaved.has(agent.id) ? agent.stored : undefined
      if (tab && agent.unsent) this.store.writeUnsent(agent.id, agent.unsent)
      if (tab) this.store.write(tab)
    }
    this.#unsaved.clear()
    this.store.writeLayout({ order: agents.map(({ id }) => id), selectedId })
  }
}

import type { Agent } from '../agents/agent'
import type { TabStore } from './tab-store'

/** The most that a kill can lose. */
const SAVE_DELAY_MS = 200
/** A task's time grows with no event to say so. This also retries a save that failed. */
const HEARTBEAT_MS = 10_000

/** Saves tabs soon after they change. */
export class Autosave {
  readonly #unsaved = new Set<string>()
  readonly #heartbeat = setInterval(() => this.#save(true), HEARTBEAT_MS).unref()
  #timer?: NodeJS.Timeout
  #isClosed = false

  constructor(
    private readonly store: TabStore,
    private readonly workspace: { agents: Agent[]; selectedId: string | null },
  ) {}

  touch(agentId?: string): void {
    if (agentId) this.#unsaved.add(agentId)
    if (!this.#isClosed) this.#timer ??= setTimeout(() => this.#save(false), SAVE_DELAY_MS)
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
    this.#timer = undefined
    const { agents, selectedId } = this.workspace
    for (const agent of agents) {
      const tab = everything || this.#unsaved.has(agent.id) ? agent.stored : undefined
      if (tab) this.store.write(tab)
    }
    this.#unsaved.clear()
    this.store.writeLayout({ order: agents.map(({ id }) => id), selectedId })
  }
}

import type { TabStore } from '../storage/tab-store'
import type { Tab } from './tab'

/** The most that a kill can lose of what a person did. */
const SAVE_DELAY_MS = 200
/** An agent's changes can wait longer: they are in its transcript too, and come far more often. */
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
    private readonly tabs: { all: Tab[]; lastSelectedId?: string },
  ) {}

  touch(agentId: string | undefined, isByPerson: boolean): void {
    if (agentId) this.#unsaved.add(agentId)
    const delay = isByPerson ? SAVE_DELAY_MS : AGENT_SAVE_DELAY_MS
    if (this.#isClosed || Date.now() + delay >= this.#dueAt) return
    this.#dueAt = Date.now() + delay
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => this.#save(false), delay)
  }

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
    const { all, lastSelectedId = null } = this.tabs
    for (const tab of all) {
      const stored = everything || this.#unsaved.has(tab.id) ? tab.stored : undefined
      if (stored && tab.unsent) this.store.writeUnsent(tab.id, tab.unsent)
      if (stored) this.store.write(stored)
    }
    this.#unsaved.clear()
    this.store.writeLayout({ order: all.map(({ id }) => id), selectedId: lastSelectedId })
  }
}

import type { ConversationEvent } from '../formats/events'
import type { Entry } from './entries'

/** The user's messages in a log that its conversation can go back to: each began a live turn that the agent remembers. */
export class ReturnPoints {
  /** By entry id. */
  readonly #turnIds = new Map<number, string>()
  /** A command counts only once the model answers it, since many never reach the model. */
  #command?: [entryId: number, turnId: string]
  #forgotten = { before: 0, by: '' }
  #entryIds?: number[]

  constructor(private readonly entries: readonly Entry[]) {}

  /** Oldest first. It stays the same array until it changes. */
  get entryIds(): number[] {
    return (this.#entryIds ??= [...this.#turnIds.keys()].filter((id) => this.entries[id]?.abandonedWith === undefined))
  }

  entryIdOf(turnId: string): number | undefined {
    return this.entryIds.find((id) => this.#turnIds.get(id) === turnId)
  }

  /** Throws a refusal for the user if there is no going back to that entry. */
  turnIdOf(entryId: number): string {
    const entry = this.entries[entryId]
    const turnId = this.#turnIds.get(entryId)
    if (entry?.kind !== 'prompt') throw new Error('That is not one of your messages.')
    if (entry.abandonedWith !== undefined) throw new Error('A rewind has left that message behind.')
    if (turnId !== undefined) return turnId
    if (entryId < this.#forgotten.before)
      throw new Error(
        `The conversation has been ${this.#forgotten.by} since that message, so the agent no longer has it.`,
      )
    if (/^[/!]/.test(entry.text)) throw new Error('That command did not begin a turn of the agent.')
    throw new Error('That message joined a turn that was under way. Go back to the message that began the turn.')
  }

  /** With a `turnId`, the entry is the message that began that turn. */
  note(entryId: number, turnId: string | undefined): void {
    const entry = this.entries[entryId]
    if (turnId === undefined || entry?.kind !== 'prompt') return
    this.#command = /^[/!]/.test(entry.text) ? [entryId, turnId] : undefined
    if (!this.#command) this.#add(entryId, turnId)
  }

  read({ kind, parentCallId }: ConversationEvent): void {
    if (parentCallId) return
    if (kind === 'usage' && this.#command) this.#add(...this.#command)
    if (kind === 'usage' || kind === 'command-output') this.#command = undefined
    if (kind === 'branching') this.#entryIds = undefined
    if (kind !== 'cleared' && kind !== 'compacted') return
    this.#forgotten = { before: this.entries.length, by: kind }
    this.#turnIds.clear()
    this.#command = this.#entryIds = undefined
  }

  #add(entryId: number, turnId: string): void {
    this.#turnIds.set(entryId, turnId)
    this.#entryIds = undefined
  }
}

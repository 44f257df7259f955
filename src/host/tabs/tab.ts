import type { AgentInfo } from '../../core/agent/info'
import type { Image } from '../../core/conversation/input'
import { sameJson } from '../../core/json'
import { showingOwnersAs, type Renames } from '../../core/steering/owner-names'
import { sourceFor, type Context } from '../sources'
import type { Source } from '../sources/source'
import type { ClaudeTab, StoredTab } from '../storage/tab-format'
import type { StoredUnsent } from '../storage/unsent-format'

type Capability = 'process' | 'controls' | 'claude'

/** One agent: its source, and what the user has given it. */
export class Tab {
  readonly id: string
  readonly source: Source
  name: string
  draft: string
  draftImages: Image[]
  formerNames: string[]
  claimed: ClaudeTab['claimed']
  #untold: ClaudeTab['untold']
  #renames: Renames = []
  #showOwners = showingOwnersAs([])

  constructor(stored: StoredTab, context: Omit<Context, 'name' | 'unsent'>, unsent?: StoredUnsent) {
    this.id = stored.id
    this.name = stored.name
    this.draft = 'draft' in stored ? stored.draft : ''
    this.draftImages = unsent?.draftImages ?? []
    const { formerNames = [], untold, claimed } = 'sessionId' in stored ? stored : {}
    this.formerNames = formerNames
    this.claimed = claimed
    this.#untold = untold
    this.source = sourceFor(stored, { ...context, unsent: unsent?.messages, name: () => this.name })
  }

  get info(): AgentInfo {
    return { id: this.id, name: this.name, ...this.source.info, untold: this.untold.length || undefined }
  }

  /** The owners that stand for this agent. */
  get names(): string[] {
    return [this.name, ...this.formerNames]
  }

  /** The key of the Task list that the agent is on. */
  get listKey(): string | undefined {
    return this.source.claude?.session.linked.link?.key
  }

  /** The person's edits that the agent has not been told of. Those to a list that it has left no longer concern it. */
  get untold(): string[] {
    const { key, lines = [] } = this.#untold ?? {}
    return key === this.listKey ? lines : []
  }

  set untold(lines: string[]) {
    const key = this.listKey
    this.#untold = key !== undefined && lines.length > 0 ? { key, lines } : undefined
  }

  get log() {
    return this.source.fold.log
  }

  get lists() {
    return this.#showOwners(this.source.fold.lists)
  }

  /** From now on, `lists` has these owners under their present names. Returns whether that is a change. */
  showOwnersAs(renames: Renames): boolean {
    if (sameJson(renames, this.#renames)) return false
    this.#renames = renames
    this.#showOwners = showingOwnersAs(renames)
    return true
  }

  /** Undefined for an agent that is not to come back. */
  get stored(): StoredTab | undefined {
    const stored = this.source.save()
    const { name, draft, formerNames, claimed } = this
    if (!stored || !('sessionId' in stored)) return stored && { ...stored, name }
    return { ...stored, name, draft, formerNames, claimed, untold: this.#untold }
  }

  /** Undefined for an agent that takes no messages. */
  get unsent(): StoredUnsent | undefined {
    const { controls } = this.source
    return controls && { messages: controls.outbox.messages, draftImages: this.draftImages }
  }

  /** Throws a refusal for the user if the source does not have it. */
  need<Name extends Capability>(name: Name): NonNullable<Source[Name]> {
    const capability = this.source[name]
    if (!capability) throw new Error(`${this.name} takes no messages or edits. ${this.info.cannotResume ?? ''}`.trim())
    return capability
  }
}

/** What one client has in view. */
export interface View {
  select(tab: Tab): void
}

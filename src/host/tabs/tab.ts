import type { AgentInfo } from '../../core/agent/info'
import type { Image } from '../../core/conversation/input'
import { sourceFor, type Context } from '../sources'
import type { Source } from '../sources/source'
import type { StoredTab } from '../storage/tab-format'
import type { StoredUnsent } from '../storage/unsent-format'

type Capability = 'process' | 'controls' | 'claude'

/** One agent: its source, and what the user has given it. */
export class Tab {
  readonly id: string
  readonly source: Source
  name: string
  draft: string
  draftImages: Image[]

  constructor(stored: StoredTab, context: Omit<Context, 'name' | 'unsent'>, unsent?: StoredUnsent) {
    this.id = stored.id
    this.name = stored.name
    this.draft = 'draft' in stored ? stored.draft : ''
    this.draftImages = unsent?.draftImages ?? []
    this.source = sourceFor(stored, { ...context, unsent: unsent?.messages, name: () => this.name })
  }

  get info(): AgentInfo {
    return { id: this.id, name: this.name, ...this.source.info }
  }

  get log() {
    return this.source.fold.log
  }

  get lists() {
    return this.source.fold.lists
  }

  /** Undefined for an agent that is not to come back. */
  get stored(): StoredTab | undefined {
    const stored = this.source.save()
    return stored && { ...stored, name: this.name, ...('draft' in stored && { draft: this.draft }) }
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

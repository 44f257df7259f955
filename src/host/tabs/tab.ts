import type { AgentInfo } from '../../core/agent/info'
import { newsOf } from '../../core/agent/news'
import type { Image, Outgoing } from '../../core/conversation/input'
import { whyNoRewind } from '../../core/conversation/rewind'
import { sameJson } from '../../core/json'
import type { RunInfo } from '../../core/runs/info'
import { showingOwnersAs, type Renames } from '../../core/steering/owner-names'
import type { Attendance, TaskList } from '../../core/tasks/model'
import { sourceFor, type Context } from '../sources'
import type { Source } from '../sources/source'
import type { ClaudeTab, StoredTab } from '../storage/tab-format'
import type { StoredUnsent } from '../storage/unsent-format'
import type { Environment } from '../system/environment'
import { Shell } from './shell'
import { isUnnamed, titleIn } from './titles'
import { TypedCommands } from './typed-commands'

const MAX_MESSAGE_IDS = 20

/** What an agent takes from the client that starts or resumes it. */
export interface Starter {
  env: Environment
  /** With no window here to end with, the agent is kept. */
  isWindow: boolean
}

/** A run, as its lead's tab sees it. */
export interface LedRun {
  readonly info: RunInfo
  readonly listKey: string
  /** Whether each of its tasks' owners is at work. */
  readonly attendance: Attendance
  /** The lead's lists, with those of the run. */
  shownAmong(lists: TaskList[]): TaskList[]
  /** Resolves once it writes nothing more. */
  close(): Promise<void>
}

type Capability = 'process' | 'controls' | 'claude'

/** One agent: its source, and what the user has given it. */
export class Tab {
  readonly id: string
  readonly source: Source
  readonly shell: Shell
  /** Absent for an agent that takes no messages. */
  readonly typed?: TypedCommands
  name: string
  /** Its name says more than which folder it is in, so it needs no title. */
  isNamed: boolean
  /** When the user last had it in view. What came before the tab was opened is no news. */
  seenAt: number
  draft: string
  draftImages: Image[]
  formerNames: string[]
  claimed: ClaudeTab['claimed']
  rewinding: ClaudeTab['rewinding']
  readonly worker: ClaudeTab['worker']
  run?: LedRun
  readonly #storedTitle?: string
  #isKept: boolean
  #messageIds: string[]
  #untold: ClaudeTab['untold']
  #renames: Renames = []
  #showOwners = showingOwnersAs([])

  constructor(
    stored: StoredTab,
    private readonly context: Omit<Context, 'name' | 'names' | 'unsent' | 'env'>,
    private starter: Starter,
    unsent?: StoredUnsent,
  ) {
    this.id = stored.id
    this.name = stored.name
    this.isNamed = !('sessionId' in stored && isUnnamed(stored))
    this.#storedTitle = 'sessionId' in stored ? stored.title : undefined
    this.seenAt = stored.seenAt ?? Date.now()
    this.draft = 'draft' in stored ? stored.draft : ''
    this.draftImages = unsent?.draftImages ?? []
    const {
      formerNames = [],
      messageIds = [],
      untold,
      claimed,
      rewinding,
      worker,
    } = 'sessionId' in stored ? stored : {}
    this.worker = worker
    this.formerNames = formerNames
    this.claimed = claimed
    this.rewinding = rewinding
    this.#untold = untold
    this.#messageIds = messageIds
    this.#isKept = stored.isKept ?? false
    const current = { name: () => this.name, names: () => this.names, env: () => this.starter.env }
    this.source = sourceFor(stored, { ...context, ...current, unsent })
    this.shell = new Shell(context)
    this.typed = this.source.controls && new TypedCommands(this.source.controls.outbox, context)
  }

  get info(): AgentInfo {
    const { id, name, source, isKept, worker } = this
    const own = source.info
    const run = this.run?.info
    const typedCommands = this.typed?.all ?? []
    const info: AgentInfo = {
      ...{ id, name, ...own },
      title: this.#titleWhile(own.isLoading),
      isKept: isKept || undefined,
      untold: this.untold.length || undefined,
      news: own.isLoading ? undefined : newsOf(source.fold, { ...own, run }, this.seenAt),
      run,
      worker: worker && { leadId: worker.leadId, taskId: worker.taskId },
      hasShell: this.shell.isOpen || undefined,
      typedCommands: typedCommands.length > 0 ? typedCommands : undefined,
    }
    const { entryIds } = this.log.returnPoints
    return entryIds.length > 0 && !whyNoRewind(info) ? { ...info, returnPoints: entryIds } : info
  }

  #titleWhile(isLoading: boolean | undefined): string | undefined {
    const { fold, controls } = this.source
    if (this.isNamed) return undefined
    const unsent = controls?.outbox.messages.find(({ text }) => !text.startsWith('/'))?.text
    return (isLoading ? undefined : titleIn(fold, unsent)) ?? this.#storedTitle
  }

  /** Ends what the user runs beside the agent. Resolves when that has gone. */
  async endOwnPrograms(): Promise<void> {
    await Promise.all([this.typed?.stop(), this.shell.close()])
  }

  get isRunning(): boolean {
    return this.source.process?.isRunning ?? false
  }

  get demo(): Context['demo'] {
    return this.context.demo
  }

  get isDemo(): boolean {
    return this.demo !== undefined
  }

  /** Where its run, worktrees and diffs are stored. A demo has a throwaway folder for them. */
  get dataFolder(): string {
    return this.demo?.project?.home ?? this.context.dataFolder
  }

  /** Whether the agent goes on when the window closes. */
  get isKept(): boolean {
    const isChosen = this.#isKept || !this.starter.isWindow || this.context.settings.current.keepsAgents
    return isChosen && this.source.process !== undefined && !this.isDemo
  }

  set isKept(isKept: boolean) {
    this.#isKept = isKept
    this.starter = { env: this.starter.env, isWindow: true }
  }

  /** Call this before anything that may start the agent's process. One that runs, or is about to, stays as it is. */
  mayBeStartedBy({ env, isWindow }: Starter): void {
    if (!this.isRunning && !this.source.controls?.outbox.pending.length) this.starter = { env, isWindow }
  }

  /** Does nothing if a message with this id has come before. Returns whether it is new. */
  async sendOnce(message: Outgoing, id: string | undefined): Promise<boolean> {
    const controls = this.need('controls')
    if (id && this.#messageIds.includes(id)) return false
    if (id) this.#messageIds = [...this.#messageIds, id].slice(-MAX_MESSAGE_IDS)
    await controls.send(message, id).catch((error: unknown) => {
      this.#messageIds = this.#messageIds.filter((other) => other !== id)
      throw error
    })
    return true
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
    const own = this.#showOwners(this.source.fold.lists)
    return this.run?.shownAmong(own) ?? own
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
    const { name, draft, formerNames, claimed, rewinding } = this
    if (!stored) return undefined
    // The person has seen any other agent fail, since it ran only while its window was open.
    const common = {
      name,
      seenAt: this.seenAt,
      isKept: this.#isKept || undefined,
      ...(!this.isKept && { problem: undefined }),
    }
    if (!('sessionId' in stored)) return { ...stored, ...common }
    const own = { draft, formerNames, claimed, rewinding, untold: this.#untold, messageIds: this.#messageIds }
    const title = this.#titleWhile(this.source.claude?.session.isLoading)
    return { ...stored, ...common, ...own, title, isNamed: this.isNamed || undefined }
  }

  /** Undefined for an agent that takes no messages. */
  get unsent(): StoredUnsent | undefined {
    const { controls } = this.source
    return controls && { messages: controls.outbox.messages, draftImages: this.draftImages, ran: controls.outbox.ran }
  }

  /** Throws a refusal for the user if the source does not have it. */
  need<Name extends Capability>(name: Name): NonNullable<Source[Name]> {
    const capability = this.source[name]
    if (!capability) throw new Error(`${this.name} takes no messages or edits. ${this.info.cannotResume ?? ''}`.trim())
    return capability
  }
}

/** A client, as the one that opens tabs and has one in view. */
export interface View extends Starter {
  select(tab: Tab): void
}

import { randomUUID } from 'node:crypto'
import type { AgentInfo, RunnableKind, TerminalOutput } from '../../../core/protocol/requests'
import type { Image, Outgoing } from '../../../core/conversation/input'
import { flagValueSchema } from '../../../core/launch/arguments'
import { BYPASS, EVERYDAY_MODES } from '../../../core/launch/modes'
import type { Channel } from '../../../core/conversation/channel'
import { Outbox } from '../../../core/conversation/outbox'
import type { Answer } from '../../../core/requests/requests'
import { hasWorkToLose } from '../../../core/agent/status'
import { carryOnMessage, leftBehind } from '../../../core/tasks/unfinished'
import type { OwnCommand } from '../../../core/launch/wiring'
import type { TaskList } from '../../../core/tasks/model'
import type { Environment } from '../../system/environment'
import { BranchWatch } from '../../git/branch-watch'
import { PhaseWatch } from '../../logs/phase-watch'
import { Session, type SessionOwner } from '../../sessions/session'
import type { ClaudeTab } from '../../storage/tab-format'
import type { StoredUnsent } from '../../storage/unsent-format'
import { Screen } from '../../system/screen'
import type { TrustStore } from '../../trust/trust-store'
import type { Agent } from '../source'
import { linkInfo, sessionInfo, whyCannotResume, type OtherAgents } from './session-info'
import { membersInfo, memberInfo } from './member-info'
import { launchClaude } from './claude-process'
import { ConversationDriver } from './conversation-driver'
import type { Driver, DriverOwner } from './driver'
import { LaunchPlanner } from './launch-planner'
import type { Launcher } from './piped-process'
import { ProcessSlot } from '../../system/process-slot'
import { endProcessTree } from '../../system/process-tree'
import { TabSettings } from './tab-settings'
import { TerminalDriver } from './terminal-driver'

export interface AgentSetup {
  tab: ClaudeTab
  unsent?: StoredUnsent
  trust: TrustStore
  /** It is never stored. */
  env: Environment
  /** Marks this agent's processes, apart from those of any other agent or data folder. */
  mark: string
  own: OwnCommand
  /** The setting as it is now. */
  claudeProgram: () => string
  /** It is made up, and is never stored. */
  isDemo?: boolean
  /** Stands in for Claude Code in the demo. */
  replay?: Launcher
  /** Removes what was made for this agent alone. */
  cleanUp?: () => Promise<void>
}

export interface AgentListener {
  changed(): void
  /** A message has entered or left the outbox. */
  outboxChanged(): void
  printedUnknown: (type: string) => void
  terminalOutput(output: TerminalOutput): void
}

const ASK_FOR_LIST = 'Please keep a task list for this work with your task tools, and update it as you go.'

/** A tab of Claude Code: a session, and whatever runs it for now. */
export class ClaudeAgent implements Agent {
  readonly id: string
  readonly claudeFolder: string
  readonly logPath?: string
  readonly memberId?: string
  readonly session: Session
  name: string
  draft: string
  draftImages: Image[]
  otherAgents: OtherAgents = { others: [], endedSessions: [] }

  readonly #settings: TabSettings
  readonly #planner: LaunchPlanner
  readonly #phase?: PhaseWatch
  readonly #branch?: BranchWatch
  #driver?: Driver
  #screen?: Screen
  readonly #slot = new ProcessSlot()
  #isClosed = false

  constructor(
    readonly setup: AgentSetup,
    private readonly listener: AgentListener,
  ) {
    const { tab, replay } = setup
    this.id = tab.id
    this.claudeFolder = tab.claudeFolder
    this.logPath = tab.logPath
    this.memberId = tab.member?.callId
    this.name = tab.name
    this.draft = tab.draft
    this.draftImages = setup.unsent?.draftImages ?? []
    this.#settings = new TabSettings(tab)
    const workFolder = tab.worktreeFolder ?? tab.options.folder
    if (!setup.isDemo && !tab.member && !tab.logPath) {
      this.#phase = new PhaseWatch(workFolder, () => listener.changed())
      this.#branch = new BranchWatch(() => listener.changed())
      this.#branch.follow(workFolder)
    }
    const owner: SessionOwner = {
      claudeFolder: tab.claudeFolder,
      folder: tab.options.folder,
      worktreeFolder: tab.worktreeFolder,
      wants: 'agent',
      logPath: tab.logPath,
      memberId: this.memberId,
      evidence: () => (replay ? undefined : this.#settings.evidence(this.session, this.#isRunning)),
      isOutside: () => this.#settings.kind === 'watched',
      changed: () => this.#changed(),
    }
    // A log has no folder to correct what we remember, so it is always read afresh.
    const outbox = new Outbox(setup.unsent?.messages, () => listener.outboxChanged())
    this.session = new Session(owner, tab.sessionId, { ...tab, outbox, tasks: tab.logPath ? undefined : tab.tasks })
    this.#planner = new LaunchPlanner(setup, this.#settings, this.session, () => this.#changed())
  }

  get #isRunning(): boolean {
    return this.#slot.isTaken
  }

  get screen(): Screen {
    return (this.#screen ??= new Screen(this.id, (output) => this.listener.terminalOutput(output)))
  }

  get environment(): Environment {
    return this.#settings.environment(this.setup.env)
  }

  get workFolder(): string {
    const { worktreeFolder, options } = this.setup.tab
    return this.session.fold.facts.workFolder ?? worktreeFolder ?? options.folder
  }

  get log() {
    return this.session.fold.log
  }

  get lists(): TaskList[] {
    return this.session.fold.lists
  }

  get info(): AgentInfo {
    const info = sessionInfo(this.session, this.#isRunning)
    const members = membersInfo(this.session, this.#isRunning, this.memberId)
    const { kind, options } = this.#settings
    const { question } = this.#planner.gate
    const cannotResume = this.#isRunning ? null : whyCannotResume(this.session, this.setup.tab, this.setup.isDemo)
    const offered = this.#driver?.modes ?? EVERYDAY_MODES
    return {
      ...info,
      ...members,
      ...(this.memberId && memberInfo(this.memberId, this.session, members)),
      memberId: this.memberId ?? null,
      phase: this.#phase?.phase ?? null,
      workFolder: this.workFolder,
      branch: this.#branch?.branch ?? null,
      command: null,
      id: this.id,
      name: this.name,
      kind,
      folder: options.folder,
      isDemo: this.setup.isDemo ?? false,
      link: linkInfo(this.session, this.otherAgents),
      cannotResume,
      ...(question && { requests: [question], status: 'needs-you', outbox: this.session.outbox.shown(true) }),
      omissions: this.#isRunning && !question ? [...this.#planner.omissions] : [],
      // The CLI refuses to bypass permissions unless it was launched for that.
      modes: offered.filter((mode) => mode !== BYPASS || mode === options.mode),
      // Of a process that is not ours, only its transcript tells.
      ...(!cannotResume && this.#settings.inForce(info, this.#isRunning && !question)),
    }
  }

  get unsent(): StoredUnsent {
    return { messages: this.session.outbox.messages, draftImages: this.draftImages }
  }

  /** Undefined for an agent that is not to come back. */
  get stored(): ClaudeTab | undefined {
    return this.setup.isDemo ? undefined : this.tab
  }

  get tab(): ClaudeTab {
    const { name, draft, session } = this
    const tasks = session.tasks.memory(Date.now(), this.#settings.kind === 'watched')
    return {
      ...this.#settings.stored,
      name,
      draft,
      sessionId: session.id,
      tasks,
      knownTeam: session.team.knownTeam,
      earlierSessions: session.earlierSessions,
    }
  }

  /** Shows the session from its files, with no process of ours. One that a killed Taskdeck left behind is ended. */
  load(after?: Promise<unknown>): void {
    if (this.#settings.kind !== 'watched')
      this.#slot.waitFor(Promise.resolve(after).then(() => endProcessTree(this.setup.mark)))
    this.session.follow(this.session.id, {}, after)
  }

  /** If this rejects, the message is still the caller's. */
  async send(outgoing: Outgoing): Promise<void> {
    const { outbox, fold } = this.session
    // As a request, the change is confirmed at once and works on every version.
    const { data: model } = flagValueSchema.safeParse(/^\/model +(\S+)\s*$/.exec(outgoing.text)?.[1])
    if (model && this.#settings.kind === 'conversation') {
      fold.take({ kind: 'entry', entry: { kind: 'prompt', text: outgoing.text } })
      return void this.choose({ model })
    }
    const message = { id: randomUUID(), text: outgoing.text, images: outgoing.images }
    outbox.add(message)
    try {
      const driver = await this.#readyDriver()
      if (outbox.stageOf(message.id) !== 'not-sent') driver.send(message)
    } catch (error) {
      if (!this.#isClosed) outbox.take(message.id)
      throw error
    }
  }

  async sendAgain(messageId: string): Promise<void> {
    const { outbox } = this.session
    const message = outbox.stageOf(messageId) === 'not-sent' ? outbox.take(messageId) : undefined
    if (!message) return
    await this.send(message).catch((error: unknown) => {
      outbox.add(message, 'not-sent')
      throw error
    })
  }

  async takeBack(id: string): Promise<Outgoing> {
    const { outbox } = this.session
    if (outbox.stageOf(id) === 'held') outbox.move([{ id }], 'not-sent')
    else await this.#driver?.exchange?.channel.recall(id)
    const message = outbox.stageOf(id) === 'not-sent' ? outbox.take(id) : undefined
    if (!message) throw new Error('The agent has taken that message already.')
    return message
  }

  /** Resolves to the messages that were waiting. They do not run. */
  async interrupt(): Promise<Outgoing[]> {
    const { outbox } = this.session
    const waiting = outbox.pending
    outbox.move(outbox.at('held'), 'not-sent')
    await this.#driver?.interrupt?.()
    return waiting.flatMap(({ id }) => (outbox.stageOf(id) === 'not-sent' && !this.#isClosed && outbox.take(id)) || [])
  }

  answer(requestId: string, answer: Answer): void {
    const { gate } = this.#planner
    if (gate.question?.id === requestId) return gate.answer(answer)
    const grant = this.#driver?.exchange?.answer(requestId, answer)
    if (grant) this.#planner.noteGrant(grant)
    this.#changed()
  }

  /** Resolves once the change is in force. For an agent that has stopped, it holds from the next start. */
  async choose(choice: { model: string } | { mode: string }): Promise<void> {
    const { cannotResume, modes } = this.info
    if (cannotResume) throw new Error(cannotResume)
    if ('mode' in choice && choice.mode === BYPASS && !modes.includes(BYPASS))
      throw new Error('Permissions can be bypassed only by an agent that was started that way.')
    if (!this.#isRunning || this.#planner.gate.question) return this.#settings.choose(choice)
    await this.#channel.control(
      'mode' in choice ? { subtype: 'set_permission_mode', ...choice } : { subtype: 'set_model', ...choice },
    )
  }

  async reconnectServer(serverName: string): Promise<void> {
    const channel = this.#channel
    await channel.control({ subtype: 'mcp_reconnect', serverName })
    void channel.control({ subtype: 'mcp_status' })
  }

  async reviewTrust(): Promise<void> {
    this.#refuseIfAtWork()
    this.#planner.asksAgain = true
    this.#driver?.stop()
    await this.resume()
  }

  async resume(kind?: RunnableKind): Promise<void> {
    const driver = await this.#readyDriver(kind)
    driver.resume()
  }

  /** Goes on with the same session as the other kind. */
  async reopen(kind: RunnableKind): Promise<void> {
    if (this.setup.isDemo) throw new Error('A demo cannot be reopened.')
    if (kind !== this.#settings.kind) {
      this.#refuseIfAtWork()
      if (this.#settings.kind === 'terminal' && this.session.linked.link?.team) {
        throw new Error(`${this.name} leads a team, and teams exist only in a terminal.`)
      }
      this.#driver?.stop()
      this.#driver = undefined
    }
    await this.resume(kind)
  }

  /** Gives the agent task tools first, if it has none. That takes a restart. */
  async askForList(): Promise<void> {
    if (this.session.fold.facts.taskTools === 'none') {
      this.#refuseIfAtWork()
      this.#settings.change({ taskTools: 'tasks' })
      this.#driver?.stop()
    }
    await this.send({ text: ASK_FOR_LIST })
  }

  async carryOn(): Promise<void> {
    const tasks = leftBehind(this.session.tasks.lists)
    if (tasks.length > 0) await this.send({ text: carryOnMessage(tasks) })
  }

  /** An empty name goes back to the transcript alone. */
  pickList(name: string): void {
    if (this.session.linked.link?.isCertain !== false) throw new Error(`The list of ${this.name} is known already.`)
    this.#settings.pickedList = name
    this.session.startOver()
  }

  /** A new page has no terminal yet. */
  detachScreen(): void {
    this.#screen?.detach()
  }

  /** Resolves when the process and all that it started have gone. */
  async close(): Promise<void> {
    this.#isClosed = true
    this.session.close()
    this.#phase?.close()
    this.#branch?.close()
    this.#driver?.stop()
    await Promise.all([this.#slot.cleared, this.setup.cleanUp?.()])
  }

  get #channel(): Channel {
    const channel = this.#driver?.exchange?.channel
    if (!channel) throw new Error(`${this.name} is not running here as a Conversation.`)
    return channel
  }

  #refuseIfAtWork(): void {
    if (hasWorkToLose(this.info)) throw new Error(`${this.name} is at work. Wait for it, or interrupt it.`)
  }

  async #readyDriver(wanted?: RunnableKind): Promise<Driver> {
    if (this.#driver && this.#isRunning) return this.#driver
    const { session } = this
    await Promise.all([this.#slot.cleared, session.loaded])
    await session.checkProcess()
    if (this.#isClosed) throw new Error('That agent has been closed.')
    const refusal = this.#isRunning ? null : whyCannotResume(session, this.setup.tab, this.setup.isDemo)
    if (refusal) throw new Error(refusal)
    return (this.#driver ??= this.#newDriver(wanted))
  }

  #newDriver(wanted: RunnableKind | undefined): Driver {
    const { session } = this
    const settings = this.#settings
    if (settings.kind === 'watched') settings.adopt(session, wanted ?? 'conversation')
    else settings.kind = wanted ?? settings.kind
    this.#changed()

    const { printedUnknown } = this.listener
    const owner: DriverOwner = {
      session,
      slot: this.#slot,
      printedUnknown,
      planner: this.#planner,
      changed: () => this.#changed(),
    }
    if (settings.kind === 'terminal') return new TerminalDriver(owner, this.screen)
    return new ConversationDriver(owner, this.setup.replay ?? launchClaude)
  }

  #changed(): void {
    this.#settings.learnFrom(this.session, this.#isRunning)
    this.session.team.learn(this.session.fold.members.teammates)
    if (!this.#isClosed) this.#branch?.follow(this.workFolder)
    this.listener.changed()
  }
}

import { randomUUID } from 'node:crypto'
import type { ControlsInfo, RunnableKind } from '../../../core/agent/info'
import { hasWorkToLose } from '../../../core/agent/status'
import type { Channel } from '../../../core/conversation/channel'
import type { Outgoing } from '../../../core/conversation/input'
import type { Outbox } from '../../../core/conversation/outbox'
import { flagValueSchema } from '../../../core/launch/arguments'
import { BYPASS, EVERYDAY_MODES } from '../../../core/launch/modes'
import { asShown, type Answer } from '../../../core/requests/requests'
import type { Review } from '../../changes/review'
import type { Session } from '../../sessions/session'
import { ProcessSlot } from '../../system/process-slot'
import { endProcessTree } from '../../system/process-tree'
import { Screen } from '../../system/screen'
import type { Choice, Controls, ProcessControls, SourceInfo } from '../source'
import { AgentCommands } from './agent-commands'
import { AttachDriver } from './attach-driver'
import { launchClaude } from './claude-process'
import type { ClaudeContext } from './context'
import { ConversationDriver } from './conversation-driver'
import type { Driver, DriverOwner } from './driver'
import { LaunchPlanner } from './launch-planner'
import { completePath } from './path-completions'
import type { TabSettings } from './tab-settings'
import { TerminalDriver } from './terminal-driver'

const ASK_FOR_LIST = 'Please keep a task list for this work with your task tools, and update it as you go.'

interface Agent {
  session: Session
  settings: TabSettings
  review?: Review
  info(): SourceInfo
  changed: () => void
}

/** What a person can do to a Claude Code session. A process is started for it whenever one is needed. */
export class ClaudeControls implements Controls, ProcessControls {
  readonly outbox: Outbox
  readonly commands: AgentCommands
  readonly #slot = new ProcessSlot()
  readonly #planner: LaunchPlanner
  #driver?: Driver
  #screen?: Screen
  #isClosed = false

  constructor(
    private readonly agent: Agent,
    private readonly context: ClaudeContext,
  ) {
    this.outbox = agent.session.outbox
    this.commands = new AgentCommands(agent.session, () => this.#driver?.exchange)
    this.#planner = new LaunchPlanner(context, agent.settings, agent.session, agent.changed)
  }

  get isRunning(): boolean {
    return this.#slot.isTaken
  }

  get launched(): Promise<unknown> {
    return this.#slot.launched
  }

  get isAttached(): boolean {
    return this.isRunning && this.#driver instanceof AttachDriver
  }

  get screen(): Screen {
    return (this.#screen ??= new Screen())
  }

  get info(): ControlsInfo {
    const { session, settings } = this.agent
    const { question } = this.#planner.gate
    // While the transcript loads, hide unsent messages: it may yet show that they were taken.
    const isOutboxInDoubt = session.isLoading && this.outbox.pending.length === 0
    return {
      requests: question ? [question] : asShown(session.fold.requests),
      outbox: isOutboxInDoubt ? [] : this.outbox.shown(question !== undefined || session.tasks.activity.inTurn),
      omissions: this.isRunning && !question ? [...this.#planner.omissions] : [],
      // The CLI refuses to bypass permissions unless it was launched for that.
      modes: (this.#driver?.modes ?? EVERYDAY_MODES).filter(
        (mode) => mode !== BYPASS || mode === settings.options.mode,
      ),
    }
  }

  /** Ends any process that a killed Taskdeck left behind. */
  endLeftovers(): void {
    this.#slot.waitFor(endProcessTree(this.context.mark))
  }

  async send({ text, images }: Outgoing, id: string = randomUUID()): Promise<void> {
    const { outbox, agent } = this
    // `/model` goes as a control request, which is confirmed at once and works on every version.
    const { data: model } = flagValueSchema.safeParse(/^\/model +(\S+)\s*$/.exec(text)?.[1])
    if (model && agent.settings.kind === 'conversation') {
      agent.session.fold.take({ kind: 'entry', entry: { kind: 'prompt', text } }, Date.now())
      return void this.choose({ model })
    }
    const message = { id, text, images }
    outbox.add(message)
    try {
      const driver = await this.#readyDriver()
      if (outbox.stageOf(message.id) !== 'not-sent') driver.send(message)
    } catch (error) {
      if (!this.#isClosed) outbox.take(message.id)
      throw error
    }
  }

  async sendAgain(id: string): Promise<void> {
    const message = this.#takeUnsent(id)
    if (!message) return
    await this.send(message).catch((error: unknown) => {
      this.outbox.add(message, 'not-sent')
      throw error
    })
  }

  async takeBack(id: string): Promise<Outgoing> {
    if (this.outbox.stageOf(id) === 'held') this.outbox.move([{ id }], 'not-sent')
    else await this.#driver?.exchange?.channel.recall(id)
    const message = this.#takeUnsent(id)
    if (!message) throw new Error('The agent has taken that message already.')
    return message
  }

  async interrupt(): Promise<Outgoing[]> {
    const waiting = this.outbox.pending
    this.outbox.move(this.outbox.at('held'), 'not-sent')
    await this.#driver?.interrupt?.()
    return this.#isClosed ? [] : waiting.flatMap(({ id }) => this.#takeUnsent(id) ?? [])
  }

  answer(requestId: string, answer: Answer): void {
    const { gate } = this.#planner
    if (gate.question?.id === requestId) return gate.answer(answer)
    const grant = this.#driver?.exchange?.answer(requestId, answer)
    if (grant) this.#planner.noteGrant(grant)
    this.agent.changed()
  }

  async choose(choice: Choice): Promise<void> {
    this.#refuseIfHeld()
    if ('mode' in choice && choice.mode === BYPASS && !this.info.modes.includes(BYPASS))
      throw new Error('Permissions can be bypassed only by an agent that was started that way.')
    if (!this.isRunning || this.#planner.gate.question) return this.agent.settings.choose(choice)
    const channel = this.#channel
    if ('mode' in choice) return void (await channel.control({ subtype: 'set_permission_mode', ...choice }))
    const { body } = await channel.control(
      'model' in choice
        ? { subtype: 'set_model', ...choice }
        : { subtype: 'apply_flag_settings', settings: { effortLevel: choice.effort } },
    )
    if (body && 'effort' in choice) this.agent.settings.choose(choice)
    // A model may lack that level, or have another default, so only Claude Code can say what is in force.
    if (this.agent.session.fold.facts.models?.some(({ efforts }) => efforts?.length))
      await channel.control({ subtype: 'get_settings', only: 'effort' })
  }

  async reconnectServer(serverName: string): Promise<void> {
    const channel = this.#channel
    await channel.control({ subtype: 'mcp_reconnect', serverName })
    void channel.control({ subtype: 'mcp_status' })
  }

  async reviewTrust(): Promise<void> {
    this.#stopUnlessAtWork()
    this.#planner.asksAgain = true
    await this.resume()
  }

  async resume(kind?: RunnableKind): Promise<void> {
    const driver = await this.#readyDriver(kind)
    driver.resume()
  }

  async reopen(kind: RunnableKind): Promise<void> {
    const { settings, session } = this.agent
    if (this.context.demo) throw new Error('A demo cannot be reopened.')
    if (this.isAttached) return kind === 'terminal' ? undefined : this.#refuseIfHeld()
    if (kind !== settings.kind) {
      if (settings.kind === 'terminal' && session.linked.link?.team)
        throw new Error(`${this.context.name()} leads a team, and teams exist only in a terminal.`)
      this.#stopUnlessAtWork()
      this.#driver = undefined
    }
    await this.resume(kind)
  }

  /** Gives the agent task tools first, if it has none. That takes a restart. */
  async askForList(): Promise<void> {
    if (this.agent.session.fold.facts.taskTools === 'none') {
      this.#stopUnlessAtWork()
      this.agent.settings.change({ taskTools: 'tasks' })
    }
    await this.send({ text: ASK_FOR_LIST })
  }

  moveToList(listName: string): void {
    this.#stopUnlessAtWork()
    this.agent.settings.change({ taskTools: 'tasks', listName })
  }

  async whileStopped<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#stopUnlessAtWork()
    this.#driver = undefined
    const done = this.#slot.cleared.then(work)
    this.#slot.waitFor(done.catch(() => {}))
    this.agent.changed()
    return done
  }

  async completePath(typed: string): Promise<string[]> {
    const { session, settings } = this.agent
    const folder = this.isRunning ? await session.currentFolder() : session.startFolder
    return completePath(folder, typed, settings.environment(this.context.env()))
  }

  async stop(): Promise<void> {
    this.#driver?.stop()
    this.agent.changed()
    await this.#slot.cleared
  }

  async close(): Promise<void> {
    this.#isClosed = true
    this.#driver?.stop()
    await this.#slot.cleared
  }

  get #channel(): Channel {
    const channel = this.#driver?.exchange?.channel
    if (!channel) throw new Error(`${this.context.name()} is not running here as a Conversation.`)
    return channel
  }

  get #driverOwner(): DriverOwner {
    const { session, settings, review, changed } = this.agent
    const hold = settings.options.checkpoints === false ? undefined : review?.hold.bind(review)
    const printedUnknown = (type: string) => this.context.diagnostics.countUnknown(type)
    return { session, changed, printedUnknown, hold, slot: this.#slot, planner: this.#planner }
  }

  #takeUnsent(id: string) {
    return this.outbox.stageOf(id) === 'not-sent' ? this.outbox.take(id) : undefined
  }

  #refuseIfHeld(): void {
    const { cannotResume } = this.agent.info()
    if (cannotResume) throw new Error(cannotResume)
  }

  #stopUnlessAtWork(): void {
    if (hasWorkToLose(this.agent.info()))
      throw new Error(`${this.context.name()} is at work. Wait for it, or interrupt it.`)
    this.#driver?.stop()
  }

  async #readyDriver(wanted?: RunnableKind): Promise<Driver> {
    if (this.#driver && this.isRunning) return this.#driver
    const { session } = this.agent
    await Promise.all([this.#slot.cleared, session.loaded])
    await session.checkProcess()
    if (this.#isClosed) throw new Error('That agent has been closed.')
    if (wanted === 'terminal' && session.running?.background)
      return (this.#driver = new AttachDriver(this.#driverOwner, this.screen, this.agent.settings, this.context))
    this.#refuseIfHeld()
    if (this.#driver instanceof AttachDriver && !this.isRunning) this.#driver = undefined
    return (this.#driver ??= this.#newDriver(wanted))
  }

  #newDriver(wanted: RunnableKind | undefined): Driver {
    const { session, settings, changed } = this.agent
    if (settings.kind === 'watched') settings.adopt(session, wanted ?? 'conversation')
    else settings.kind = wanted ?? settings.kind
    changed()

    const owner = this.#driverOwner
    if (settings.kind === 'terminal') return new TerminalDriver(owner, this.screen)
    return new ConversationDriver(owner, this.context.demo?.replay ?? launchClaude)
  }
}

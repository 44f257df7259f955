import type { AgentInfo, AgentKind, RunnableKind, TerminalOutput } from '../../core/api'
import type { ControlRequest } from '../../core/claude/input'
import type { LaunchOptions } from '../../core/claude/launch'
import { LIST_VARIABLE } from '../../core/claude/list-names'
import { EVERYDAY_MODES } from '../../core/claude/modes'
import { hasWorkToLose } from '../../core/conversation/status'
import { carryOnMessage, leftBehind } from '../../core/tasks/unfinished'
import { claudeFolder, type Environment } from '../claude/environment'
import type { Evidence } from '../claude/link'
import { TrackedSession } from '../sessions/tracked-session'
import type { StoredTab } from '../storage/tab-format'
import { Screen } from '../terminal/screen'
import { linkInfo, sessionInfo, whyCannotResume } from './agent-info'
import { launchClaude } from './claude-process'
import { ConversationDriver } from './conversation-driver'
import type { Driver } from './driver'
import type { Launch } from './launch'
import type { Launcher } from './piped-process'
import { endProcessTree } from './process-tree'
import { TerminalDriver } from './terminal-driver'

export interface AgentSetup {
  tab: StoredTab
  /** It is never stored. */
  env: Environment
  /** Marks this agent's processes, apart from those of any other agent or data folder. */
  mark: string
  /** Stands in for Claude Code in the demo. */
  replay?: Launcher
}

export interface AgentListener {
  changed(): void
  terminalOutput(output: TerminalOutput): void
}

const ASK_FOR_LIST = 'Please keep a task list for this work with your task tools, and update it as you go.'

/** One tab: a session, and whatever runs it for now. */
export class Agent {
  readonly id: string
  readonly session: TrackedSession
  name: string
  draft: string
  /** The other agents on its list. */
  peers: string[] = []

  #kind: AgentKind
  #options: LaunchOptions
  #seenList?: string
  #pickedList?: string
  #driver?: Driver
  #screen?: Screen
  /** The mode that the user's own settings chose. It need not be passed on. */
  #firstMode: string | null = null
  /** What must end before the next process may start. */
  #cleared: Promise<unknown> = Promise.resolve()
  #isClosed = false

  constructor(
    private readonly setup: AgentSetup,
    private readonly listener: AgentListener,
  ) {
    const { tab } = setup
    this.id = tab.id
    this.name = tab.name
    this.draft = tab.draft
    this.#kind = tab.kind
    this.#options = tab.options
    this.#seenList = tab.seenList
    this.#pickedList = tab.pickedList
    const owner = {
      claudeFolder: tab.claudeFolder,
      folder: tab.options.folder,
      logPath: tab.logPath,
      evidence: () => this.#evidence(),
      isOutside: () => this.#kind === 'watched',
      changed: () => this.#changed(),
    }
    // A log has no folder to correct what we remember, so it is always read afresh.
    this.session = new TrackedSession(owner, tab.sessionId, tab.logPath ? undefined : tab.tasks)
  }

  get claudeFolder(): string {
    return this.setup.tab.claudeFolder
  }

  get logPath(): string | undefined {
    return this.setup.tab.logPath
  }

  get screen(): Screen {
    return (this.#screen ??= new Screen(this.id, (output) => this.listener.terminalOutput(output)))
  }

  get info(): AgentInfo {
    const isRunning = this.#driver?.isRunning ?? false
    const info = sessionInfo(this.session, isRunning)
    const { folder, model, mode } = this.#options
    const offered = this.#driver instanceof ConversationDriver ? this.#driver.modes : EVERYDAY_MODES
    return {
      ...info,
      ...{ id: this.id, name: this.name, kind: this.#kind, folder },
      isDemo: this.setup.replay !== undefined,
      link: linkInfo(this.session, this.peers),
      cannotResume: isRunning ? null : whyCannotResume(this.session, this.logPath !== undefined),
      // The CLI refuses to bypass permissions unless it was launched for that.
      modes: offered.filter((other) => other !== 'bypassPermissions' || mode === other),
      model: info.model ?? model ?? null,
      mode: info.mode ?? mode ?? null,
    }
  }

  /** Undefined for an agent that is not to come back. */
  get stored(): StoredTab | undefined {
    if (this.setup.replay) return undefined
    const { name, draft, session } = this
    const changing = {
      name,
      draft,
      kind: this.#kind,
      options: this.#currentOptions(),
      seenList: this.#seenList,
      pickedList: this.#pickedList,
    }
    return {
      ...this.setup.tab,
      ...changing,
      sessionId: session.id,
      tasks: session.tasks.memory(Date.now(), this.#kind === 'watched'),
    }
  }

  /** Shows the session from its files, with no process of ours. One that a killed Taskdeck left behind is ended. */
  load(): void {
    if (this.#kind !== 'watched') this.#cleared = endProcessTree(this.setup.mark)
    this.session.follow()
  }

  async send(text: string): Promise<void> {
    const driver = this.#driver?.isRunning ? this.#driver : await this.#readyDriver()
    driver.send(text)
  }

  async resume(): Promise<void> {
    if (!this.#driver?.isRunning) (await this.#readyDriver()).resume()
  }

  /** Goes on with the same session as the other kind. */
  async reopen(kind: RunnableKind): Promise<void> {
    if (this.setup.replay) throw new Error('A demo cannot be reopened.')
    if (kind === this.#kind) return this.resume()
    if (hasWorkToLose(this.info)) throw new Error(`${this.name} is at work. Wait for it, or interrupt it.`)
    if (kind === 'conversation' && this.session.linked.link?.team && this.#kind === 'terminal') {
      throw new Error(`${this.name} leads a team, and teams exist only in a terminal.`)
    }
    this.#cleared = Promise.all([this.#cleared, this.#driver?.stop()])
    this.#driver = undefined
    ;(await this.#readyDriver(kind)).resume()
  }

  /** Gives the agent task tools first, if it has none. That takes a restart, so it must not be at work. */
  async askForList(): Promise<void> {
    if (this.session.conversation.facts.taskTools === 'none') {
      if (hasWorkToLose(this.info)) throw new Error(`${this.name} is at work. Wait for it, or interrupt it.`)
      this.#options = { ...this.#options, taskTools: 'tasks' }
      void this.#driver?.stop()
    }
    await this.send(ASK_FOR_LIST)
  }

  async carryOn(): Promise<void> {
    const tasks = leftBehind(this.session.tasks.lists)
    if (tasks.length > 0) await this.send(carryOnMessage(tasks))
  }

  /** An empty name goes back to the transcript alone. */
  pickList(name: string): void {
    if (this.session.linked.link?.isCertain !== false) throw new Error(`The list of ${this.name} is known already.`)
    this.#pickedList = name
    this.session.startOver()
  }

  control(request: ControlRequest): void {
    const driver = this.#driver
    if (!(driver instanceof ConversationDriver) || !driver.isRunning)
      throw new Error(`${this.name} is not running here.`)
    driver.control(request)
  }

  /** A new page has no terminal yet. */
  detachScreen(): void {
    this.#screen?.detach()
  }

  /** Resolves when the process and all that it started have gone. */
  async close(): Promise<void> {
    this.#isClosed = true
    this.session.close()
    await Promise.all([this.#cleared, this.#driver?.stop()])
  }

  async #readyDriver(wanted?: RunnableKind): Promise<Driver> {
    const { session } = this
    await Promise.all([this.#cleared, session.loaded])
    await session.checkProcess()
    if (this.#isClosed) throw new Error('That agent has been closed.')
    if (this.#driver?.isRunning) return this.#driver
    const refusal = whyCannotResume(session, this.logPath !== undefined)
    if (refusal) throw new Error(refusal)
    if (this.#driver) return this.#driver

    if (this.#kind === 'watched') this.#adopt(wanted ?? 'conversation')
    else this.#kind = wanted ?? this.#kind
    this.#changed()
    const owner = { session, launch: () => this.#launch(), changed: () => this.#changed() }
    this.#driver =
      this.#kind === 'terminal'
        ? new TerminalDriver(owner, this.screen)
        : new ConversationDriver(owner, this.setup.replay ?? launchClaude)
    return this.#driver
  }

  /** A session that was started elsewhere goes on with the tools, the list and the team that it had. */
  #adopt(wanted: RunnableKind): void {
    const { tasks, linked } = this.session
    const taskTools = tasks.hasTaskTools === false ? 'todos' : 'tasks'
    this.#options = { ...this.#options, taskTools, listName: linked.link?.namespaceId }
    this.#kind = linked.link?.team ? 'terminal' : wanted
  }

  #changed(): void {
    const { facts } = this.session.conversation
    const { link } = this.session.linked
    this.#firstMode ??= facts.mode
    // Only a running process shows where its list id came from.
    if (link?.isCertain) this.#seenList = link.namespaceId
    if (this.#kind === 'terminal' && link?.team && !this.#options.teams)
      this.#options = { ...this.#options, teams: true }
    this.listener.changed()
  }

  /** What the person has changed since the launch holds for the next process too. */
  #currentOptions(): LaunchOptions {
    const { chosenModel, mode } = this.session.conversation.facts
    const isChosen = this.#driver !== undefined && mode !== this.#firstMode && mode !== 'bypassPermissions'
    return {
      ...this.#options,
      model: chosenModel ?? this.#options.model,
      mode: (isChosen && mode) || this.#options.mode,
    }
  }

  #launch(): Launch {
    const { tab, env, mark } = this.setup
    const folder = claudeFolder(env) === tab.claudeFolder ? {} : { CLAUDE_CONFIG_DIR: tab.claudeFolder }
    const ownEnv = { ...env, ...folder, [LIST_VARIABLE]: tab.listFromEnvironment }
    const defined = Object.entries(ownEnv).filter(([, value]) => value !== undefined)
    return { options: this.#currentOptions(), sessionId: this.session.id, env: Object.fromEntries(defined), mark }
  }

  #evidence(): Partial<Evidence> | undefined {
    const { taskTools, listName } = this.#options
    const { tasks, running } = this.session
    if (this.setup.replay || !(tasks.hasTaskTools ?? taskTools !== 'todos')) return undefined
    const isAnothers = this.#kind === 'watched' || (running && !this.#driver?.isRunning)
    if (isAnothers) return { seen: this.#seenList, picked: this.#pickedList }
    const launched = { byFlag: listName, byEnvironment: this.setup.tab.listFromEnvironment }
    return { launched, isPiped: this.#kind === 'conversation' }
  }
}

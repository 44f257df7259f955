import { homedir } from 'node:os'
import { join } from 'node:path'
import type { RunnableKind, TerminalOutput, HostInfo } from '../../core/protocol/requests'
import type { Outgoing } from '../../core/conversation/input'
import type { LaunchOptions } from '../../core/launch/arguments'
import type { OwnCommand } from '../../core/launch/wiring'
import type { Agent } from '../sources/source'
import { ClaudeAgent, type AgentSetup } from '../sources/claude/claude-source'
import { CommandAgent } from '../sources/command/command-source'
import { checkExtraArguments } from '../sources/claude/launch'
import type { Attention } from './attention'
import { ChangeFeed, type FeedListener } from './change-feed'
import { claudeFolder, type Environment } from '../system/environment'
import { worktreeFolder } from '../git/checkout'
import { LogAgent } from '../sources/log/log-source'
import { OutsideLists } from '../tabs/outside-lists'
import { TodoListAgent, todoListTab } from '../sources/mcp/mcp-source'
import { TodoStore } from '../storage/todo-store'
import { commandTab, newTab } from '../tabs/new-tabs'
import { Notices } from '../storage/notices'
import { Sharing } from '../tabs/sharing'
import { Catalog } from '../sessions/catalog'
import { Autosave } from '../tabs/autosave'
import { Diagnostics } from '../storage/diagnostics'
import { ErrorLog } from '../storage/error-log'
import { Recents } from '../storage/recents'
import { SettingsStore } from '../storage/settings-store'
import type { ClaudeTab, CommandTab, LogTab, StoredTab } from '../storage/tab-format'
import { TabStore } from '../storage/tab-store'
import { TrustStore } from '../trust/trust-store'
import { onWatchesUsedUp } from '../system/folder-watch'

export interface WorkspaceListener extends FeedListener {
  terminalOutput(output: TerminalOutput): void
}

const POLLING =
  'The system has no file watchers left, so Taskdeck is polling twice a second. On Linux, raise fs.inotify.max_user_watches and max_user_instances.'

export type NewAgent = Omit<AgentSetup, 'mark' | 'own' | 'claudeProgram' | 'trust'>

/** The open agents, their order, and which one is in view. */
export class Workspace {
  agents: Agent[] = []
  selectedId: string | null = null
  readonly notices: Notices
  readonly feed: ChangeFeed
  readonly recents: Recents
  readonly settings: SettingsStore
  readonly errors: ErrorLog
  readonly trust: TrustStore
  readonly diagnostics: Diagnostics
  readonly catalog: Catalog
  readonly #store: TabStore
  readonly #autosave: Autosave
  readonly #sharing = new Sharing((agentId) => this.touch(agentId))
  readonly #outsideLists: OutsideLists
  readonly #closing = new Set<Promise<void>>()
  #isShutDown = false
  /** Said once, though every poll tries for a watch again. */
  readonly #notePolling = (): void => {
    onWatchesUsedUp.delete(this.#notePolling)
    this.notices.add(POLLING)
  }

  /** `env` is the app's own. Agents that come back after a restart, or are started in the window, get it. */
  constructor(
    private readonly dataFolder: string,
    readonly env: Environment,
    readonly own: OwnCommand,
    private readonly listener: WorkspaceListener,
    /** Stored lists are shown first. Transcripts are read after this, so that they do not hold up the window. */
    shown?: Promise<unknown>,
  ) {
    onWatchesUsedUp.add(this.#notePolling)
    this.errors = new ErrorLog(dataFolder)
    this.feed = new ChangeFeed(this, { ...listener, attention: (attention) => this.#tell(attention) })
    this.notices = new Notices(this.errors, () => this.feed.touch())
    this.settings = new SettingsStore(dataFolder, this.notices)
    this.catalog = new Catalog(claudeFolder(env), (sessionId) => this.recents.listOf(sessionId))
    this.recents = new Recents(dataFolder, this.notices)
    this.trust = new TrustStore(dataFolder, this.notices)
    this.trust.listeners.add(() => this.feed.touch())
    this.diagnostics = new Diagnostics(dataFolder, this.notices, this.errors)
    this.#store = new TabStore(dataFolder, this.notices)
    this.#autosave = new Autosave(this.#store, this)

    const { tabs, selectedId } = this.#store.read()
    this.agents = tabs.map((tab) => this.#restore(this.#withTrustRecorded(tab)))
    for (const agent of this.claudeAgents) agent.load(shown)
    this.touch()
    this.#outsideLists = new OutsideLists(new TodoStore(dataFolder, undefined, this.notices), this.recents, {
      agentOf: (listId) =>
        this.agents.find((agent): agent is TodoListAgent => agent instanceof TodoListAgent && agent.listId === listId),
      open: (listId) => this.add(this.#restore(todoListTab(listId))),
    })
    this.selectedId = (tabs.find(({ id }) => id === selectedId) ?? tabs[0])?.id ?? null
  }

  get info(): HostInfo {
    return {
      order: this.agents.map(({ id }) => id),
      selectedId: this.selectedId,
      homeFolder: homedir(),
      recentFolders: this.recents.stored.folders,
      history: this.recents.stored.messages,
      notices: this.notices.all,
      settings: this.settings.current,
      folderAnswers: this.trust.answers,
    }
  }

  get claudeAgents(): ClaudeAgent[] {
    return this.agents.filter((agent) => agent instanceof ClaudeAgent)
  }

  agent(id: string): Agent {
    const agent = this.agents.find((open) => open.id === id)
    if (!agent) throw new Error('That agent has been closed.')
    return agent
  }

  /** Something may have changed: in the workspace, and in the agent if one is named. */
  touch(agentId?: string, isByPerson = false): void {
    this.feed.touch(agentId)
    this.#autosave.touch(agentId, isByPerson)
  }

  beforeBatch(): void {
    const agents = this.#isShutDown ? [] : this.claudeAgents
    this.#sharing.update(agents)
    for (const { session } of agents.filter(({ setup }) => !setup.isDemo)) {
      const { link } = session.linked
      if (link?.isCertain) this.recents.addLink(session.id, link.namespaceId)
    }
  }

  async start(
    kind: RunnableKind,
    options: LaunchOptions,
    env: Environment,
    prompt?: string,
    name?: string,
  ): Promise<void> {
    checkExtraArguments(options.extraArguments)
    // Teams form only in a terminal.
    const tab = newTab(options.teams ? 'terminal' : kind, options, env)
    if (options.worktree) tab.worktreeFolder = await worktreeFolder(options.folder, options.worktree)
    const agent = this.add(this.make({ tab: { ...tab, name: name ?? tab.name }, env }))
    this.select(agent.id)
    this.recents.addFolder(options.folder)
    await (prompt === undefined ? agent.resume() : this.send(agent, { text: prompt }))
  }

  run(folder: string, command: string | string[], env: Environment): void {
    const agent = this.add(this.#makeCommand(commandTab(folder, command), env))
    this.select(agent.id)
    this.recents.addFolder(folder)
    agent.run()
  }

  /** The open tab that shows the same session, log or member. */
  showing({
    logPath,
    sessionId,
    member,
  }: Pick<ClaudeTab, 'logPath' | 'sessionId' | 'member'>): ClaudeAgent | undefined {
    return this.claudeAgents.find(
      (agent) =>
        agent.logPath === logPath &&
        agent.memberId === member?.callId &&
        (logPath ?? [agent.session.id, ...agent.session.earlierSessions].includes(sessionId)),
    )
  }

  /** Goes to the tab that shows this, and opens one if there is none. */
  watch(tab: ClaudeTab | LogTab, env: Environment): Agent {
    const isOnIt = (agent: Agent) => tab.kind === 'log' && agent instanceof LogAgent && agent.path === tab.path
    const open = tab.kind === 'log' ? this.agents.find(isOnIt) : this.showing(tab)
    const made = () =>
      tab.kind === 'log'
        ? this.#restore(tab)
        : this.make({ env, tab: { ...tab, seenList: this.recents.listOf(tab.sessionId) } })
    const agent = open ?? this.add(made())
    if (!open && agent instanceof ClaudeAgent) agent.load()
    this.select(agent.id)
    return agent
  }

  async send(agent: ClaudeAgent, message: Outgoing): Promise<void> {
    if (message.text.trim() !== '') this.recents.addMessage(message.text)
    await agent.send(message)
  }

  select(agentId: string): void {
    this.selectedId = this.agent(agentId).id
    this.touch(agentId, true)
  }

  move(agentId: string, index: number): void {
    const agent = this.agent(agentId)
    this.agents = this.agents.filter((other) => other !== agent).toSpliced(index, 0, agent)
  }

  close(agentId: string): void {
    const agent = this.agent(agentId)
    const index = this.agents.indexOf(agent)
    this.agents = this.agents.toSpliced(index, 1)
    if (this.selectedId === agentId) this.selectedId = (this.agents[index] ?? this.agents.at(-1))?.id ?? null
    this.#store.remove(agentId)
    const ownLists = new TodoStore(this.dataFolder, agentId, this.notices)
    const gone = agent
      .close()
      .then(() => ownLists.removeAll())
      .finally(() => this.#closing.delete(gone))
    this.#closing.add(gone)
  }

  /** Resolves when everything is saved, and no process of any agent is left. */
  async shutDown(): Promise<void> {
    this.#isShutDown = true
    this.#outsideLists.close()
    onWatchesUsedUp.delete(this.#notePolling)
    this.beforeBatch()
    const saved = [
      this.#autosave.close(),
      ...[this.recents, this.settings, this.trust, this.diagnostics].map((store) => store.settled()),
    ]
    await Promise.allSettled([...saved, ...this.#closing, ...this.agents.map((agent) => agent.close())])
  }

  /** An agent that has no tab yet. */
  make(setup: NewAgent): ClaudeAgent {
    const { id } = setup.tab
    const terminalOutput = (output: TerminalOutput) => this.listener.terminalOutput(output)
    const claudeProgram = () => this.settings.current.claudeProgram
    const whole = { ...setup, claudeProgram, trust: this.trust, own: this.own, mark: join(this.dataFolder, id) }
    return new ClaudeAgent(whole, {
      changed: () => this.touch(id),
      outboxChanged: () => this.#autosave.saveNow(id),
      printedUnknown: (type) => this.diagnostics.countUnknown(type),
      terminalOutput,
    })
  }

  add<Kind extends Agent>(agent: Kind): Kind {
    if (this.#isShutDown) throw new Error('Taskdeck is quitting.')
    const { name } = agent
    for (let count = 2; this.agents.some((other) => other.name === agent.name); count++)
      agent.name = `${name} (${count})`
    this.agents = [...this.agents, agent]
    this.selectedId ??= agent.id
    this.touch(agent.id, true)
    return agent
  }

  #tell(attention: Attention): void {
    const { kind, agentId, body } = attention
    // A tab's name may be a task's words, and a command's failure may quote the command.
    const cause = this.agent(agentId) instanceof CommandAgent ? 'Its command failed.' : body
    if (kind === 'failed') this.errors.add(`Tab ${agentId}: ${cause}`)
    if (this.settings.current.notifications[kind]) this.listener.attention(attention)
  }

  #restore(tab: StoredTab): Agent {
    const changed = () => this.touch(tab.id)
    if (tab.kind === 'todo-list') return new TodoListAgent(tab, changed)
    if (tab.kind === 'log') return new LogAgent(tab, changed)
    if (tab.kind === 'command') return this.#makeCommand(tab, this.env)
    return this.make({ tab, unsent: this.#store.readUnsent(tab.id), env: this.env })
  }

  /** The first release never asked, and its user has been working in these folders. */
  #withTrustRecorded(tab: StoredTab): StoredTab {
    if (!('predatesTrust' in tab) || !tab.predatesTrust) return tab
    this.trust.set(tab.kind === 'command' ? tab.folder : tab.options.folder, 'trusted')
    const recorded = { ...tab, predatesTrust: undefined }
    this.#store.write(recorded)
    return recorded
  }

  #makeCommand(tab: CommandTab, env: Environment): CommandAgent {
    return new CommandAgent(tab, { env, own: this.own, mark: join(this.dataFolder, tab.id) }, () => this.touch(tab.id))
  }
}

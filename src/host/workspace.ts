import { homedir } from 'node:os'
import { join } from 'node:path'
import type { RunnableKind, TerminalOutput, WorkspaceInfo } from '../core/api'
import type { LaunchOptions } from '../core/claude/launch'
import { Agent } from './agents/agent'
import type { Launcher } from './agents/piped-process'
import { ChangeFeed, type FeedListener } from './change-feed'
import { claudeFolder, type Environment } from './claude/environment'
import { demoAgents } from './demo'
import { newTab } from './new-tabs'
import { Peers } from './peers'
import { Catalog } from './sessions/catalog'
import { Autosave } from './storage/autosave'
import { Recents } from './storage/recents'
import type { StoredTab } from './storage/tab-format'
import { TabStore } from './storage/tab-store'

export interface WorkspaceListener extends FeedListener {
  terminalOutput(output: TerminalOutput): void
}

/** The open agents, their order, and which one is in view. */
export class Workspace {
  agents: Agent[] = []
  selectedId: string | null = null
  notices: string[] = []
  readonly feed: ChangeFeed
  readonly recents: Recents
  readonly catalog: Catalog
  readonly #store: TabStore
  readonly #autosave: Autosave
  readonly #peers = new Peers((agentId) => this.touch(agentId))
  readonly #closing = new Set<Promise<void>>()
  #isShutDown = false

  /** `env` is the app's own. Agents that come back after a restart, or are started in the window, get it. */
  constructor(
    private readonly dataFolder: string,
    readonly env: Environment,
    private readonly listener: WorkspaceListener,
  ) {
    const report = (trouble: string) => this.addNotice(trouble)
    this.feed = new ChangeFeed(this, listener)
    this.catalog = new Catalog(claudeFolder(env), (sessionId) => this.recents.listOf(sessionId))
    this.recents = new Recents(dataFolder, report)
    this.#store = new TabStore(dataFolder, report)
    this.#autosave = new Autosave(this.#store, this)

    const { tabs, selectedId } = this.#store.read()
    for (const tab of tabs) this.#add(tab, env).load()
    this.selectedId = (tabs.find(({ id }) => id === selectedId) ?? tabs[0])?.id ?? null
  }

  get info(): WorkspaceInfo {
    return {
      order: this.agents.map(({ id }) => id),
      selectedId: this.selectedId,
      homeFolder: homedir(),
      recentFolders: this.recents.stored.folders,
      history: this.recents.stored.messages,
      notices: this.notices,
    }
  }

  agent(id: string): Agent {
    const agent = this.agents.find((open) => open.id === id)
    if (!agent) throw new Error('That agent has been closed.')
    return agent
  }

  /** Something may have changed: in the workspace, and in the agent if one is named. */
  touch(agentId?: string): void {
    this.feed.touch(agentId)
    this.#autosave.touch(agentId)
  }

  beforeBatch(): void {
    const agents = this.#isShutDown ? [] : this.agents
    this.#peers.update(agents)
    for (const { session } of agents) {
      const { link } = session.linked
      if (link?.isCertain) this.recents.addLink(session.id, link.namespaceId)
    }
  }

  addNotice(text: string): void {
    this.notices = [...new Set([...this.notices, text])]
    this.feed.touch()
  }

  async start(kind: RunnableKind, options: LaunchOptions, env: Environment, prompt?: string): Promise<void> {
    const agent = this.#addNew(newTab(kind, options, env), env)
    this.select(agent.id)
    this.recents.addFolder(options.folder)
    await (prompt === undefined ? agent.resume() : this.send(agent.id, prompt))
  }

  /** Goes to the tab that shows this session or log, and opens one if there is none. */
  watch(tab: StoredTab, env: Environment): Agent {
    const showsIt = ({ logPath, session }: Agent) =>
      tab.logPath ? logPath === tab.logPath : !logPath && session.id === tab.sessionId
    const open = this.agents.find(showsIt)
    const agent = open ?? this.#addNew({ ...tab, seenList: this.recents.listOf(tab.sessionId) }, env)
    if (!open) agent.load()
    this.select(agent.id)
    return agent
  }

  async startDemo(): Promise<void> {
    const started = demoAgents().map(({ name, options, replay, prompt }, index) => {
      const agent = this.#addNew({ ...newTab('conversation', options, {}), name }, {}, replay)
      if (index === 0) this.select(agent.id)
      return agent.send(prompt)
    })
    await Promise.all(started)
  }

  async send(agentId: string, text: string): Promise<void> {
    this.recents.addMessage(text)
    await this.agent(agentId).send(text)
  }

  select(agentId: string): void {
    this.selectedId = this.agent(agentId).id
    this.touch()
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
    const gone = agent.close().finally(() => this.#closing.delete(gone))
    this.#closing.add(gone)
  }

  /** Resolves when everything is saved, and no process of any agent is left. */
  async shutDown(): Promise<void> {
    this.#isShutDown = true
    this.beforeBatch()
    const saved = [this.#autosave.close(), this.recents.settled()]
    await Promise.allSettled([...saved, ...this.#closing, ...this.agents.map((agent) => agent.close())])
  }

  #addNew(tab: StoredTab, env: Environment, replay?: Launcher): Agent {
    if (this.#isShutDown) throw new Error('Taskdeck is quitting.')
    const isTaken = (name: string) => this.agents.some((agent) => agent.name === name)
    let { name } = tab
    for (let count = 2; isTaken(name); count++) name = `${tab.name} (${count})`
    return this.#add({ ...tab, name }, env, replay)
  }

  #add(tab: StoredTab, env: Environment, replay?: Launcher): Agent {
    const changed = () => this.touch(tab.id)
    const terminalOutput = (output: TerminalOutput) => this.listener.terminalOutput(output)
    const agent = new Agent({ tab, env, replay, mark: join(this.dataFolder, tab.id) }, { changed, terminalOutput })
    this.agents = [...this.agents, agent]
    changed()
    return agent
  }
}

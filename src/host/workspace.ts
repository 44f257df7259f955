import { homedir } from 'node:os'
import { basename } from 'node:path'
import type { WorkspaceInfo } from '../core/api'
import type { LaunchOptions } from '../core/claude/launch'
import { Agent, type AgentSetup } from './agents/agent'
import { claudeLauncher } from './agents/claude-process'
import { ChangeFeed, type FeedListener } from './change-feed'
import type { Environment } from './claude/environment'
import { demoAgents } from './demo'
import { Recents } from './storage/recents'

/** The open agents, their order, and which one is in view. */
export class Workspace {
  readonly feed: ChangeFeed
  readonly recents: Recents
  agents: Agent[] = []
  selectedId: string | null = null
  notices: string[] = []
  readonly #closing = new Set<Promise<void>>()
  #isShutDown = false

  constructor(dataFolder: string, listener: FeedListener) {
    this.feed = new ChangeFeed(this, listener)
    this.recents = new Recents(dataFolder, (trouble) => this.addNotice(trouble))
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

  addNotice(text: string): void {
    this.notices = [...new Set([...this.notices, text])]
    this.feed.touch()
  }

  start(options: LaunchOptions, env: Environment, prompt?: string): void {
    const name = this.#unusedName(basename(options.folder) || options.folder)
    const agent = this.#add({ name, options, launcher: claudeLauncher(env) })
    this.select(agent.id)
    this.recents.addFolder(options.folder)
    if (prompt !== undefined) this.send(agent.id, prompt)
  }

  startDemo(): void {
    const [first] = demoAgents().map(({ prompt, ...setup }) => {
      const agent = this.#add({ ...setup, name: this.#unusedName(setup.name) })
      agent.send(prompt)
      return agent
    })
    if (first) this.select(first.id)
  }

  send(agentId: string, text: string): void {
    this.agent(agentId).send(text)
    this.recents.addMessage(text)
  }

  select(agentId: string): void {
    this.selectedId = this.agent(agentId).id
    this.feed.touch()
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
    const gone = agent.stop().finally(() => this.#closing.delete(gone))
    this.#closing.add(gone)
  }

  /** Resolves when no process of any agent is left, and everything is saved. */
  async shutDown(): Promise<void> {
    this.#isShutDown = true
    for (const { id } of this.agents) this.close(id)
    await Promise.allSettled([...this.#closing, this.recents.settled()])
  }

  #add(setup: AgentSetup): Agent {
    if (this.#isShutDown) throw new Error('Taskdeck is quitting.')
    const agent: Agent = new Agent(setup, () => this.feed.touch(agent.id))
    this.agents = [...this.agents, agent]
    return agent
  }

  #unusedName(wanted: string): string {
    const isTaken = (name: string) => this.agents.some((agent) => agent.name === name)
    let name = wanted
    for (let count = 2; isTaken(name); count++) name = `${wanted} (${count})`
    return name
  }
}

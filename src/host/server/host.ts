import { homedir } from 'node:os'
import type { OwnCommand } from '../../core/launch/wiring'
import type { AgentState, HostInfo } from '../../core/protocol/state'
import { Neighbours } from '../changes/neighbours'
import { Runs } from '../runs/runs'
import { Catalog } from '../sessions/catalog'
import type { Services } from '../sources/source'
import { Diagnostics } from '../storage/diagnostics'
import { errorLogIn, hostLogIn, type RotatedLog } from '../storage/error-log'
import { Notices } from '../storage/notices'
import { Recents } from '../storage/recents'
import { SettingsStore } from '../storage/settings-store'
import { claudeFolder, type Environment } from '../system/environment'
import { onWatchesUsedUp } from '../system/folder-watch'
import { IdleStop } from '../tabs/idle-stop'
import { finishRewinds } from '../tabs/rewinding'
import { Tabs } from '../tabs/tabs'
import { TrustStore } from '../trust/trust-store'
import { attentionBetween } from './attention'
import { ChangeFeed } from './change-feed'
import type { Client } from './client'
import { Conditions } from './conditions'

const POLLING =
  'The system has no file watchers left, so Taskdeck is polling twice a second. On Linux, raise fs.inotify.max_user_watches and max_user_instances.'

export interface HostOptions {
  dataFolder: string
  /** The host's own. An agent gets that of the client which starts or resumes it. */
  env: Environment
  own: OwnCommand
}

/** Runs the agents of one data folder and owns the truth about them, for any number of clients. */
export class Host {
  readonly clients = new Set<Client>()
  readonly conditions = new Conditions()
  readonly errors: RotatedLog
  readonly log: RotatedLog
  readonly notices: Notices
  readonly services: Services
  readonly tabs: Tabs
  readonly runs: Runs
  readonly idleStop: IdleStop
  /** Set once the host has begun to shut down. Resolves when it has. */
  ending?: Promise<void>
  /** By Claude folder, since clients may have different ones. */
  readonly #catalogs = new Map<string, Catalog>()
  readonly feed = new ChangeFeed({
    tabs: () => this.tabs.all,
    isInView: (agentId) => [...this.clients].some(({ selectedId }) => selectedId === agentId),
    send: (changes) => this.clients.forEach((client) => client.sendChanges(changes, this.info)),
    agentChanged: (before, after) => this.#callAttention(before, after),
  })
  /** Tells the user once that we poll. Every poll tries for a watch again, which would bring a dismissed notice back. */
  readonly #notePolling = (): void => {
    onWatchesUsedUp.delete(this.#notePolling)
    this.notices.add(POLLING)
  }

  constructor({ dataFolder, env, own }: HostOptions) {
    const { feed } = this
    onWatchesUsedUp.add(this.#notePolling)
    this.errors = errorLogIn(dataFolder)
    this.log = hostLogIn(dataFolder)
    const notices = (this.notices = new Notices(this.errors, () => feed.touch()))
    this.services = {
      dataFolder,
      own,
      settings: new SettingsStore(dataFolder, notices),
      recents: new Recents(dataFolder, notices),
      trust: new TrustStore(dataFolder, notices),
      diagnostics: new Diagnostics(dataFolder, notices, this.errors),
      neighbours: new Neighbours(),
      troubles: notices,
      errors: this.errors,
    }
    this.services.trust.listeners.add(() => feed.touch())
    this.tabs = new Tabs(this.services, env, notices, {
      touched: (agentId) => {
        feed.touch(agentId)
        this.runs.touch(agentId)
        this.conditions.touch()
      },
      closed: (tab, next) => {
        this.clients.forEach((client) => client.forget(tab, next))
        void this.runs.forget(tab)
        this.runs.touch(tab.id)
      },
    })
    this.runs = new Runs(this.tabs)
    this.tabs.restore()
    this.runs.restore()
    finishRewinds(this.tabs)
    this.idleStop = new IdleStop(this.tabs, (text) => this.log.add(text))
    this.idleStop.look()
  }

  get info(): HostInfo {
    const { recents, settings, trust } = this.services
    return {
      order: this.tabs.all.map(({ id }) => id),
      homeFolder: homedir(),
      recentFolders: recents.stored.folders,
      history: recents.stored.messages,
      notices: this.notices.all,
      settings: settings.current,
      folderAnswers: trust.answers,
    }
  }

  /** Whether anything would go on if every client left. */
  get hasKeptAgents(): boolean {
    return this.runs.goOn || this.tabs.all.some(({ isKept, isRunning }) => isKept && isRunning)
  }

  catalogFor({ env }: Client): Catalog {
    const folder = claudeFolder(env)
    const catalog = this.#catalogs.get(folder) ?? new Catalog(folder, (id) => this.services.recents.listOf(id))
    this.#catalogs.set(folder, catalog)
    return catalog
  }

  /** Unless another window is open, ends the agents that are not kept. Resolves when their processes have gone. */
  async windowClosed(): Promise<void> {
    const { tabs, clients } = this
    if (this.ending || [...clients].some(({ isWindow }) => isWindow)) return
    for (const demo of tabs.all.filter(({ isDemo }) => isDemo)) void tabs.close(demo)
    const ending = tabs.all.filter(({ isKept }) => !isKept)
    const running = ending.filter(({ isRunning }) => isRunning)
    await Promise.all([
      ...ending.map((tab) => tab.endOwnPrograms()),
      ...running.map((tab) => tab.need('process').stop()),
    ])
  }

  /** Resolves when everything is saved, and no process of any agent is left. */
  shutDown(why = 'a client asked it to'): Promise<void> {
    return (this.ending ??= this.#end(why))
  }

  async #end(why: string): Promise<void> {
    const { recents, settings, trust, diagnostics } = this.services
    this.log.add(`The host ends: ${why}.`)
    for (const client of this.clients) client.send({ type: 'closing' })
    this.conditions.touch()
    this.idleStop.close()
    onWatchesUsedUp.delete(this.#notePolling)
    // First, so that no run takes the end of its workers for their failure.
    await this.runs.close()
    await this.tabs.shutDown()
    await Promise.allSettled([recents, settings, trust, diagnostics].map((store) => store.settled()))
  }

  #callAttention(before: AgentState, after: AgentState): void {
    const attention = attentionBetween(before, after)
    if (!attention) return
    const { kind, agentId, body } = attention
    // Log neither a tab's name, which may be a task's words, nor a command's failure, which may quote the command.
    if (kind === 'failed') this.errors.add(`Tab ${agentId}: ${after.info.command ? 'Its command failed.' : body}`)
    if (!this.services.settings.current.notifications[kind]) return
    for (const client of this.clients) if (client.stage !== 'new') client.send({ type: 'attention', attention })
  }
}

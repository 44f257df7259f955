import { homedir } from 'node:os'
import type { OwnCommand } from '../../core/launch/wiring'
import type { AgentState, HostInfo } from '../../core/protocol/state'
import { Catalog } from '../sessions/catalog'
import type { Services } from '../sources/source'
import { Diagnostics } from '../storage/diagnostics'
import { ErrorLog } from '../storage/error-log'
import { Notices } from '../storage/notices'
import { Recents } from '../storage/recents'
import { SettingsStore } from '../storage/settings-store'
import { claudeFolder, type Environment } from '../system/environment'
import { onWatchesUsedUp } from '../system/folder-watch'
import { Tabs } from '../tabs/tabs'
import { TrustStore } from '../trust/trust-store'
import { attentionBetween } from './attention'
import { ChangeFeed } from './change-feed'
import type { Client } from './client'

const POLLING =
  'The system has no file watchers left, so Taskdeck is polling twice a second. On Linux, raise fs.inotify.max_user_watches and max_user_instances.'

export interface HostOptions {
  dataFolder: string
  /** For agents that come back after a restart, or are started in a window. */
  env: Environment
  own: OwnCommand
  /** Transcripts are read once this resolves, so that they do not hold up a window. */
  shown?: Promise<unknown>
}

/** Runs the agents of one data folder and owns the truth about them, for any number of clients. */
export class Host {
  readonly clients = new Set<Client>()
  readonly env: Environment
  readonly errors: ErrorLog
  readonly notices: Notices
  readonly services: Services
  readonly catalog: Catalog
  readonly tabs: Tabs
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

  constructor({ dataFolder, env, own, shown }: HostOptions) {
    const { feed } = this
    onWatchesUsedUp.add(this.#notePolling)
    this.env = env
    this.errors = new ErrorLog(dataFolder)
    const notices = (this.notices = new Notices(this.errors, () => feed.touch()))
    this.services = {
      dataFolder,
      own,
      settings: new SettingsStore(dataFolder, notices),
      recents: new Recents(dataFolder, notices),
      trust: new TrustStore(dataFolder, notices),
      diagnostics: new Diagnostics(dataFolder, notices, this.errors),
    }
    this.services.trust.listeners.add(() => feed.touch())
    this.catalog = new Catalog(claudeFolder(env), (sessionId) => this.services.recents.listOf(sessionId))
    this.tabs = new Tabs(this.services, env, notices, {
      touched: (agentId) => feed.touch(agentId),
      closed: (tab, next) => this.clients.forEach((client) => client.forget(tab, next)),
    })
    this.tabs.restore(shown)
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

  /** Resolves when everything is saved, and no process of any agent is left. */
  async shutDown(): Promise<void> {
    const { recents, settings, trust, diagnostics } = this.services
    onWatchesUsedUp.delete(this.#notePolling)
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

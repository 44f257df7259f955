import { join } from 'node:path'
import { removeChanges } from '../changes/ledger-file'
import type { Context } from '../sources'
import { OutsideLists } from '../sources/mcp/outside-lists'
import { TabCapNotice } from '../sources/mcp/tab-cap'
import type { Services } from '../sources/source'
import type { Notices } from '../storage/notices'
import { removePastedImages } from '../storage/pasted-images'
import type { StoredTab } from '../storage/tab-format'
import { TabStore } from '../storage/tab-store'
import { TodoStore } from '../storage/todo-store'
import type { StoredUnsent } from '../storage/unsent-format'
import type { Environment } from '../system/environment'
import { Autosave } from './autosave'
import { giveName } from './names'
import { todoListTab } from './new-tabs'
import { Sharing } from './sharing'
import { Tab, type Starter } from './tab'

export interface TabsListener {
  /** Something may have changed: in the order of tabs, and in the agent if one is named. */
  touched(agentId?: string): void
  /** `next` takes its place in the view of any client that had it. */
  closed(tab: Tab, next: Tab | undefined): void
}

/** The open agents and their order, kept from one run to the next. */
export class Tabs {
  all: Tab[] = []
  /** The last tab that any client went to. A new client starts there. */
  lastSelectedId?: string
  readonly outsideLists: OutsideLists
  readonly #store: TabStore
  readonly #autosave: Autosave
  readonly #sharing = new Sharing(this)
  readonly #closing = new Set<Promise<unknown>>()
  readonly #nobody: Starter
  #isShutDown = false

  /** `env` is the host's own. It serves to read for a tab that no client has started, and no agent gets it. */
  constructor(
    readonly services: Services,
    env: Environment,
    private readonly troubles: Notices,
    private readonly listener: TabsListener,
  ) {
    const { dataFolder, recents } = services
    this.#nobody = { env, isWindow: true }
    this.#store = new TabStore(dataFolder, troubles)
    this.#autosave = new Autosave(this.#store, this)
    this.outsideLists = new OutsideLists(
      new TodoStore(dataFolder, undefined, troubles),
      recents,
      new TabCapNotice(troubles),
      (listId) => this.open(todoListTab(listId)),
    )
  }

  /** Stored lists are there at once. Transcripts are read afterwards. */
  restore(): void {
    const { tabs, selectedId } = this.#store.read()
    this.all = tabs.map((stored) =>
      this.make(this.#withTrustRecorded(stored), undefined, undefined, this.#store.readUnsent(stored.id)),
    )
    this.lastSelectedId = selectedId ?? undefined
    for (const { source } of this.all) source.load?.()
    this.touch()
  }

  find(id: string | undefined): Tab | undefined {
    return this.all.find((tab) => tab.id === id)
  }

  get(id: string): Tab {
    const tab = this.find(id)
    if (!tab) throw new Error('That agent has been closed.')
    return tab
  }

  /** The open tab that shows the same session, log or member. */
  showing(stored: StoredTab): Tab | undefined {
    return this.all.find(({ source }) => source.shows?.(stored))
  }

  /** Something may have changed: in the order of tabs, and in the agent if one is named. */
  touch(agentId?: string, isByPerson = false): void {
    this.#sharing.touch(agentId)
    this.#autosave.touch(agentId, isByPerson)
    this.listener.touched(agentId)
  }

  /** An agent that is not among the tabs yet. */
  make(stored: StoredTab, starter = this.#nobody, demo?: Context['demo'], unsent?: StoredUnsent): Tab {
    const { id } = stored
    const context = {
      ...this.services,
      demo,
      outsideLists: this.outsideLists,
      mark: join(this.services.dataFolder, id),
      changed: () => this.touch(id),
      saveNow: () => this.#autosave.saveNow(id),
    }
    return new Tab(stored, context, starter, unsent)
  }

  add(tab: Tab): Tab {
    if (this.#isShutDown) throw new Error('Taskdeck is quitting.')
    for (const { id } of giveName(tab, tab.name, this.all)) this.touch(id)
    this.all = [...this.all, tab]
    this.touch(tab.id, true)
    return tab
  }

  open(stored: StoredTab, starter?: Starter, demo?: Context['demo']): Tab {
    const isKept = starter && !starter.isWindow
    return this.add(this.make({ ...stored, isKept }, starter && { env: starter.env, isWindow: true }, demo))
  }

  move(tab: Tab, index: number): void {
    this.all = this.all.filter((other) => other !== tab).toSpliced(index, 0, tab)
  }

  /** Resolves once all that it started has gone. */
  close(tab: Tab): Promise<unknown> {
    const index = this.all.indexOf(tab)
    this.all = this.all.toSpliced(index, 1)
    this.listener.closed(tab, this.find(tab.worker?.leadId) ?? this.all[index] ?? this.all.at(-1))
    const ended = tab.endOwnPrograms()
    this.#store.remove(tab.id)
    const { dataFolder } = this.services
    const ownLists = new TodoStore(dataFolder, tab.id, this.troubles)
    const gone: Promise<unknown> = Promise.all([tab.source.close(), ended])
      .then(() =>
        Promise.all([ownLists.removeAll(), removePastedImages(dataFolder, tab.id), removeChanges(dataFolder, tab.id)]),
      )
      .finally(() => this.#closing.delete(gone))
    this.#closing.add(gone)
    return gone
  }

  /** Resolves when every tab is saved, and no process of any is left. */
  async shutDown(): Promise<void> {
    this.#isShutDown = true
    this.outsideLists.close()
    this.#sharing.close()
    // A command that is stopped here is saved with what it has printed.
    const ended = this.all.map((tab) => tab.endOwnPrograms())
    const saved = this.#autosave.close()
    await Promise.allSettled([saved, ...ended, ...this.#closing, ...this.all.map(async ({ source }) => source.close())])
  }

  /** Trusts the folder of a tab from the first release, which never asked: the user has been working there already. */
  #withTrustRecorded(tab: StoredTab): StoredTab {
    if (!('predatesTrust' in tab) || !tab.predatesTrust) return tab
    this.services.trust.set(tab.kind === 'command' ? tab.folder : tab.options.folder, 'trusted')
    const recorded = { ...tab, predatesTrust: undefined }
    this.#store.write(recorded)
    return recorded
  }
}

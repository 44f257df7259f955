import type { Recents } from '../../storage/recents'
import type { StoredTodos, TodoStore } from '../../storage/todo-store'
import { ExitWatch } from '../../system/exit-watch'
import type { Changed } from '../../system/folder-watch'
import { Follower } from '../../system/follower'
import { isAlive } from '../../system/processes'
import { StoredLists } from './stored-lists'
import { MAX_LIST_TABS, type TabCapNotice } from './tab-cap'

type Show = (list: StoredTodos, isClientThere: boolean) => void

/**
 * Gives a tab to each list that another program writes through `taskdeck mcp`, up to a cap.
 * A list with no tab gets another chance at its next write.
 */
export class OutsideLists {
  readonly #follower = new Follower((changed) => this.#update(changed))
  /** By list id. */
  readonly #tabs = new Map<string, Show>()
  readonly #exits: ExitWatch = new ExitWatch(() => void this.catchUp())
  readonly #stored: StoredLists
  #isFirstReading = true

  constructor(
    store: TodoStore,
    private readonly recents: Recents,
    private readonly notice: TabCapNotice,
    private readonly openTab: (listId: string) => void,
  ) {
    this.#stored = new StoredLists(store)
    this.#follower.watch([store.folder], (name) => name.endsWith('.json'))
    void this.#follower.read()
  }

  /** Every list that has a task, with a tab or not, newest first. */
  async all(): Promise<StoredTodos[]> {
    await this.catchUp()
    return this.#stored.all.filter(({ todos }) => todos.length > 0).reverse()
  }

  /** Resolves once every tab has its list. */
  catchUp(): Promise<void> {
    return this.#follower.read(new Set())
  }

  /** Called by a list's tab. Returns a function that stops following. */
  follow(listId: string, show: Show): () => void {
    this.#tabs.set(listId, show)
    void this.catchUp()
    return () => {
      this.#tabs.delete(listId)
      void this.catchUp()
    }
  }

  close(): void {
    this.#follower.close()
    this.#exits.follow([])
    this.notice.close()
  }

  async #update(changed: Changed): Promise<void> {
    const written = await this.#stored.read(changed)
    if (this.#follower.isClosed) return
    this.#openTabs(written)
    const writers = []
    for (const list of this.#stored.all) {
      const isThere = this.#tabs.has(list.session_id) && (await isAlive(list.writer.pid, list.writer.startTicks))
      this.#tabs.get(list.session_id)?.(list, isThere)
      if (isThere) writers.push(list.writer.pid)
    }
    this.#exits.follow(this.#follower.isClosed ? [] : writers)
  }

  #openTabs(written: StoredTodos[]): void {
    const lacksTab = ({ session_id, todos }: StoredTodos) => todos.length > 0 && !this.#tabs.has(session_id)
    const seenUntil = this.#isFirstReading ? (this.recents.stored.todoListsSeenUntil ?? 0) : 0
    const wanting = written.filter((list) => lacksTab(list) && list.last_updated > seenUntil)
    const room = Math.max(0, MAX_LIST_TABS - this.#tabs.size)
    // Live, the first to be written get the tabs, so it does not matter how a burst is split among readings.
    // Of the lists written while the app was closed, the latest do.
    const start = this.#isFirstReading ? Math.max(0, wanting.length - room) : 0
    const admitted = wanting.slice(start, start + room)
    this.#isFirstReading = false
    for (const { session_id } of admitted) this.openTab(session_id)
    this.notice.update(this.#stored.all.filter(lacksTab), wanting.filter(lacksTab), admitted.length > 0)
    this.recents.seeTodoListsUntil(written.at(-1)?.last_updated ?? 0)
  }
}

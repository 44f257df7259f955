import { stat } from 'node:fs/promises'
import { mapInBatches } from '../../system/files'
import { isAlive } from '../../system/processes'
import type { Recents } from '../../storage/recents'
import { ExitWatch } from '../../system/exit-watch'
import { Follower } from '../../system/follower'
import type { StoredTodos, TodoStore } from '../../storage/todo-store'

/** A client can write any number of lists while nobody looks. */
const MAX_OPENED_AT_ONCE = 10

type Show = (list: StoredTodos, isClientThere: boolean) => void

/** Gives a tab to each list that another program writes through `taskdeck mcp`. A closed one returns at its next write. */
export class OutsideLists {
  readonly #follower = new Follower(() => this.#update())
  /** By list id. */
  readonly #tabs = new Map<string, Show>()
  readonly #exits: ExitWatch = new ExitWatch(() => void this.#follower.read())
  #known?: Map<string, { stamp: string; list?: StoredTodos }>

  constructor(
    private readonly store: TodoStore,
    private readonly recents: Recents,
    private readonly openTab: (listId: string) => void,
  ) {
    this.#follower.watch([store.folder], (name) => name.endsWith('.json'))
    void this.#follower.read()
  }

  /** Called by a list's tab. Returns a function that stops following. */
  follow(listId: string, show: Show): () => void {
    this.#tabs.set(listId, show)
    return () => void this.#tabs.delete(listId)
  }

  close(): void {
    this.#follower.close()
    this.#exits.follow([])
  }

  async #update(): Promise<void> {
    const before = this.#known
    const files = await mapInBatches(await this.store.paths(), async (path) => {
      const stamp = await stat(path).then(({ ino, mtimeMs }) => `${ino} ${mtimeMs}`, String)
      const known = before?.get(path)
      return [path, known?.stamp === stamp ? known : { stamp, list: this.store.readFile(path) }] as const
    })
    if (this.#follower.isClosed) return
    this.#known = new Map(files)
    const seenUntil = before ? 0 : (this.recents.stored.todoListsSeenUntil ?? 0)
    const written = files.flatMap(([path, file]) => (file === before?.get(path) ? [] : (file.list ?? [])))
    this.#openTabs(written.filter(({ last_updated }) => last_updated > seenUntil))
    const writers = []
    for (const list of files.flatMap(([, file]) => file.list ?? [])) {
      const show = this.#tabs.get(list.session_id)
      const isThere = show !== undefined && (await isAlive(list.writer.pid, list.writer.startTicks))
      show?.(list, isThere)
      if (isThere) writers.push(list.writer.pid)
    }
    this.#exits.follow(this.#follower.isClosed ? [] : writers)
  }

  #openTabs(written: StoredTodos[]): void {
    const oldestFirst = written.toSorted((a, b) => a.last_updated - b.last_updated)
    const unshown = oldestFirst.filter(({ session_id, todos }) => todos.length > 0 && !this.#tabs.has(session_id))
    for (const { session_id } of unshown.slice(-MAX_OPENED_AT_ONCE)) this.openTab(session_id)
    this.recents.seeTodoListsUntil(oldestFirst.at(-1)?.last_updated ?? 0)
  }
}

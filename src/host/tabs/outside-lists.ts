import { stat } from 'node:fs/promises'
import { mapInBatches } from '../system/files'
import { isAlive } from '../system/processes'
import type { Recents } from '../storage/recents'
import { coalesce } from '../system/coalesce'
import { ExitWatch } from '../system/exit-watch'
import { FolderWatch } from '../system/folder-watch'
import type { TodoListAgent } from '../sources/mcp/mcp-source'
import type { StoredTodos, TodoStore } from '../storage/todo-store'

/** A client can write any number of lists while nobody looks. */
const MAX_OPENED_AT_ONCE = 10

export interface ListTabs {
  agentOf(listId: string): TodoListAgent | undefined
  open(listId: string): void
}

/** Gives a tab to each list that another program writes through `taskdeck mcp`. A closed one returns at its next write. */
export class OutsideLists {
  readonly #watch: FolderWatch
  readonly #exits: ExitWatch = new ExitWatch(() => void this.#refresh())
  #known?: Map<string, { stamp: string; list?: StoredTodos }>
  #isClosed = false

  constructor(
    private readonly store: TodoStore,
    private readonly recents: Recents,
    private readonly tabs: ListTabs,
  ) {
    this.#watch = new FolderWatch(
      store.folder,
      () => void this.#refresh(),
      (name) => name.endsWith('.json'),
    )
    void this.#refresh()
  }

  close(): void {
    this.#isClosed = true
    this.#watch.close()
    this.#exits.follow([])
  }

  readonly #refresh = coalesce(async () => {
    const before = this.#known
    const files = await mapInBatches(await this.store.paths(), async (path) => {
      const stamp = await stat(path).then(({ ino, mtimeMs }) => `${ino} ${mtimeMs}`, String)
      const known = before?.get(path)
      return [path, known?.stamp === stamp ? known : { stamp, list: this.store.readFile(path) }] as const
    })
    if (this.#isClosed) return
    this.#known = new Map(files)
    const seenUntil = before ? 0 : (this.recents.stored.todoListsSeenUntil ?? 0)
    const written = files.flatMap(([path, file]) => (file === before?.get(path) ? [] : (file.list ?? [])))
    this.#openTabs(written.filter(({ last_updated }) => last_updated > seenUntil))
    const writers = []
    for (const list of files.flatMap(([, file]) => file.list ?? [])) {
      const agent = this.tabs.agentOf(list.session_id)
      const isThere = agent !== undefined && (await isAlive(list.writer.pid, list.writer.startTicks))
      agent?.show(list, isThere)
      if (isThere) writers.push(list.writer.pid)
    }
    this.#exits.follow(this.#isClosed ? [] : writers)
  })

  #openTabs(written: StoredTodos[]): void {
    const oldestFirst = written.toSorted((a, b) => a.last_updated - b.last_updated)
    const unshown = oldestFirst.filter(({ session_id, todos }) => todos.length > 0 && !this.tabs.agentOf(session_id))
    for (const { session_id } of unshown.slice(-MAX_OPENED_AT_ONCE)) this.tabs.open(session_id)
    this.recents.seeTodoListsUntil(oldestFirst.at(-1)?.last_updated ?? 0)
  }
}

import { stat } from 'node:fs/promises'
import { basename } from 'node:path'
import { sameJson } from '../../../core/json'
import type { StoredTodos, TodoStore } from '../../storage/todo-store'
import { mapInBatches } from '../../system/files'
import type { Changed } from '../../system/folder-watch'
import { isUnchanged, stampOf, type Stamp } from '../../system/stamp'

interface Known {
  stamp?: Stamp
  /** It stays the same object until the list is written again. */
  list?: StoredTodos
}

/** Reads a store's lists again and again, opening only the files that have changed. */
export class StoredLists {
  /** Oldest write first. */
  all: StoredTodos[] = []
  /** By path. */
  #files = new Map<string, Known>()

  constructor(private readonly store: TodoStore) {}

  /** Gives the lists that have been written since the last reading, oldest first. */
  async read(changed: Changed): Promise<StoredTodos[]> {
    const before = new Set(this.all)
    const paths = await this.store.paths()
    const files = await mapInBatches(paths, async (path) => [path, await this.#readFile(path, changed)] as const)
    this.#files = new Map(files)
    this.all = files.flatMap(([, { list }]) => list ?? []).sort((a, b) => a.last_updated - b.last_updated)
    return this.all.filter((list) => !before.has(list))
  }

  async #readFile(path: string, changed: Changed): Promise<Known> {
    const known = this.#files.get(path)
    if (known && changed && !changed.has(basename(path))) return known
    const stamp = await stat(path).then(stampOf, () => undefined)
    if (known && stamp && !changed && isUnchanged(known.stamp, stamp)) return known
    const list = this.store.readFile(path)
    return { stamp, list: sameJson(list, known?.list) ? known?.list : list }
  }
}

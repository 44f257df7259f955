import { createHash } from 'node:crypto'
import { mkdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { namesIn } from '../system/files'
import { withLock } from '../system/locks'
import { VersionedFile, type Troubles } from './versioned-file'

const schema = z.object({
  session_id: z.string(),
  todos: z.array(z.object({ id: z.string(), content: z.string(), status: z.string(), priority: z.string() })),
  /** In seconds since 1970. */
  last_updated: z.number(),
  /** The server that wrote it, which lives as long as its client is connected. */
  writer: z.object({
    pid: z.number(),
    startTicks: z.string().optional(),
    client: z.string().optional(),
    folder: z.string(),
  }),
})

export type StoredTodos = z.infer<typeof schema>

const FORMAT = { version: 1, schema }

/** The lists of `taskdeck mcp`, a file for each. Those of an agent that we launched lie apart, under its tab's id. */
export class TodoStore {
  readonly folder: string

  constructor(
    dataFolder: string,
    tabId: string | undefined,
    private readonly troubles: Troubles,
  ) {
    this.folder = join(dataFolder, 'todo-lists', ...(tabId === undefined ? [] : ['agents', tabId]))
  }

  async paths(): Promise<string[]> {
    return (await namesIn(this.folder)).flatMap((name) =>
      /^[\da-f]{32}\.json$/.test(name) ? join(this.folder, name) : [],
    )
  }

  read(listId: string): StoredTodos | undefined {
    return this.readFile(this.#pathOf(listId))
  }

  readFile(path: string): StoredTodos | undefined {
    return new VersionedFile(path, FORMAT, this.troubles).read()
  }

  /** Rejects if the list was not stored. */
  async write(list: StoredTodos): Promise<void> {
    const path = this.#pathOf(list.session_id)
    await mkdir(this.folder, { recursive: true })
    await withLock(path, async () => {
      const file = new VersionedFile(path, FORMAT, this.troubles)
      // Reading sets aside a file that must not be overwritten.
      file.read()
      await file.writeOnce(list)
    })
  }

  removeAll(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true }).catch(() => {})
  }

  /** A client makes the id up, so it is never part of a path. */
  #pathOf(listId: string): string {
    return join(this.folder, `${createHash('sha256').update(listId).digest('hex').slice(0, 32)}.json`)
  }
}

import { join } from 'node:path'
import { z } from 'zod'
import { VersionedFile, type Troubles } from './versioned-file'

const MAX_FOLDERS = 12
const MAX_MESSAGES = 200
const MAX_LINKS = 1_000

const schema = z.object({
  folders: z.array(z.string()),
  messages: z.array(z.string()),
  links: z.array(z.object({ sessionId: z.string(), listName: z.string() })),
  /** Lists of `taskdeck mcp` that were last written before this have had their tab. */
  todoListsSeenUntil: z.number().optional(),
})
type Stored = z.infer<typeof schema>

const toFront = (items: string[], item: string, max: number) => [...new Set([item, ...items])].slice(0, max)

/** The folders used, the messages sent and the named lists of sessions, newest first. */
export class Recents {
  stored: Stored
  readonly #file: VersionedFile<Stored>

  constructor(dataFolder: string, troubles: Troubles) {
    this.#file = new VersionedFile(join(dataFolder, 'recents.json'), { version: 1, schema }, troubles)
    this.stored = this.#file.read() ?? { folders: [], messages: [], links: [] }
  }

  addFolder(folder: string): void {
    this.#store({ folders: toFront(this.stored.folders, folder, MAX_FOLDERS) })
  }

  addMessage(text: string): void {
    this.#store({ messages: toFront(this.stored.messages, text, MAX_MESSAGES) })
  }

  /** No transcript names its list, so we remember it for when the session is opened again. */
  addLink(sessionId: string, listName: string | undefined): void {
    if (this.listOf(sessionId) === listName) return
    const others = this.stored.links.filter((link) => link.sessionId !== sessionId)
    this.#store({ links: listName === undefined ? others : [{ sessionId, listName }, ...others].slice(0, MAX_LINKS) })
  }

  listOf(sessionId: string): string | undefined {
    return this.stored.links.find((link) => link.sessionId === sessionId)?.listName
  }

  seeTodoListsUntil(time: number): void {
    if (time > (this.stored.todoListsSeenUntil ?? 0)) this.#store({ todoListsSeenUntil: time })
  }

  settled(): Promise<void> {
    return this.#file.settled()
  }

  #store(change: Partial<Stored>): void {
    this.stored = { ...this.stored, ...change }
    this.#file.write(this.stored)
  }
}

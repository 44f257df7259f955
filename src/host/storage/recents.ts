import { join } from 'node:path'
import { z } from 'zod'
import { VersionedFile } from './versioned-file'

const MAX_FOLDERS = 12
const MAX_MESSAGES = 200

const schema = z.object({ folders: z.array(z.string()), messages: z.array(z.string()) })
type Stored = z.infer<typeof schema>

const toFront = (items: string[], item: string, max: number) => [...new Set([item, ...items])].slice(0, max)

/** The folders used and the messages sent lately, newest first. */
export class Recents {
  stored: Stored
  readonly #file: VersionedFile<Stored>

  constructor(dataFolder: string, report: (trouble: string) => void) {
    this.#file = new VersionedFile(join(dataFolder, 'recents.json'), { version: 1, schema }, report)
    this.stored = this.#file.read() ?? { folders: [], messages: [] }
  }

  addFolder(folder: string): void {
    this.#store({ folders: toFront(this.stored.folders, folder, MAX_FOLDERS) })
  }

  addMessage(text: string): void {
    this.#store({ messages: toFront(this.stored.messages, text, MAX_MESSAGES) })
  }

  settled(): Promise<void> {
    return this.#file.settled()
  }

  #store(change: Partial<Stored>): void {
    this.stored = { ...this.stored, ...change }
    this.#file.write(this.stored)
  }
}

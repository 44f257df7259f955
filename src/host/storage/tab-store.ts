import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { errorCode, whyFileFailed } from '../system/file-errors'
import { TAB_FORMAT, type StoredTab } from './tab-format'
import { UNSENT_FORMAT, type StoredUnsent } from './unsent-format'
import { VersionedFile, type Troubles } from './versioned-file'

const layoutSchema = z.object({ order: z.array(z.string()), selectedId: z.string().nullable() })
export type Layout = z.infer<typeof layoutSchema>

interface TabFiles {
  tab: VersionedFile<StoredTab>
  unsent: VersionedFile<StoredUnsent>
  /** What `unsent` holds, if anything. */
  lastUnsent?: StoredUnsent
}

/** The open tabs, a file for each, so that damage to one costs no other. */
export class TabStore {
  readonly #layout: VersionedFile<Layout>
  readonly #tabs = new Map<string, TabFiles>()
  readonly #folder: string

  constructor(
    private readonly dataFolder: string,
    private readonly troubles: Troubles,
  ) {
    this.#layout = new VersionedFile(join(dataFolder, 'layout.json'), { version: 1, schema: layoutSchema }, troubles)
    this.#folder = join(dataFolder, 'tabs')
  }

  /** Tabs that the layout does not know of come last. */
  read(): { tabs: StoredTab[]; selectedId: string | null } {
    const { order = [], selectedId = null } = this.#layout.read() ?? {}
    const stored = this.#storedIds()
    const ids = new Set([...order.filter((id) => stored.includes(id)), ...stored])
    const tabs = [...ids].flatMap((id) => {
      const tab = this.#filesOf(id).tab.read()
      return tab ? [{ ...tab, id }] : []
    })
    return { tabs, selectedId }
  }

  writeLayout(layout: Layout): void {
    this.#layout.write(layout)
  }

  readUnsent(id: string): StoredUnsent | undefined {
    const files = this.#filesOf(id)
    return (files.lastUnsent = files.unsent.read())
  }

  write(tab: StoredTab): void {
    this.#filesOf(tab.id).tab.write(tab)
  }

  writeUnsent(id: string, unsent: StoredUnsent): void {
    const files = this.#filesOf(id)
    const { messages, draftImages, ran } = files.lastUnsent ?? {}
    const kept = unsent.messages.length + unsent.draftImages.length + (unsent.ran?.length ?? 0) > 0 ? unsent : undefined
    if (messages === kept?.messages && draftImages === kept?.draftImages && ran === kept?.ran) return
    files.lastUnsent = kept
    if (kept) files.unsent.write(kept)
    else files.unsent.remove()
  }

  remove(id: string): void {
    this.#tabs.get(id)?.tab.remove()
    this.#tabs.get(id)?.unsent.remove()
  }

  async settled(): Promise<void> {
    const files = [...this.#tabs.values()].flatMap(({ tab, unsent }) => [tab, unsent])
    await Promise.all([this.#layout, ...files].map((file) => file.settled()))
  }

  #storedIds(): string[] {
    try {
      return readdirSync(this.#folder).flatMap((name) => /^([\w-]+)\.json$/.exec(name)?.[1] ?? [])
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') this.troubles.add(`${this.#folder} cannot be read: ${whyFileFailed(error)}.`)
      return []
    }
  }

  #filesOf(id: string): TabFiles {
    const files = this.#tabs.get(id) ?? {
      tab: new VersionedFile(join(this.#folder, `${id}.json`), TAB_FORMAT, this.troubles),
      unsent: new VersionedFile(join(this.dataFolder, 'unsent', `${id}.json`), UNSENT_FORMAT, this.troubles),
    }
    this.#tabs.set(id, files)
    return files
  }
}

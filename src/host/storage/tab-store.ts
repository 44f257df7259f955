import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { errorCode, whyFileFailed } from '../file-errors'
import { TAB_FORMAT, type StoredTab } from './tab-format'
import { VersionedFile, type Troubles } from './versioned-file'

const layoutSchema = z.object({ order: z.array(z.string()), selectedId: z.string().nullable() })
export type Layout = z.infer<typeof layoutSchema>

/** The open tabs, a file for each, so that damage to one costs no other. */
export class TabStore {
  readonly #layout: VersionedFile<Layout>
  readonly #tabs = new Map<string, VersionedFile<StoredTab>>()
  readonly #folder: string

  constructor(
    dataFolder: string,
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
      const tab = this.#fileOf(id).read()
      return tab ? [{ ...tab, id }] : []
    })
    return { tabs, selectedId }
  }

  writeLayout(layout: Layout): void {
    this.#layout.write(layout)
  }

  write(tab: StoredTab): void {
    this.#fileOf(tab.id).write(tab)
  }

  remove(id: string): void {
    this.#tabs.get(id)?.remove()
  }

  async settled(): Promise<void> {
    await Promise.all([this.#layout, ...this.#tabs.values()].map((file) => file.settled()))
  }

  #storedIds(): string[] {
    try {
      return readdirSync(this.#folder).flatMap((name) => /^([\w-]+)\.json$/.exec(name)?.[1] ?? [])
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') this.troubles.add(`${this.#folder} cannot be read: ${whyFileFailed(error)}.`)
      return []
    }
  }

  #fileOf(id: string): VersionedFile<StoredTab> {
    const file = this.#tabs.get(id) ?? new VersionedFile(join(this.#folder, `${id}.json`), TAB_FORMAT, this.troubles)
    this.#tabs.set(id, file)
    return file
  }
}

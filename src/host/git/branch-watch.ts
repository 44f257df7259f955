import { oneLine } from '../../core/text'
import { coalesce } from '../system/coalesce'
import { FolderWatch, LAZY_BACKSTOP_MS } from '../system/folder-watch'
import { branchOf, findCheckout } from './checkout'

/** Follows the branch of the folder that an agent works in. */
export class BranchWatch {
  branch: string | null = null
  #folder?: string
  #watched?: { folder: string; watch: FolderWatch }

  constructor(private readonly changed: () => void) {}

  follow(folder: string): void {
    if (folder === this.#folder) return
    this.#folder = folder
    void this.#refresh()
  }

  close(): void {
    this.#folder = undefined
    this.#watched?.watch.close()
  }

  readonly #refresh = coalesce(async () => {
    const folder = this.#folder
    const checkout = folder === undefined ? undefined : await findCheckout(folder)
    const branch = oneLine((checkout && (await branchOf(checkout))) ?? '') || null
    if (folder === undefined || this.#folder === undefined) return
    this.#watch(checkout?.gitFolder ?? folder)
    if (branch === this.branch) return
    this.branch = branch
    this.changed()
  })

  #watch(folder: string): void {
    if (folder === this.#watched?.folder) return
    this.#watched?.watch.close()
    const refresh = () => void this.#refresh()
    const matters = (name: string) => name === 'HEAD' || name === '.git'
    this.#watched = { folder, watch: new FolderWatch(folder, refresh, matters, LAZY_BACKSTOP_MS) }
    // It may have changed before the watch was set.
    refresh()
  }
}

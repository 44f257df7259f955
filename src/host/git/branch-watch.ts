import { oneLine } from '../../core/text'
import { LAZY_BACKSTOP_MS } from '../system/folder-watch'
import { Follower } from '../system/follower'
import { branchOf, findCheckout } from './checkout'

/** Follows the branch of the folder that an agent works in. */
export class BranchWatch {
  branch?: string
  #folder = ''
  readonly #follower = new Follower(() => this.#update(), { backstopMs: LAZY_BACKSTOP_MS })

  constructor(private readonly changed: () => void) {}

  follow(folder: string): void {
    if (folder === this.#folder) return
    this.#folder = folder
    void this.#follower.read()
  }

  close(): void {
    this.#follower.close()
  }

  async #update(): Promise<void> {
    const folder = this.#folder
    const checkout = await findCheckout(folder)
    this.#follower.watch([checkout?.gitFolder ?? folder], (name) => name === 'HEAD' || name === '.git')
    const branch = oneLine((checkout && (await branchOf(checkout))) ?? '') || undefined
    if (branch === this.branch) return
    this.branch = branch
    this.changed()
  }
}

import { oneLine } from '../../core/text'
import type { Environment } from '../system/environment'
import { namesIn } from '../system/files'
import { LAZY_BACKSTOP_MS } from '../system/folder-watch'
import { Follower } from '../system/follower'
import { branchOf, claimedCheckout } from './checkout'
import { findCheckout, type Checkout } from './repository'

/** Git tells by these whether a `.git` is a repository. */
const PARTS = ['HEAD', 'objects', 'refs', 'commondir']

/** Follows the branch of the folder that an agent works in. */
export class BranchWatch {
  branch?: string
  #folder = ''
  /** What git said, and of which `.git` with which parts. It is asked again only when those change. */
  #answer?: { about: string; checkout?: Checkout }
  readonly #follower = new Follower(() => this.#update(), { backstopMs: LAZY_BACKSTOP_MS })

  constructor(
    private readonly changed: () => void,
    private readonly env: () => Environment,
  ) {}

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
    const claimed = await claimedCheckout(folder)
    const checkout = claimed && (await this.#confirmed(claimed))
    const watched = [claimed?.gitFolder ?? folder, checkout?.gitFolder ?? []].flat()
    this.#follower.watch([...new Set(watched)], (name) => PARTS.includes(name) || name === '.git')
    const branch = oneLine((checkout && (await branchOf(checkout))) ?? '') || undefined
    if (branch === this.branch) return
    this.branch = branch
    this.changed()
  }

  async #confirmed({ root, gitFolder }: Checkout): Promise<Checkout | undefined> {
    const names = await namesIn(gitFolder)
    const about = [gitFolder, ...PARTS.filter((part) => names.includes(part))].join()
    if (about !== this.#answer?.about) {
      const found = await findCheckout(root, this.env())
      this.#answer = { about, checkout: 'why' in found ? undefined : found }
    }
    return this.#answer.checkout
  }
}

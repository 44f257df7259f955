// What the agents of one host must know of each other: who works where, and what their checkpoints take on disk.
import { isAbsolute } from 'node:path'
import { isSamePath, pathWithin } from '../../core/text'

export interface Neighbour {
  readonly folder: string
  /** When it was last seen at work. The present, if it is now. */
  readonly lastAtWork: number
  readonly bytes: number
  /** Gives up its oldest checkpoints. */
  shrink(): Promise<void>
}

/** Claude Code's worktrees lie inside the main checkout, but are no part of it. */
export function isInCheckout(root: string, folder: string): boolean {
  const below = pathWithin(root, folder)
  return isSamePath(folder, root) || (!isAbsolute(below) && !/(^|[\\/])\.claude[\\/]worktrees[\\/]/.test(below))
}

export class Neighbours extends Set<Neighbour> {
  /** When the user last merged into each checkout, by its root. */
  readonly #mergedAt = new Map<string, number>()

  get bytes(): number {
    return [...this].reduce((sum, { bytes }) => sum + bytes, 0)
  }

  get largest(): Neighbour | undefined {
    return [...this].toSorted((a, b) => a.bytes - b.bytes).at(-1)
  }

  /** An agent that is at work in the checkout must not take the merged files for its own changes. */
  whileMerging<Result>(root: string, merge: () => Promise<Result>): Promise<Result> {
    this.#mergedAt.set(root, Infinity)
    return merge().finally(() => this.#mergedAt.set(root, Date.now()))
  }

  hasUserMerged(root: string, since: number): boolean {
    return (this.#mergedAt.get(root) ?? 0) >= since
  }

  hasOtherWorked(self: Neighbour, root: string, since: number): boolean {
    return [...this].some((other) => other !== self && other.lastAtWork >= since && isInCheckout(root, other.folder))
  }
}

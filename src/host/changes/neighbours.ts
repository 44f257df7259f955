// What the agents of one host must know of each other: who works where, and what their checkpoints take on disk.
import { isAbsolute } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { isSamePath, pathWithin } from '../../core/text'
import { inTurns } from '../system/in-turn'

/** While other agents wait for theirs, late checkpoints take at most this share of the time. */
const LATE_SHARE = 0.2
/** A slow repository holds up the late checkpoints of the others for no longer than this. */
const LATE_TURN_MS = 500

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
  readonly #inTurn = inTurns()
  readonly #awaitingTurn = new Set<Neighbour>()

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

  /**
   * For a checkpoint that holds no agent, so that nothing else keeps a flood of them from taking the whole machine.
   * All that an agent asks for while it waits share one turn.
   */
  takeLate(self: Neighbour, take: () => Promise<void>): void {
    if (this.#awaitingTurn.has(self)) return
    this.#awaitingTurn.add(self)
    void this.#inTurn(async () => {
      this.#awaitingTurn.delete(self)
      const startedAt = performance.now()
      await Promise.race([take(), delay(LATE_TURN_MS, undefined, { ref: false })])
      const pause = Math.min((performance.now() - startedAt) * (1 / LATE_SHARE - 1), LATE_TURN_MS)
      if ([...this.#awaitingTurn].some((other) => other !== self)) await delay(pause, undefined, { ref: false })
    })
  }

  hasUserMerged(root: string, since: number): boolean {
    return (this.#mergedAt.get(root) ?? 0) >= since
  }

  hasOtherWorked(self: Neighbour, root: string, since: number): boolean {
    return [...this].some((other) => other !== self && other.lastAtWork >= since && isInCheckout(root, other.folder))
  }
}

import type { Outcome } from '../../core/runs/info'
import type { Repository } from '../git/repository'

/** Work that lies on a branch of its own, until the user merges, keeps or discards it. */
export interface Finishable {
  /** The user's own checkout, into whose current branch the work would be merged. */
  repository: Repository
  branch: string
  /** The name that the branch gets if it is kept, where it cannot keep its own. */
  keptAs?: string
  /** Why the branch is not ours to delete, as the end of a sentence. */
  staysSince?: string
  /** The commit that the branch began at. */
  base: string
  /** The commit on top of `base` that holds what the user had not committed, if the work began from that. */
  snapshot?: string
  /** The worktrees that go, whatever the outcome. `name` is for the middle of a sentence, such as "task 3". */
  worktrees: { folder: string; name: string }[]
  /** Why it cannot be finished just now. */
  refusal?: string
  /** Resolves once no process works in any of the worktrees. */
  halt(): Promise<void>
  /** Called after `halt`, however the finishing has ended. */
  release?(): void
  /** Called once git has done all that the outcome takes. */
  finished(outcome: Outcome): Promise<void>
}

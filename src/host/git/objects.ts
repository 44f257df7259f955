// Reads what checkpoints hold. Nothing that the repository configures is run, and calls may overlap with any other.
import { isSameVersion, type FileChange, type Hunk, type Step, type Version } from '../../core/changes/files'
import { groupBy } from '../../core/group-by'
import { mapInBatches } from '../system/files'
import { hunksOf, patchOf } from './comparing'
import { describeSteps } from './describing'
import { hasContent } from './listings'
import { CONFLICT, Merger } from './merging'
import type { Vault } from './vault'

export const stepsByPath = (steps: Step[]) => [...groupBy(steps, ({ path }) => path).values()]

export class ObjectStore {
  readonly merger: Merger

  constructor(private readonly vault: Vault) {
    this.merger = new Merger(vault)
  }

  /**
   * Makes one step of each path's, from its first `before`, leaving out what others changed between them. Where they
   * cannot be joined, the path keeps several. What nets to nothing is dropped.
   */
  async join(steps: Step[]): Promise<Step[]> {
    const joined = await mapInBatches(stepsByPath(steps), (ofPath) => this.#joinPath(ofPath))
    return joined.flat().filter(({ before, after }) => !isSameVersion(before, after))
  }

  async #joinPath(steps: Step[]): Promise<Step[]> {
    const joined: Step[] = []
    for (const step of steps) {
      const last = joined.at(-1)
      const after = last ? await this.merger.merge(step.before, last.after, step.after) : CONFLICT
      if (last && after !== CONFLICT) last.after = after
      else joined.push({ path: step.path, before: step.before, after: step.after })
    }
    return joined
  }

  /** Sorted by path. Renames are found among the paths that come once. */
  describe(steps: Step[]): Promise<FileChange[]> {
    return describeSteps(this.vault, steps)
  }

  /** None for a binary file, a submodule, or a file that was not kept. */
  async hunks(change: Step): Promise<Hunk[]> {
    const isReadable = [change.before, change.after].every((version) => !version || hasContent(version))
    return isReadable ? hunksOf(this.vault, change) : []
  }

  async read(version: Version): Promise<Buffer> {
    const content = (await this.vault.contentsOf([version.oid])).get(version.oid)
    if (!content) throw new Error('This version of the file was not kept.')
    return content
  }

  /** For `git apply`. A path with several steps comes several times, in their order. */
  async patch(steps: Step[]): Promise<Buffer> {
    const rounds: Step[][] = []
    for (const ofPath of stepsByPath(steps)) ofPath.forEach((step, round) => (rounds[round] ??= []).push(step))
    return Buffer.concat(await mapInBatches(rounds, (round) => patchOf(this.vault, round)))
  }
}

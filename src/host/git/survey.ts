// Finds the paths at which the folder may differ from our index. No file is hashed for it.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Step } from '../../core/changes/files'
import { fieldsOf, stepsOf } from './listings'
import type { Git } from './run-git'
import { forgetLostBlobs, seedIndex, statOf, usersIndex } from './seeding'
import type { Vault } from './vault'

export interface Suspect extends Pick<Step, 'path' | 'before'> {
  /** Deleted, or now ignored. */
  isGone?: boolean
}

export const isIgnoreFile = (path: string) => /(^|\/)\.gitignore$/.test(path)

function stampOf(...files: string[]): string {
  return files
    .map(statOf)
    .map((stats) => stats && `${stats.ino} ${stats.size} ${stats.mtimeNs}`)
    .join()
}

export class Survey {
  /** The state of the repository when our index last agreed with it. */
  #agreed?: { rules: string; packs: string }
  #seen?: { rules: string; packs: string }

  constructor(private readonly vault: Vault) {}

  async suspects(signal?: AbortSignal): Promise<Suspect[]> {
    const { vault } = this
    const { gitFolder, commonFolder, ignoreFile } = vault.repository
    const git = vault.onFiles(vault.index, signal)
    const sparsePatterns = join(gitFolder, 'info', 'sparse-checkout')
    const agreed = this.#agreed
    const seen = (this.#seen = {
      rules: stampOf(usersIndex(vault), join(commonFolder, 'info', 'exclude'), ignoreFile, sparsePatterns),
      packs: stampOf(join(vault.usersObjects, 'pack')),
    })
    const haveRulesChanged = seen.rules !== agreed?.rules

    // Only the user's index knows of the files that a sparse checkout leaves out.
    const mustSeed = !existsSync(vault.index) || (haveRulesChanged && existsSync(sparsePatterns))
    if (mustSeed) await seedIndex(vault, signal)
    else if (seen.packs !== agreed?.packs) await forgetLostBlobs(vault, git)

    const [changed, untracked, early] = await Promise.all([
      git(['diff-files', '-z', '--raw', '--no-renames', '--ignore-submodules=dirty']).then(stepsOf),
      git(['ls-files', '-z', '--others', '--exclude-standard']).then(fieldsOf),
      haveRulesChanged && !mustSeed ? this.#ignoredSuspects(git) : undefined,
    ])
    const suspects = new Map<string, Suspect>()
    // A repository inside this one is listed with a slash.
    for (const path of untracked.map((path) => path.replace(/\/$/, ''))) suspects.set(path, { path })
    for (const { path, before, after } of changed) {
      // An unmerged entry has neither side, and a file that has become a repository is in both lists.
      if (!suspects.has(path)) suspects.set(path, { path, before, isGone: before && !after })
    }
    const isIgnoreFileAmong = [...suspects.keys()].some(isIgnoreFile)
    const ignored = early ?? (isIgnoreFileAmong && !mustSeed ? await this.#ignoredSuspects(git) : [])
    for (const suspect of ignored) suspects.set(suspect.path, suspect)
    return [...suspects.values()]
  }

  /** Says that the last suspects are now in our index. */
  settle(): void {
    this.#agreed = this.#seen
  }

  /** A file that matches an ignore rule counts exactly as long as the user's index has it. */
  async #ignoredSuspects(git: Git): Promise<Suspect[]> {
    const ignoredIn = async (GIT_INDEX_FILE: string) => {
      const args = ['ls-files', '-z', '--cached', '--ignored', '--exclude-standard']
      return new Set(fieldsOf(await git(args, { variables: { GIT_INDEX_FILE } })))
    }
    const [ours, users] = await Promise.all([ignoredIn(this.vault.index), ignoredIn(usersIndex(this.vault))])
    return [
      ...[...ours].filter((path) => !users.has(path)).map((path) => ({ path, isGone: true })),
      ...[...users].filter((path) => !ours.has(path)).map((path) => ({ path })),
    ]
  }
}

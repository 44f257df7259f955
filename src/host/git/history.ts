// Questions about a repository's branches and commits. Nothing here changes anything.
import type { CommitHead } from '../../core/runs/finishing'
import { fieldsOf } from './listings'
import { lineOf, undefinedIfNo, type Git } from './run-git'

const HEADS = 'refs/heads/'

export const refOf = (branch: string) => HEADS + branch

/** Undefined if there is no such branch. */
export const findTip = (git: Git, branch: string) =>
  git(['rev-parse', '--quiet', '--verify', `${refOf(branch)}^{commit}`]).then(lineOf, undefinedIfNo)

/** Undefined if `HEAD` is detached. */
export const currentBranch = (git: Git) =>
  git(['symbolic-ref', '--quiet', 'HEAD']).then((ref) => lineOf(ref).slice(HEADS.length), undefinedIfNo)

/** Undefined if the two have no commit in common. */
export const mergeBase = (git: Git, a: string, b: string) => git(['merge-base', a, b]).then(lineOf, undefinedIfNo)

export const isAncestor = async (git: Git, commit: string, of: string) => (await mergeBase(git, commit, of)) === commit

/** Oldest first. `revisions` are as `git log` takes them. */
export async function commitsIn(git: Git, revisions: string[]): Promise<CommitHead[]> {
  const options = ['-z', '--reverse', '--no-show-signature', '--format=%H %s']
  return fieldsOf(await git(['log', ...options, ...revisions, '--'])).map((row) => {
    const space = row.indexOf(' ')
    return { id: row.slice(0, space), subject: row.slice(space + 1) }
  })
}

/** The commits up to `tip` that no branch or tag has, other than the branch `besides`. */
export function commitsOnlyIn(git: Git, tip: string, besides?: string): Promise<CommitHead[]> {
  // A branch's name cannot hold the characters that are special in this pattern.
  const others = [...(besides ? [`--exclude=${besides}`] : []), '--branches', '--tags', '--remotes']
  return commitsIn(git, [tip, '--not', ...others])
}

// Brings what a worker left in its worktree together with the run's branch. Each step can be cut short and done again.
import { join } from 'node:path'
import { lineOf, undefinedIfNo, type Git } from './run-git'
import { uncommittedPaths } from './run-branch'
import { statOf } from './seeding'

export interface Worktree {
  folder: string
  git: Git
  /** When the set-up or the check last ended there. */
  toolsEndedAt?: number
}

/** Where "Always allow" puts its rules. They are the user's, and no part of a task. */
const LOCAL_SETTINGS = /(^|\/)\.claude\/settings\.local\.json$/
/** Only the markers of our own merge, which names its sides so. */
const MARKER = '^(<{7} HEAD|>{7} [0-9a-f]{40,})[[:space:]]*$'
const LITERAL = { GIT_LITERAL_PATHSPECS: '1' }

const pathsIn = (printed: Buffer | undefined) => [...new Set(printed?.toString().split('\0'))].filter(Boolean)

const unmergedIn = (git: Git) => git(['diff', '--name-only', '-z', '--diff-filter=U']).then(pathsIn)

/** Leaves out what the set-up or the check made. All work was committed before either began. */
function workAmong(paths: string[], { folder, toolsEndedAt = 0 }: Worktree): string[] {
  const isLater = (path: string) => Number(statOf(join(folder, path))?.ctimeMs ?? Infinity) > toolsEndedAt
  return paths.filter((path) => !LOCAL_SETTINGS.test(path) && isLater(path))
}

/** What has been changed since the last check, and so is in no commit. */
export const laterChanges = async (worktree: Worktree) => workAmong(await uncommittedPaths(worktree.git), worktree)

/** The files that are still in conflict. `told` are those that the worker was asked to resolve. */
export async function unresolvedIn({ git }: Worktree, told: string[] = []): Promise<string[]> {
  const search = ['grep', '--untracked', '--files-with-matches', '-z', '-E', MARKER, '--', ...told]
  const [unmerged, marked] = await Promise.all([
    unmergedIn(git),
    told.length > 0 ? git(search, { variables: LITERAL }).catch(undefinedIfNo).then(pathsIn) : [],
  ])
  return [...marked, ...unmerged.filter((path) => !told.includes(path))]
}

/** These commits never leave the worktree. A merge that is under way is concluded. */
export async function commitWork(worktree: Worktree): Promise<void> {
  const { git } = worktree
  const [untracked] = await Promise.all([
    git(['ls-files', '--others', '--exclude-standard', '-z']).then(pathsIn),
    // The worker may have gone onto a branch, which is not ours to move.
    git(['update-ref', '--no-deref', 'HEAD', 'HEAD']),
  ])
  const added = workAmong(untracked, worktree)
  await git(['add', '--update'])
  if (added.length > 0)
    await git(['add', '--pathspec-from-file=-', '--pathspec-file-nul'], { input: added.join('\0'), variables: LITERAL })
  await git(['commit', '--quiet', '--allow-empty', '--no-gpg-sign', '--message=Work so far'])
}

/** Gives the files that conflict. The merge is then left under way, for the worker to resolve. */
export async function mergeInto({ git }: Worktree, tip: string): Promise<string[]> {
  const flags = ['--quiet', '--ff', '--no-edit', '--no-gpg-sign', '--no-verify-signatures', '--no-autostash']
  return git(['merge', ...flags, tip]).then(
    () => [],
    async (error: unknown) => {
      const conflicts = await unmergedIn(git)
      if (conflicts.length === 0) throw error
      return conflicts
    },
  )
}

export const treeOf = ({ git }: Worktree, commit = 'HEAD') => git(['rev-parse', `${commit}^{tree}`]).then(lineOf)

/** Puts the worktree on the task's one commit, which has the same files. That also keeps it from `git gc`. */
export const standOn = ({ git }: Worktree, commit: string) => git(['update-ref', '--no-deref', 'HEAD', commit])

// Brings what a worker left in its worktree together with the run's branch. Each step can be cut short and done again.
import { listed } from '../../core/changes/messages'
import type { Step } from '../../core/changes/files'
import { currentBranch, mergeBase, refOf } from './history'
import { asFields, fieldsOf, onDisk, rowsOf, stepsOf, SUBMODULE } from './listings'
import { lineOf, undefinedIfNo, type Git } from './run-git'
import { uncommittedPaths } from './run-branch'
import { statOf } from './seeding'

export interface Worktree {
  folder: string
  git: Git
  /** Stamps, by path. */
  leftByTools: ReadonlyMap<string, string>
  /** Whether the repository in this folder of the worktree has anything that no other copy of it has. */
  holdsWork(path: string): Promise<boolean>
}

/** Where "Always allow" puts its rules. They are the user's, and no part of a task. */
const OWN_RULES = /(^|\/)\.claude\/settings\.local\.json$/
/** Only the markers of our own merge, which names its sides so. After a rename, it adds the path. */
const MARKER = '^(<{7,} HEAD|>{7,} [0-9a-f]{40,})(:.*)?[[:space:]]*$'
const LITERAL = { GIT_LITERAL_PATHSPECS: '1' }
const FROM_INPUT = ['--pathspec-from-file=-', '--pathspec-file-nul']

const pathsIn = (printed: Buffer | undefined) => [...new Set(printed && fieldsOf(printed))]
const changedIn = (git: Git, ...args: string[]) =>
  git(['diff', '--name-only', '-z', '--no-renames', '--ignore-submodules=dirty', ...args]).then(pathsIn)
const unmergedIn = async (git: Git) => [
  ...new Set(rowsOf(await git(['ls-files', '--unmerged', '-z'])).map(({ path }) => path)),
]
const untrackedIn = (git: Git, ...args: string[]) =>
  git(['ls-files', '--others', '--exclude-standard', '-z', ...args], { variables: LITERAL }).then(pathsIn)

function stampOf({ folder }: Worktree, path: string): string {
  const stats = statOf(onDisk(folder, path))
  return stats ? `${stats.ino} ${stats.ctimeNs}` : 'absent'
}

/** Whether the file is just as the set-up or a check left it. */
const isOfTools = (worktree: Worktree, path: string) =>
  worktree.leftByTools.has(path) && worktree.leftByTools.get(path) === stampOf(worktree, path)

const isNewWork = (worktree: Worktree, path: string) => !OWN_RULES.test(path) && !isOfTools(worktree, path)

/** All work was committed before the tool began. What a check does to a tracked file is work, as when it formats one. */
export async function leftAfter(tool: 'setup' | 'check', worktree: Worktree): Promise<[string, string][]> {
  const paths = await (tool === 'setup' ? uncommittedPaths : untrackedIn)(worktree.git)
  const stamps = paths.map((path): [string, string] => [path, stampOf(worktree, path)])
  return [...new Map([...worktree.leftByTools, ...stamps])]
}

/** The tracked files that have been changed since the work was last committed. */
export const editsIn = async (worktree: Worktree) =>
  (await changedIn(worktree.git, 'HEAD')).filter((path) => !isOfTools(worktree, path))

/** The work that is in no commit. `written` are the files that the worker wrote, which git may ignore. */
export async function uncommittedWork(worktree: Worktree, written: string[]): Promise<string[]> {
  const { git } = worktree
  const [edits, untracked, ignored] = await Promise.all([
    editsIn(worktree),
    untrackedIn(git),
    written.length > 0 ? untrackedIn(git, '--ignored', '--', ...written) : [],
  ])
  return [...edits, ...untracked.filter((path) => isNewWork(worktree, path)), ...ignored]
}

/** The files that are still in conflict. `told` are those that the worker was asked to resolve. */
export async function unresolvedIn({ git }: Worktree, told: string[] = []): Promise<string[]> {
  const search = ['grep', '--untracked', '--files-with-matches', '-z', '-E', MARKER, '--', ...told]
  const [unmerged, marked] = await Promise.all([
    unmergedIn(git),
    told.length > 0 ? git(search, { variables: LITERAL }).catch(undefinedIfNo).then(pathsIn) : [],
  ])
  return [...marked, ...unmerged.filter((path) => !told.includes(path))]
}

/**
 * Takes the worktree off any branch that its worker went onto. If that is the run's, the worker's commits have
 * passed no check, so the branch goes back to `lastMerge`. Their changes stay in the worktree, as part of the task.
 */
export async function leaveBranch({ git }: Worktree, runBranch: string, lastMerge: string): Promise<void> {
  const branch = await currentBranch(git)
  if (branch === runBranch) await git(['update-ref', '-m', 'taskdeck: take back', refOf(branch), lastMerge])
  if (branch !== undefined) await git(['update-ref', '--no-deref', 'HEAD', 'HEAD'])
}

/** Git would commit only a pointer to such a repository, and its files would go with the worktree. */
async function refuseInnerRepositories(worktree: Worktree, steps: Step[], added: string[]): Promise<void> {
  const found = added.filter((path) => path.endsWith('/'))
  for (const { path, after } of steps)
    if (after?.mode === SUBMODULE && (await worktree.holdsWork(path))) found.push(path)
  if (found.length === 0) return
  throw new Error(
    `Its commit cannot hold work that lies in another git repository: ${listed(found)}. Push that, or delete its .git, and retry.`,
  )
}

/**
 * Commits all but what the set-up and the check made, which concludes any merge. These commits never leave the worktree.
 * Gives whether the work lies on top of `tip`.
 */
export async function commitWork(worktree: Worktree, tip: string): Promise<boolean> {
  const { git } = worktree
  const [base, untracked, isSparse] = await Promise.all([
    mergeBase(git, 'HEAD', tip),
    untrackedIn(git),
    git(['config', '--bool', 'core.sparseCheckout']).then(lineOf, undefinedIfNo),
  ])
  if (!base) throw new Error("Its worktree and the run's branch have no commit in common.")
  const add = ['add', ...(isSparse === 'true' ? ['--sparse'] : [])]
  await git([...add, '--update'])
  const steps = stepsOf(await git(['-c', 'diff.ignoreSubmodules=none', 'diff', '--raw', '-z', '--no-renames', base]))
  const added = untracked.filter((path) => isNewWork(worktree, path))
  await refuseInnerRepositories(worktree, steps, added)
  if (added.length > 0) await git([...add, ...FROM_INPUT], { input: asFields(added), variables: LITERAL })
  // These may be in a commit already, if the worker made one of everything.
  const isForeign = ({ path, before, after }: Step) =>
    after?.mode !== SUBMODULE && (isOfTools(worktree, path) || (!before && OWN_RULES.test(path)))
  const foreign = steps.filter(isForeign).map(({ path }) => path)
  if (foreign.length > 0)
    await git(['reset', '--quiet', ...FROM_INPUT, base], { input: asFields(foreign), variables: LITERAL })
  await git(['commit', '--quiet', '--allow-empty', '--no-gpg-sign', '--message=Work so far'])
  return base === tip
}

/** All that is uncommitted by now was made by the set-up or the check, and gives way to another task's version. */
async function makeWayFor({ git }: Worktree, tip: string): Promise<void> {
  const incoming = new Set(await changedIn(git, `HEAD...${tip}`))
  const inTheWay = incoming.size > 0 ? (await uncommittedPaths(git)).filter((path) => incoming.has(path)) : []
  if (inTheWay.length === 0) return
  const options = { input: asFields(inTheWay), variables: LITERAL }
  await git(['add', ...FROM_INPUT], options)
  await git(['restore', '--source=HEAD', '--staged', '--worktree', ...FROM_INPUT], options)
}

/** Gives the files that conflict. The merge is then left under way, for the worker to resolve. */
export async function mergeInto(worktree: Worktree, tip: string): Promise<string[]> {
  const { git } = worktree
  await makeWayFor(worktree, tip)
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

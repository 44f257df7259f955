// The ending of work that lies on a branch of its own: what each outcome would do, in words.
import type { FileChange } from '../changes/files'
import { listed } from '../changes/messages'
import { plural } from '../text'
import type { Outcome, RunInfo } from './info'

export interface CommitHead {
  id: string
  subject: string
}

export interface FinishChoice {
  /** Goes with the request that does it, which is refused if it would now do anything else. */
  id: string
  /** What it does, a sentence for each thing. */
  effects: string[]
  /** What it deletes that is kept nowhere else. */
  losses: string[]
  /** Why it cannot be done. */
  refusal?: string
}

export interface FinishPreview {
  of: 'run' | 'worktree'
  branch: string
  /** The user's current branch. */
  into?: string
  /** The commits that the user's branch lacks, oldest first. */
  commits: CommitHead[]
  /** The whole diff, with what is not committed yet. */
  files: FileChange[]
  /** Set if a worktree's uncommitted changes would be committed: the subject that they get by default. */
  subject?: string
  choices: Record<Outcome, FinishChoice>
}

/** What would go with a worktree. */
export interface Leftovers {
  /** For the middle of a sentence, such as "task 3". */
  name: string
  /** The files with uncommitted changes. */
  paths: string[]
  /** The commits that are on no branch. */
  commits: CommitHead[]
  /** The repositories inside it that hold work of their own. */
  repositories: string[]
  ignored: string[]
  /** It has the branch checked out, so its uncommitted changes are part of the work. */
  isOnBranch?: boolean
  /** Git cannot tell what it holds. */
  isUnreadable?: boolean
}

export interface Ending {
  branch: string
  /** The name under which the branch is kept. */
  keptAs: string
  /** Why the branch stays whatever the outcome, as the end of a sentence. */
  staysSince?: string
  into?: string
  /** Absent if there can be no merge. */
  way?: 'nothing' | 'fast-forward' | 'merge-commit'
  /** The files of the user's whose uncommitted changes the work began from. A merge commits those too. */
  snapshotPaths: string[]
  /** The commits that only this branch has. */
  ownCommits: CommitHead[]
  worktrees: Leftovers[]
}

const MAX_SUBJECTS = 3

function someCommits(commits: CommitHead[]): string {
  const subjects = commits.slice(0, MAX_SUBJECTS).map(({ subject }) => `"${subject}"`)
  const more = commits.length - subjects.length
  return [...subjects, ...(more > 0 ? [`and ${more} more`] : [])].join(', ')
}

const sentences = (...some: (string | false | undefined)[]) => some.filter((one) => typeof one === 'string')

function lossesIn(leftovers: Leftovers, outcome: Outcome): string[] {
  const { name, paths, commits, repositories, isOnBranch, isUnreadable } = leftovers
  return sentences(
    isUnreadable && `Whatever the worktree of ${name} holds: git can no longer read it.`,
    paths.length > 0 &&
      (outcome === 'discard' || !isOnBranch) &&
      `Uncommitted changes of ${name} in ${plural(paths.length, 'file')}: ${listed(paths)}.`,
    commits.length > 0 && `${plural(commits.length, 'commit')} of ${name} on no branch: ${someCommits(commits)}.`,
    repositories.length > 0 && `What ${name} has in a repository inside its worktree: ${listed(repositories)}.`,
  )
}

export function lossesOf({ branch, staysSince, ownCommits, worktrees }: Ending, outcome: Outcome): string[] {
  const losesCommits = outcome === 'discard' && !staysSince && ownCommits.length > 0
  return [
    ...sentences(
      losesCommits && `${plural(ownCommits.length, 'commit')} on ${branch} alone: ${someCommits(ownCommits)}.`,
    ),
    ...worktrees.flatMap((worktree) => lossesIn(worktree, outcome)),
  ]
}

function mergeEffect({ way, into, branch }: Ending): string | undefined {
  if (way === 'nothing') return `${into} has all of ${branch} already.`
  if (way === 'fast-forward') return `Fast-forwards ${into} to ${branch}, and updates your files.`
  return way && `Makes a merge commit on ${into}, and updates your files.`
}

function branchEffect({ branch, keptAs, staysSince }: Ending, outcome: Outcome): string {
  if (outcome !== 'keep') return staysSince ? `${branch} stays, since ${staysSince}.` : `Deletes the branch ${branch}.`
  if (keptAs === branch) return `The work stays on the branch ${branch}.`
  return `The work stays on the branch, as ${keptAs}: Claude Code would reset ${branch} for the next worktree of that name.`
}

export function effectsOf(ending: Ending, outcome: Outcome): string[] {
  const { branch, worktrees, snapshotPaths } = ending
  const open = worktrees.find(({ isOnBranch }) => isOnBranch)?.paths.length ?? 0
  const ignored = [...new Set(worktrees.flatMap((worktree) => worktree.ignored))]
  const removed =
    worktrees.length === 1 ? `the worktree of ${worktrees[0]?.name}` : plural(worktrees.length, 'worktree')
  return sentences(
    outcome !== 'discard' && open > 0 && `Commits ${plural(open, 'changed file')} of the worktree to ${branch}.`,
    outcome === 'merge' && mergeEffect(ending),
    outcome === 'merge' &&
      snapshotPaths.length > 0 &&
      `Commits the work of yours that it began from too: ${listed(snapshotPaths)}.`,
    worktrees.length > 0 &&
      `Removes ${removed}${ignored.length > 0 ? `, with what git ignores: ${listed(ignored)}` : ''}.`,
    branchEffect(ending, outcome),
  )
}

/** What has been done, in one sentence. `tip` is the short id of the branch's last commit, if it still existed. */
export function doneOf({ branch, keptAs, staysSince, into, way }: Ending, outcome: Outcome, tip?: string): string {
  if (!tip) return `Cleared away what was left of ${branch}.`
  if (outcome === 'keep') return `Kept the branch ${keptAs}.`
  if (outcome === 'merge')
    return way === 'nothing' ? `${into} had all of ${branch} already.` : `Merged ${branch} into ${into}.`
  if (staysSince) return `Removed the worktree. ${branch} stays, since ${staysSince}.`
  return `Discarded ${branch}, which was at ${tip}.`
}

/** What an outcome does to the tasks of a run. */
export function effectsOnTasks({ counts }: RunInfo, outcome: Outcome): string[] {
  const open = Object.values(counts).reduce((sum, count) => sum + count, 0) - counts.merged
  return outcome === 'discard'
    ? sentences(counts.merged > 0 && `Sets ${plural(counts.merged, 'merged task')} back to pending.`)
    : sentences(open > 0 && `Leaves ${plural(open, 'task')} open that the branch does not have.`)
}

// Looks at work that lies on a branch of its own, and says what merging, keeping and discarding it would do.
import { rm } from 'node:fs/promises'
import { listed } from '../../core/changes/messages'
import { groupBy } from '../../core/group-by'
import {
  effectsOf,
  lossesOf,
  type Ending,
  type FinishChoice,
  type FinishPreview,
  type Leftovers,
} from '../../core/runs/finishing'
import type { Outcome } from '../../core/runs/info'
import { digest } from '../changes/scope-reader'
import { atCommit, CheckpointStore, type Checkpoint } from '../git/checkpoints'
import { commitsIn, commitsOnlyIn, currentBranch, isAncestor, mergeBase, findTip } from '../git/history'
import { leftoversIn, worktreeAt } from '../git/leftovers'
import { hasContent } from '../git/listings'
import type { Merge } from '../git/merge'
import { planMerge, type MergeObstacle } from '../git/merge-plan'
import { operationUnderWay } from '../git/operation'
import { gitOn, headCommit, type Repository } from '../git/repository'
import type { Git } from '../git/run-git'
import { worktreesOf } from '../git/worktrees'
import type { Environment } from '../system/environment'
import { exists, mapInBatches, realFolder } from '../system/files'
import type { Finishable } from './finishable'

/** Where the files of a preview are stored, so that looking writes nothing into the user's repository. */
export interface Workbench {
  folder: string
  dataFolder: string
  env: Environment
  /** A larger file is listed, but not shown. */
  fileBytes: number
}

export interface FinishPlan {
  preview: Omit<FinishPreview, 'of' | 'subject'>
  ending: Ending
  tip?: string
  /** The worktree whose uncommitted changes must be committed first. */
  uncommitted?: CheckpointStore
  /** Absent if there is nothing to merge, or that is refused. */
  merge?: Merge
}

interface Surveyed {
  /** Absent if git does not take the folder for a worktree. */
  worktree?: Repository
  leftovers: Leftovers
}

export const storeOn = (repository: Repository, { folder, dataFolder, env }: Workbench) =>
  new CheckpointStore(folder, repository, () => env, dataFolder)

/** The checkouts take turns with one index, so each look starts afresh. */
async function lookAt(store: CheckpointStore, fileBytes: number): Promise<Checkpoint> {
  await rm(store.vault.index, { force: true })
  return store.take({ fileBytes, roomBytes: Infinity })
}

const CAUSES: Record<MergeObstacle['why'], (paths: string, into: string) => string> = {
  conflict: (paths, into) => `It conflicts with ${into} in ${paths}. Keep the branch, and merge that with git.`,
  uncommitted: (paths) => `Your uncommitted changes are in the way: ${paths}. Commit or stash them first.`,
  staged: (paths) => `You have staged another version of ${paths}. Commit or unstage that first.`,
  submodule: (paths) => `A submodule cannot take a file's place from here, nor a file a submodule's: ${paths}.`,
}

function refusalFor(obstacles: MergeObstacle[], into: string): string | undefined {
  const causes = [...groupBy(obstacles, ({ why }) => why)].map(([why, some]) =>
    CAUSES[why](listed([...new Set(some.map(({ path }) => path))]), into),
  )
  return causes.join(' ') || undefined
}

async function surveyWorktrees({ repository, branch, worktrees }: Finishable, env: Environment) {
  const found = await mapInBatches(worktrees, async ({ folder, name }): Promise<Surveyed[]> => {
    const worktree = await worktreeAt(folder, repository, env)
    if (!worktree) {
      const unreadable = { name, paths: [], commits: [], repositories: [], ignored: [], isUnreadable: true }
      return (await exists(folder)) ? [{ leftovers: unreadable }] : []
    }
    const isOnBranch = (await currentBranch(gitOn(worktree, env))) === branch
    return [{ worktree, leftovers: { ...(await leftoversIn(worktree, env)), name, isOnBranch } }]
  })
  return found.flat()
}

/** A branch that is checked out cannot be deleted. */
async function otherCheckoutOn({ repository, branch, worktrees }: Finishable, env: Environment) {
  const going = await Promise.all(worktrees.map(({ folder }) => realFolder(folder)))
  const holders = (await worktreesOf(repository, env)).filter((checkout) => checkout.branch === branch)
  const folders = await Promise.all(holders.map(({ folder }) => realFolder(folder)))
  return folders.find((folder) => !going.includes(folder))
}

/** A snapshot counts until the user's branch has it, and for as long as the branch does. */
async function snapshotIn(git: Git, { snapshot, base }: Finishable, tip: string, head: string) {
  const counts = snapshot && (await isAncestor(git, snapshot, tip)) && !(await isAncestor(git, snapshot, head))
  return counts ? { commit: snapshot, parent: base } : undefined
}

interface Theirs {
  tip: string
  /** The files of its worktree, if they differ from the tip's. */
  files?: Checkpoint
}

/** How the work stands to the user's branch. */
async function compare(work: Finishable, { tip, files }: Theirs, into: string | undefined, bench: Workbench) {
  const { repository, branch, base } = work
  const store = storeOn(repository, bench)
  const git = gitOn(repository, bench.env)
  const head = await headCommit(git)
  const common = head && into !== branch ? await mergeBase(git, head, tip) : undefined
  const snapshot = head && common ? await snapshotIn(git, work, tip, head) : undefined
  // The user's own work is no part of the diff, unless their branch lacks what came before it too.
  const from = snapshot && common === base ? snapshot.commit : (common ?? work.snapshot ?? base)
  const steps = await store.stepsBetween(atCommit(from, bench.fileBytes), files ?? atCommit(tip, bench.fileBytes))
  const taken = snapshot ? await store.stepsBetween(atCommit(base), atCommit(snapshot.commit)) : []
  const shown = {
    files: await store.objects.describe(steps),
    commits: await commitsIn(git, [tip, '--not', common && head ? head : base]),
    snapshotPaths: taken.map(({ path }) => path),
  }

  const refused = (refusal: string) => ({ ...shown, refusal, way: undefined, merge: undefined })
  const operation = await operationUnderWay(store)
  if (operation) return refused(`Nothing can be merged during ${operation}. Finish it or abort it first.`)
  if (!into) return refused(`${repository.root} is on no branch: its HEAD is detached. Switch to a branch first.`)
  if (into === branch) return refused(`You are on ${branch} itself. Switch to the branch that is to get it.`)
  if (!head || !common) return refused(`${into} and ${branch} have no commit in common.`)
  if (common === tip && !files) return { ...shown, way: 'nothing' as const, refusal: undefined, merge: undefined }

  // A file that the snapshot holds must be read to be recognised, however large it is.
  const sizes = await store.vault.sizesOf(taken.flatMap(({ after }) => (hasContent(after) ? after.oid : [])))
  const fileBytes = [...sizes.values()].reduce((most, size) => Math.max(most, size), bench.fileBytes)
  const sides = { head, mergeBase: common, theirs: files?.tree ?? tip, snapshot, now: await lookAt(store, fileBytes) }
  const plan = await planMerge(store, sides)
  const refusal = refusalFor(plan.obstacles, into)
  if (refusal) return refused(refusal)
  const way = common === head ? ('fast-forward' as const) : ('merge-commit' as const)
  return { ...shown, way, refusal, merge: { ...sides, plan, branch, into } }
}

/** With no branch or no checkout, all that can be done is to clear up. To keep leaves a run's tasks completed. */
function planClearing(ending: Ending, why: string, refusal: string | undefined): FinishPlan {
  const { branch, into } = ending
  const losses = lossesOf(ending, 'discard')
  const clearing = () => ({ id: digest(losses), effects: [`${why} This clears away what is left.`], losses, refusal })
  const choices = { merge: { ...clearing(), refusal: why }, keep: clearing(), discard: clearing() }
  return { ending, preview: { branch, into, commits: [], files: [], choices } }
}

/** It runs the repository's filters, so it waits for trust. */
export async function planFinish(work: Finishable, bench: Workbench): Promise<FinishPlan> {
  const { repository, branch, keptAs = branch } = work
  const surveyed = await surveyWorktrees(work, bench.env)
  const worktrees = surveyed.map(({ leftovers }) => leftovers)
  const bare: Ending = { branch, keptAs, snapshotPaths: [], ownCommits: [], worktrees }
  if (!(await exists(repository.commonFolder)))
    return planClearing(bare, `The repository at ${repository.root} has gone.`, work.refusal)
  if (!(await exists(repository.gitFolder)))
    return planClearing(bare, `The checkout at ${repository.root} has gone, so ${branch} is kept.`, work.refusal)
  const git = gitOn(repository, bench.env)
  const [tip, into] = await Promise.all([findTip(git, branch), currentBranch(git)])
  if (!tip) return planClearing({ ...bare, into }, `The branch ${branch} has been deleted.`, work.refusal)

  const open = surveyed.find(({ leftovers }) => leftovers.isOnBranch && leftovers.paths.length > 0)
  const uncommitted = open?.worktree && storeOn(open.worktree, bench)
  const operation = uncommitted && (await operationUnderWay(uncommitted))
  const files = uncommitted && (await lookAt(uncommitted, bench.fileBytes))
  const { way, merge, snapshotPaths, ...compared } = await compare(work, { tip, files }, into, bench)
  const elsewhere = await otherCheckoutOn(work, bench.env)
  const ending: Ending = {
    ...{ branch, keptAs, into, way, snapshotPaths, worktrees },
    staysSince: work.staysSince ?? (elsewhere && `it is checked out in ${elsewhere}`),
    ownCommits: await commitsOnlyIn(git, tip, branch),
  }

  const unsettled = operation && `Its worktree is in the middle of ${operation}. Finish that or abort it first.`
  const choice = (outcome: Outcome, refusal: string | undefined, more?: unknown): FinishChoice => {
    const [effects, losses] = [effectsOf(ending, outcome), lossesOf(ending, outcome)]
    const id = digest([outcome, effects, losses, tip, files?.tree, more])
    return { id, effects, losses, refusal: work.refusal ?? refusal }
  }
  const choices = {
    merge: choice('merge', unsettled || compared.refusal, [merge?.head, merge?.plan]),
    keep: choice('keep', unsettled || undefined),
    discard: choice(
      'discard',
      elsewhere && `${branch} is checked out in ${elsewhere}. Switch to another branch there first.`,
    ),
  }
  const preview = { branch, into, commits: compared.commits, files: compared.files, choices }
  return { preview, ending, tip, uncommitted, merge }
}

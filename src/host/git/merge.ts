// Merges a branch into the user's, all or nothing.
import { join } from 'node:path'
import { reversed, type Step } from '../../core/changes/files'
import { messageOf } from '../../core/text'
import type { Environment } from '../system/environment'
import type { CheckpointStore } from './checkpoints'
import { COMMIT_LIMIT_MINUTES, waitForIndex } from './commit'
import { refOf } from './history'
import { hasContent } from './listings'
import type { MergePlan, MergeSides } from './merge-plan'
import { replaceFiles } from './replacing'
import { gitAsUser, gitOn } from './repository'
import { commitTree } from './run-branch'
import { lineOf, withGitSettings, type Git } from './run-git'

/** `theirs` is a commit. */
export interface Merge extends MergeSides {
  plan: MergePlan
  branch: string
  into: string
}

function treeWith({ vault }: CheckpointStore, git: Git, head: string, steps: Step[]): Promise<string> {
  return vault.withScratch(async (scratch) => {
    const options = { variables: { GIT_INDEX_FILE: join(scratch, 'index') } }
    await git(['read-tree', '--no-sparse-checkout', head], options)
    await vault.setEntries(git, steps, options)
    return lineOf(await git(['write-tree'], options))
  })
}

/** With the user's identity and signing. No branch points at it yet. */
async function mergeCommit(store: CheckpointStore, { head, theirs, plan, branch, into }: Merge, env: Environment) {
  const plumbing = gitOn(store.repository, withGitSettings(env, [['core.splitIndex', 'false']]))
  const blobs = plan.commit.flatMap(({ after }) => (hasContent(after) ? after.oid : []))
  await store.vault.copyObjects([...new Set(blobs)], plumbing)
  const tree = await treeWith(store, plumbing, head, plan.commit)
  // With GPG_TTY, a passphrase would be asked for in a terminal that nobody is looking at.
  const git = gitAsUser(store.repository, { ...env, GPG_TTY: undefined })
  const signal = AbortSignal.timeout(COMMIT_LIMIT_MINUTES * 60_000)
  return commitTree(git, tree, [head, theirs], `Merge branch '${branch}' into ${into}\n`, signal).catch(
    (cause: unknown) => {
      throw new Error(`git refused the merge commit.\n${messageOf(cause)}`, { cause })
    },
  )
}

/** The branch moves first, and only if it is where the plan found it. The files, which are hardest to put back, come last. */
export async function makeMerge(store: CheckpointStore, merge: Merge, env: Environment): Promise<void> {
  const { head, mergeBase, theirs, plan, branch, into, now } = merge
  const { vault } = store
  const git = gitOn(store.repository, env)
  const result = mergeBase === head ? theirs : await mergeCommit(store, merge, env)
  await waitForIndex(store)
  const move = (why: string, to: string, from: string) => git(['update-ref', '-m', why, refOf(into), to, from])
  await move(`taskdeck: merge ${branch}`, result, head)
  const wayBack = [() => move('taskdeck: take back the merge', head, result).then(() => {})]
  try {
    await vault.setEntries(git, plan.index)
    wayBack.push(() => waitForIndex(store).then(() => vault.setEntries(git, plan.index.map(reversed))))
    if (plan.files.length > 0) await replaceFiles(vault, now.tree, plan.files)
  } catch (cause) {
    let isWhole = true
    for (const act of wayBack) await act().catch(() => (isWhole = false))
    const state = isWhole
      ? 'Nothing was merged.'
      : `The merge could not be taken back. Before it, ${into} was at ${head}.`
    throw new Error(`${messageOf(cause)} ${state}`, { cause })
  }
  // This only notes the files' times, which the user's next `git status` would do too.
  await git(['update-index', '-q', '--unmerged', '--ignore-submodules', '--refresh']).catch(() => {})
}

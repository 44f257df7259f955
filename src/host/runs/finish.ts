// Merges, keeps or discards work that lies on a branch of its own, as the user asks.
import { rm } from 'node:fs/promises'
import { doneOf, type FinishChoice } from '../../core/runs/finishing'
import type { Outcome } from '../../core/runs/info'
import { messageOf } from '../../core/text'
import type { Neighbours } from '../changes/neighbours'
import { commitEverything } from '../git/commit'
import { makeMerge } from '../git/merge'
import { gitOn } from '../git/repository'
import { removeWorktree } from '../git/worktrees'
import { exists } from '../system/files'
import { planFinish, storeOn, type FinishPlan, type Workbench } from './finish-plan'
import type { Finishable } from './finishable'

const SHORT_ID = 7

export interface WantedFinish {
  outcome: Outcome
  previewId?: string
  acceptsLosses?: boolean
  /** Of the commit that takes what a worktree has not committed. */
  message: string
}

function refuseUnlessAsShown({ id, refusal, losses }: FinishChoice, { previewId = id, acceptsLosses }: WantedFinish) {
  if (refusal) throw new Error(refusal)
  if (previewId !== id) throw new Error('The work has changed since the preview. Nothing was done.')
  if (losses.length > 0 && !acceptsLosses)
    throw new Error(
      ['Nothing was done, since this would be lost. To go on all the same, add --force.', ...losses].join('\n'),
    )
}

async function mergeAsPlanned(work: Finishable, { preview, merge }: FinishPlan, bench: Workbench): Promise<void> {
  if (preview.choices.merge.refusal) throw new Error(preview.choices.merge.refusal)
  if (merge) await makeMerge(storeOn(work.repository, bench), merge, bench.env)
}

/** Commits and merges as the outcome takes, so that clearing away loses nothing more than was said. */
async function secureWork(work: Finishable, plan: FinishPlan, { outcome, message }: WantedFinish, bench: Workbench) {
  if (outcome === 'discard') return
  if (!plan.uncommitted) return outcome === 'merge' ? mergeAsPlanned(work, plan, bench) : undefined
  await commitEverything(plan.uncommitted, message, bench.env)
  try {
    // A hook may have changed what was committed, or the files after it.
    const next = await planFinish(work, bench)
    if (next.uncommitted) throw new Error('The worktree has changed again, perhaps by a hook.')
    if (outcome === 'merge') await mergeAsPlanned(work, next, bench)
  } catch (cause) {
    throw new Error(`${messageOf(cause)} What the worktree held has been committed to ${work.branch}.`, { cause })
  }
}

async function clearAway(work: Finishable, { ending, tip }: FinishPlan, outcome: Outcome, { env }: Workbench) {
  const { branch, keptAs, staysSince } = ending
  const git = gitOn(work.repository, env)
  const isThere = await exists(work.repository.commonFolder)
  for (const { folder } of work.worktrees)
    await (isThere ? removeWorktree(work.repository, folder, env) : rm(folder, { recursive: true, force: true }))
  if (!tip) return
  if (outcome !== 'keep' && !staysSince) await git(['branch', '--delete', '--force', '--', branch])
  if (outcome === 'keep' && keptAs !== branch) await git(['branch', '--move', '--', branch, keptAs])
}

/** Gives what was done, in a sentence. */
export async function finish(work: Finishable, wanted: WantedFinish, bench: Workbench, neighbours: Neighbours) {
  const { outcome } = wanted
  // No process is ended for something that is refused. One that ends may still write, so look again afterwards.
  const first = await planFinish(work, bench)
  refuseUnlessAsShown(first.preview.choices[outcome], wanted)
  try {
    await work.halt()
    const plan = await planFinish(work, bench)
    refuseUnlessAsShown(plan.preview.choices[outcome], wanted)
    if (outcome === 'merge')
      await neighbours.whileMerging(work.repository.root, () => secureWork(work, plan, wanted, bench))
    else await secureWork(work, plan, wanted, bench)
    await clearAway(work, plan, outcome, bench).catch((cause: unknown) => {
      const merged = outcome === 'merge' ? 'The work has been merged, but not' : 'Not'
      throw new Error(`${merged} all could be cleared away: ${messageOf(cause)}`, { cause })
    })
    await work.finished(outcome)
    await rm(bench.folder, { recursive: true, force: true })
    return doneOf(plan.ending, outcome, plan.tip?.slice(0, SHORT_ID))
  } finally {
    work.release?.()
  }
}

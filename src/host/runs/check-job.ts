// Merges a task's work with the run's branch, in its worktree, and makes its one commit of the files that pass there.
import { commitMessage } from '../../core/runs/messages'
import { taskOn } from '../../core/runs/scheduler'
import { commitTree } from '../git/run-branch'
import { commitWork, editsIn, leaveBranch, mergeInto, standOn, treeOf, unresolvedIn } from '../git/task-merge'
import { exists } from '../system/files'
import type { JobContext, Work } from './job-context'
import { runInWorktree, tipOfRun, worktreeOf } from './task-worktree'

/** Gives the files that are in conflict, and otherwise leaves all the work committed on top of `tip`. */
async function gather(context: JobContext, id: string, told: string[] | undefined, tip: string): Promise<string[]> {
  const worktree = worktreeOf(context, id)
  const unresolved = await unresolvedIn(worktree, told)
  if (unresolved.length > 0) {
    context.note(id, { conflicts: [...new Set([...(told ?? []), ...unresolved])] })
    return unresolved
  }
  const isOnTip = await commitWork(worktree, tip)
  if (told) {
    // Were the old conflicts still on record after a kill, one that came back with no markers would pass for resolved.
    context.note(id, { conflicts: undefined })
    await context.saved()
  }
  const conflicts = isOnTip ? [] : await mergeInto(worktree, tip)
  if (conflicts.length > 0) context.note(id, { conflicts })
  return conflicts
}

/** If files change while the check runs, as under a formatter, it is those that pass. So they are taken in, and checked. */
async function runCheck(context: JobContext, id: string, tip: string, signal: AbortSignal) {
  const failure = await runInWorktree(context, id, 'check', signal)
  const worktree = worktreeOf(context, id)
  if (failure || (await editsIn(worktree)).length === 0) return failure
  await commitWork(worktree, tip)
  return runInWorktree(context, id, 'check', signal)
}

export const check: Work = async (context, id, task, signal) => {
  const { options, range: merged } = context.state
  const worktree = worktreeOf(context, id)
  if (!(await exists(worktree.folder))) throw new Error('Its worktree is gone. Skip it, and retry to begin it afresh.')
  await leaveBranch(worktree, options.branch, merged.to)
  const tip = await tipOfRun(context)
  const paths = await gather(context, id, task.conflicts, tip)
  if (paths.length > 0) return { kind: 'conflict', paths }

  const { range } = task
  const hasPassed = range?.from === tip && (await treeOf(worktree, range.to)) === (await treeOf(worktree))
  const failure = hasPassed || options.check === undefined ? undefined : await runCheck(context, id, tip, signal)
  if (failure) return { kind: 'failed-check', ...failure }

  const message = commitMessage(taskOn(context.list.tasks, id), id, task.summary)
  const commit = await commitTree(worktree.git, 'HEAD^{tree}', [tip], message, signal)
  await standOn(worktree, commit)
  return { kind: 'passed', range: { from: tip, to: commit } }
}

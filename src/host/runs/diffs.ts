// Lets a lead's changes show what its run has done.
import { partsOf, tasksOfRun, workerOn } from '../../core/runs/task-scopes'
import type { Review } from '../changes/review'
import type { Run } from './run'

/** A busy run costs one pass over its tasks in this time. The tasks that a merge lets start have begun by then. */
const DELAY_MS = 500

export function showDiffsOf({ lead, tabs, info, repository }: Run): void {
  const { review } = lead.source
  // Until the lead's transcript has been read, the id of the run's list is not known.
  if (!review || lead.source.claude?.session.isLoading) return
  const { id, outcome, options } = info
  const tasks = tasksOfRun(info)
  const taskScopes = tasks.map(({ scope }) => scope)
  review.changes.followRun({ id, outcome, repository, taskScopes, branch: options.branch, parts: partsOf(info) })
  const workers = tasks.flatMap(({ scope, task }): [string, Review][] => {
    const changes = tabs.find(workerOn(task))?.source.review
    return changes ? [[scope, changes]] : []
  })
  review.showWorkers(new Map(workers))
}

/** Gives a function to call whenever any of the runs may have changed. */
export function followingDiffs(runs: () => Run[]): () => void {
  let timer: NodeJS.Timeout | undefined
  const show = () => {
    timer = undefined
    runs().forEach(showDiffsOf)
  }
  return () => void (timer ??= setTimeout(show, DELAY_MS).unref())
}

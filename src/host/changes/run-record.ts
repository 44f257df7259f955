// Copies what a lead's run has changed into the lead's ledger, where it outlasts workers, worktrees and the branch.
import type { RunPart, RunWork } from '../../core/changes/run-work'
import { atCommit, type CheckpointStore } from '../git/checkpoints'
import type { Repository } from '../git/repository'
import { mapInBatches } from '../system/files'

/** How a run stands. */
export interface RunNews extends Pick<RunWork, 'id' | 'branch' | 'outcome'> {
  repository: Repository
  parts: RunPart[]
  /** The scopes of all its tasks. What an earlier run did for them is out of date. */
  taskScopes: string[]
}

export async function recordRun(runs: RunWork[], news: RunNews, store: CheckpointStore, fileBytes: number) {
  const { id, branch, outcome } = news
  const { at = Date.now(), parts: known = [] } = runs.find((run) => run.id === id) ?? {}
  const byScope = new Map(known.map((part) => [part.scope, part]))
  const read = await mapInBatches(news.parts, async (part) => {
    const { from, to, steps } = byScope.get(part.scope) ?? {}
    if (steps && from === part.from && to === part.to) return { ...part, steps }
    const reading = store.stepsBetween(atCommit(part.from, fileBytes), atCommit(part.to, fileBytes))
    return { ...part, steps: await reading.catch(() => undefined) }
  })
  // A run that has ended no longer names the tasks that it has given back.
  const named = new Set(news.parts.map(({ scope }) => scope))
  const parts = [...read, ...(outcome ? known.filter(({ scope }) => !named.has(scope)) : [])]
  const taken = new Set(news.taskScopes)
  const earlier = runs
    .filter((run) => run.id !== id)
    .map((run) => ({ ...run, parts: run.parts.filter(({ scope }) => !taken.has(scope)) }))
  return [...earlier, { id, branch, outcome, at, parts }]
}

import type { AgentInfo } from '../../core/agent/info'
import { runTaskIn } from '../../core/runs/task-scopes'
import { hasOpenRun, hasWorktree } from '../finish/open'

/**
 * Whether a scope can be committed, and undone. A run makes the commits of its tasks itself, and a worktree that has
 * been finished has no files left to change.
 */
export function actsOffered(agent: AgentInfo, scope: string): { canCommit: boolean; canUndo: boolean } {
  const { review, run, worker, session } = agent
  const isOfRun = review?.scopes[scope]?.isOfRun ?? (hasOpenRun(agent) && runTaskIn(run, scope) !== undefined)
  const canUndo = !isOfRun && (session?.worktree === undefined || hasWorktree(agent))
  return { canUndo, canCommit: canUndo && !worker }
}

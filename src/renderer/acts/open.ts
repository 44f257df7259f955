// The ways into a commit, an undo and the user's editor.
import { runTaskIn } from '../../core/runs/task-scopes'
import { showError } from '../state/host'
import { useHostState } from '../state/host-state'
import { useUi } from '../state/ui'

/** With no scope, there is one commit for each completed task. */
export const openCommit = (agentId: string, scope?: string) =>
  useUi.setState({ act: { kind: 'commit', agentId, scope } })

/** With a path, only that file of the scope is undone. */
export const openUndo = (agentId: string, scope: string, path?: string) =>
  useUi.setState({ act: { kind: 'undo', agentId, scope, path } })

export const closeAct = () => useUi.setState({ act: undefined })

/** `path` starts from the root of the agent's review or, for a task of its run, from that task's worktree. */
export function openInEditor(agentId: string, scope: string, path: string, line?: number): void {
  const { review, run, machine } = useHostState.getState().agents[agentId]?.info ?? {}
  if (!review) return
  const root = runTaskIn(run, scope)?.folder ?? review.root
  void window.taskdeck.openInEditor({ machine, root, path, line }).then((why) => why && showError(why))
}

// Moving between a run's lead and its workers.
import { taskScope } from '../../core/changes/scopes'
import type { RunInfo, WorkerInfo } from '../../core/runs/info'
import { showChanges } from '../changes/show'
import { refocusAfter } from '../common/focus'
import { tell } from '../state/host'
import { useHostState } from '../state/host-state'
import { changeView, NEW_OVERLAY, useUi, viewOf } from '../state/ui'
import { focusOverlay } from '../tasks/focus'
import { taskKey } from '../tasks/placed'

const runOf = (leadId: string): RunInfo | undefined => useHostState.getState().agents[leadId]?.info.run

export async function goToWorker(leadId: string, workerId: string): Promise<void> {
  if (!(await tell({ type: 'select', agentId: workerId }))) return
  refocusAfter(() => {
    changeView(workerId, { overlay: undefined })
    useUi.setState({ arrival: { fromId: leadId, toId: workerId } })
  })
}

async function goToTasks(leadId: string): Promise<void> {
  // Pinned tasks would not take the focus by themselves.
  if (await tell({ type: 'select', agentId: leadId })) requestAnimationFrame(focusOverlay)
}

/** Opens the lead's tasks, on this one if it is given. */
export function goToRun(leadId: string, taskId?: string): void {
  const run = runOf(leadId)
  const overlay = viewOf(leadId).overlay
  const showsTasks = overlay !== undefined && overlay.mode !== 'changes' && overlay.mode !== 'messages'
  const view = showsTasks ? overlay : NEW_OVERLAY
  const onTask = run && taskId !== undefined && { selectedKey: taskKey({ id: run.listId }, { id: taskId }) }
  changeView(leadId, { overlay: { ...view, ...(onTask && { ...onTask, filter: '', owner: undefined }) } })
  void goToTasks(leadId)
}

export function goToDiff({ leadId, taskId }: WorkerInfo): void {
  const run = runOf(leadId)
  if (!run) return
  showChanges(leadId, taskScope(run.listId, taskId))
  void goToTasks(leadId)
}

// What a person can do to a run and to its tasks, from the overlay, a worker's tab or the switcher.
import type { PageRequest } from '../../core/protocol/requests'
import type { RunAct, RunTaskInfo, TaskAct } from '../../core/runs/info'
import { askFirst } from '../commands/actions'
import { ask, showError } from '../state/host'
import { useHostState } from '../state/host-state'
import { goToWorker } from './go-to'

type Report = (refusal: unknown) => void

const underWay = new Set<string>()

/** A second press before the host has answered would only be refused, so it is dropped. */
async function once(request: PageRequest, report: Report): Promise<boolean> {
  const key = JSON.stringify(request)
  if (underWay.has(key)) return false
  underWay.add(key)
  try {
    await ask(request)
    return true
  } catch (refusal) {
    report(refusal)
    return false
  } finally {
    underWay.delete(key)
  }
}

export const RUN_ACT_EFFECTS: Record<RunAct, string> = {
  pause: 'No more tasks start. Work that is under way goes on, and is merged.',
  resume: 'The run goes on from where it is.',
  stop: 'This ends every worker, set-up and check at once. What is merged stays on the branch, and what is not stays in its worktree. You can resume the run.',
}

export function steerRun(agentId: string, act: RunAct, report: Report = showError): void {
  const confirm = () => void once({ type: 'steer-run', agentId, act }, report)
  if (act === 'stop') askFirst({ title: 'Stop the run?', body: RUN_ACT_EFFECTS.stop, action: 'Stop', confirm })
  else confirm()
}

function whatSkipDoes({ sessionId }: RunTaskInfo): string {
  const begun = sessionId
    ? 'Its worker is stopped, and none of its work is merged. That stays in its worktree until you finish the run.'
    : 'It is not run.'
  return `${begun} The tasks that wait for it start without it.`
}

export function steerTask(leadId: string, taskId: string, act: TaskAct, report: Report = showError): void {
  const current = () => useHostState.getState().agents[leadId]?.info.run?.tasks[taskId]
  const confirm = async () => {
    const isDone = await once({ type: 'steer-task', agentId: leadId, taskId, act }, report)
    const workerId = current()?.workerId
    if (isDone && act === 'take-over' && workerId) await goToWorker(leadId, workerId)
  }
  const task = current()
  if (act !== 'skip' || !task) return void confirm()
  askFirst({ title: `Skip task ${taskId}?`, body: whatSkipDoes(task), action: 'Skip', confirm: () => void confirm() })
}

export function taskActName(act: TaskAct, { isHeld }: RunTaskInfo): string {
  if (act === 'merge') return isHeld ? 'merge' : 'merge as it is'
  return act === 'take-over' ? 'take over' : act
}

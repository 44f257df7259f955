// How the tabs of a run stand. A task's need belongs to its worker's tab if it has one, and otherwise to the lead's.
import type { RunInfo, RunTaskInfo } from '../runs/info'
import type { AgentInfo, AgentStatus } from './info'
import { statusWithRun } from './status'

/** Finds an open tab by its id. */
export type Lookup = (agentId: string) => AgentInfo | undefined

export function taskOfWorker({ id, worker }: AgentInfo, lookUp: Lookup): RunTaskInfo | undefined {
  const task = worker && lookUp(worker.leadId)?.run?.tasks[worker.taskId]
  return task?.workerId === id ? task : undefined
}

/** The first task that needs the user and has no worker's tab to say so. */
export const unattendedTaskOf = ({ counts, tasks }: RunInfo): string | undefined =>
  counts['needs-you'] > 0
    ? Object.keys(tasks).find((id) => tasks[id]?.state === 'needs-you' && tasks[id].workerId === undefined)
    : undefined

/** What a run needs the user for, leaving out what its workers' tabs show. */
export function ownNeedOf(run: RunInfo | undefined): string | undefined {
  if (!run?.needs) return undefined
  if (run.why || run.counts['needs-you'] === 0) return run.needs
  const taskId = unattendedTaskOf(run)
  return taskId === undefined ? undefined : `Task ${taskId}: ${run.tasks[taskId]?.why ?? 'it needs you.'}`
}

/** The state that an agent's tab shows. */
export function tabStatusOf(agent: AgentInfo, lookUp: Lookup): AgentStatus {
  if (ownNeedOf(agent.run)) return 'needs-you'
  const { state } = taskOfWorker(agent, lookUp) ?? {}
  // A run that the user has stopped asks for nothing.
  const isAsking = state === 'needs-you' && lookUp(agent.worker?.leadId ?? '')?.run?.needs !== undefined
  if (isAsking && agent.status !== 'working') return 'needs-you'
  const isInHand = state === 'working' || state === 'checking'
  return isInHand && agent.status !== 'needs-you' ? 'working' : statusWithRun(agent)
}

/** Whether this is the tab to go to for some need. A lead whose run waits only for its workers is not. */
export function needsUser(agent: AgentInfo, lookUp: Lookup): boolean {
  if (!agent.run) return tabStatusOf(agent, lookUp) === 'needs-you'
  return agent.status === 'needs-you' || ownNeedOf(agent.run) !== undefined
}

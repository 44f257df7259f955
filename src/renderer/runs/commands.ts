// What the commands for runs do, and when they suit the agent in view.
import type { AgentInfo } from '../../core/agent/info'
import { taskOfWorker } from '../../core/agent/run-status'
import type { RunAct, TaskAct } from '../../core/runs/info'
import { mainList } from '../../core/tasks/progress'
import { lookupIn, useHostState } from '../state/host-state'
import { goToRun } from './go-to'
import { offersRun, openSheet } from './open'
import { steerRun, steerTask } from './steer'

type ActAndSuits = [act: (agent: AgentInfo) => void, suits: (agent: AgentInfo) => boolean]

const mainListOf = ({ id }: AgentInfo) => mainList(useHostState.getState().agents[id]?.lists ?? [])

export const canRunMainList = (agent: AgentInfo) => offersRun(agent, mainListOf(agent))

export function runMainList(agent: AgentInfo): void {
  const list = mainListOf(agent)
  if (list) openSheet(agent.id, list.id)
}

export const goToRunOf = ({ worker }: AgentInfo) => worker && goToRun(worker.leadId, worker.taskId)

/** From the lead's tab, or from that of any of its workers. */
export function onRun(act: RunAct): ActAndSuits {
  const leadIdOf = ({ id, worker }: AgentInfo) => worker?.leadId ?? id
  return [
    (agent) => steerRun(leadIdOf(agent), act),
    (agent) => useHostState.getState().agents[leadIdOf(agent)]?.info.run?.acts.includes(act) ?? false,
  ]
}

export function onTask(act: TaskAct): ActAndSuits {
  return [
    ({ worker }) => worker && steerTask(worker.leadId, worker.taskId, act),
    (agent) => taskOfWorker(agent, lookupIn(useHostState.getState()))?.acts.includes(act) ?? false,
  ]
}

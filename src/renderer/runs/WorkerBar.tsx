import './runs.css'
import { ArrowLeft } from 'lucide-react'
import { labelOf, type AgentInfo } from '../../core/agent/info'
import { taskOfWorker } from '../../core/agent/run-status'
import { isolated } from '../../core/invisibles'
import type { WorkerInfo } from '../../core/runs/info'
import { capitalised } from '../../core/text'
import { focusPrompt } from '../common/focus'
import { StateIcon } from '../common/StateIcon'
import { lookupIn, useAgent, useHostState } from '../state/host-state'
import { useUi } from '../state/ui'
import { goToDiff, goToRun } from './go-to'
import { steerTask, taskActName } from './steer'
import { runTaskText } from './task-state'

/** Over a worker's log: which task of whose run it is on, and what can be done about that from here. */
export function WorkerBar({ info, worker }: { info: AgentInfo; worker: WorkerInfo }) {
  const { leadId, taskId } = worker
  const lead = useAgent(leadId, (agent) => labelOf(agent.info))
  const task = useHostState((state) => taskOfWorker(info, lookupIn(state)))
  const hasJumped = useUi(({ arrival }) => arrival?.fromId === leadId && arrival.toId === info.id)
  if (lead === undefined) return null
  const why = info.status === 'needs-you' ? undefined : task?.why
  return (
    <section className="worker-bar" aria-label="Its task">
      <button className="link truncate" title="Go to the run" onClick={() => goToRun(leadId, taskId)}>
        <ArrowLeft size={12} aria-hidden /> Task {taskId} in the run of {isolated(lead)}{' '}
        {hasJumped && <kbd aria-hidden>Esc</kbd>}
      </button>
      {task && (
        <span className="worker-state" data-state={task.state}>
          <StateIcon state={task.state} /> <span className="truncate">{runTaskText(task)}</span>
        </span>
      )}
      <div className="run-buttons">
        {task?.isHeld && (
          <button className="button run-button primary" onClick={() => goToDiff(worker)}>
            Review its diff
          </button>
        )}
        {(['merge', 'retry'] as const).map(
          (act) =>
            task?.acts.includes(act) && (
              <button
                key={act}
                className="button run-button"
                onClick={() => {
                  focusPrompt()
                  steerTask(leadId, taskId, act)
                }}
              >
                {capitalised(taskActName(act, task))}
              </button>
            ),
        )}
      </div>
      {why && <p className="run-why selectable">{why}</p>}
    </section>
  )
}

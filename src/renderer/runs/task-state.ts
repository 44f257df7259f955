// How a task is drawn. Its state in a run, where it has one, says more than its list does.
import { RUN_TASK_WORDS, type RunInfo, type RunTaskInfo, type RunTaskState } from '../../core/runs/info'
import { leavesUnder } from '../../core/tasks/hierarchy'
import type { TaskList } from '../../core/tasks/model'
import { stateText, type Standing, type TaskState } from '../../core/tasks/standing'

export type ShownState = TaskState | RunTaskState

/** A parent takes the first of these that any of its children has. */
const BY_URGENCY: RunTaskState[] = ['needs-you', 'working', 'checking', 'waiting']

/** The run that still concerns the user. */
export const openRunOf = ({ run }: { run?: RunInfo }) => (run?.state === 'ended' ? undefined : run)

function ownState(run: RunInfo, taskId: string): RunTaskInfo | undefined {
  const task = Object.hasOwn(run.tasks, taskId) ? run.tasks[taskId] : undefined
  // Nothing waits for a run that has ended, and nothing of a discarded one is merged.
  return run.state !== 'ended' || (task?.state === 'merged' && run.outcome !== 'discard') ? task : undefined
}

export function inRunOf(run: RunInfo | undefined, list: TaskList, standing: Standing): RunTaskInfo | undefined {
  if (run?.listId !== list.id) return undefined
  if (!standing.rollUp) return ownState(run, standing.task.id)
  const states = new Set(leavesUnder(standing).map(({ id }) => ownState(run, id)?.state))
  const state = BY_URGENCY.find((some) => states.has(some))
  return state && { state, acts: [] }
}

export function runTaskText({ state, detail }: RunTaskInfo): string {
  // Some details go on from the word: "waiting for 2, 3", "needs you to review".
  const joint = /^(for|to) /.test(detail ?? '') ? ' ' : ' · '
  return detail ? `${RUN_TASK_WORDS[state]}${joint}${detail}` : RUN_TASK_WORDS[state]
}

interface Shown {
  standing: Standing
  inRun?: RunTaskInfo
}

export const shownState = ({ standing, inRun }: Shown): ShownState => inRun?.state ?? standing.state
export const shownText = ({ standing, inRun }: Shown) => (inRun ? runTaskText(inRun) : stateText(standing))

/** The open worker whose private list this is. */
export function workerBehind(run: RunInfo | undefined, { parent, subagent }: TaskList): string | undefined {
  const workerId = run?.tasks[parent?.taskId ?? '']?.workerId
  return workerId === subagent?.callId ? workerId : undefined
}

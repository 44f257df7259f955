// The tasks of a run, as scopes of its lead's changes.
import type { RunPart } from '../changes/run-work'
import { EVERYTHING, taskScope } from '../changes/scopes'
import type { RunInfo, RunTaskInfo } from './info'

export const tasksOfRun = ({ listId, tasks }: RunInfo) =>
  Object.entries(tasks).flatMap(([id, task]) => (task.isEarlier ? [] : { scope: taskScope(listId, id), task }))

export const runTaskIn = (run: RunInfo | undefined, scope: string) =>
  run && tasksOfRun(run).find((some) => some.scope === scope)?.task

/** The worker that can still change the task. */
export const workerOn = (task: RunTaskInfo | undefined) =>
  task?.state === 'merged' || task?.state === 'skipped' ? undefined : task?.workerId

/** A task that has gone back to its worker has outgrown the commit with which it last passed. */
export function partsOf(run: RunInfo): RunPart[] {
  const ofTasks = tasksOfRun(run).flatMap(({ scope, task }) => {
    const isCurrent = task.isHeld ?? !workerOn(task)
    return task.range && isCurrent ? { scope, ...task.range, isMerged: task.state === 'merged' } : []
  })
  const { from, to } = run.range
  return from === to ? ofTasks : [...ofTasks, { scope: EVERYTHING, from, to, isMerged: true }]
}

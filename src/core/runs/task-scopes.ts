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
const isPassed = (task: RunTaskInfo) => task.range !== undefined && (task.isHeld ?? !workerOn(task))

export function partsOf(run: RunInfo): RunPart[] {
  const ofTasks = tasksOfRun(run).flatMap(({ scope, task }) =>
    task.range && isPassed(task) ? { scope, ...task.range, isMerged: task.state === 'merged' } : [],
  )
  const { from, to } = run.range
  return from === to ? ofTasks : [...ofTasks, { scope: EVERYTHING, from, to, isMerged: true }]
}

/** What the diff of a task that has not passed leaves out. */
export function caveatOn(task: RunTaskInfo | undefined): string | undefined {
  if (!task?.folder || isPassed(task) || task.state === 'skipped') return undefined
  return task.workerId
    ? 'This is what its worker has changed so far. Your own edits in its worktree show once it has passed.'
    : `Its worker has been closed, so its changes show only once it has passed. They are in ${task.folder}.`
}

import type { Task } from './model'

/** Starts or stops a task's clock, so that it runs only while the task is really being worked on. */
export function withClock(task: Task, agentIsWorking: boolean, at: number | undefined): Task {
  const shouldRun = agentIsWorking && task.status === 'in_progress' && !task.untimed
  const { runningSince, ...stopped } = task
  if (runningSince === undefined) return shouldRun && at !== undefined ? { ...task, runningSince: at } : task
  if (shouldRun) return task
  return at === undefined ? stopped : { ...stopped, workedMs: timeSpent(task, at) }
}

/** Undefined when no work on the task was timed. */
export function timeSpent({ workedMs, runningSince }: Task, now: number): number | undefined {
  if (runningSince === undefined) return workedMs
  return (workedMs ?? 0) + Math.max(0, now - runningSince)
}

import type { Span, Task } from './model'

/** Past this many, a task's oldest stretches are no longer drawn. Its time still counts them. */
const MAX_SPANS = 100

function withSpan(spans: Span[] = [], span: Span): Span[] {
  const last = spans.at(-1)
  if (last && last.to >= span.from && last.owner === span.owner) return spans.with(-1, { ...last, to: span.to })
  return [...spans, span].slice(-MAX_SPANS)
}

function stopClock(task: Task, at: number | undefined, owner: string | undefined): Task {
  const { runningSince: from, ...stopped } = task
  if (from === undefined || at === undefined) return stopped
  const span = { from, to: Math.max(from, at), ...(owner && { owner }) }
  return { ...stopped, workedMs: timeSpent(task, at), spans: withSpan(task.spans, span) }
}

/** Starts or stops a task's clock, so that it runs only while the task is really being worked on. */
export function withClock(task: Task, isAttended: boolean, at: number | undefined, before = task): Task {
  const shouldRun = isAttended && task.status === 'in_progress' && !task.untimed
  const isHandedOver = before.owner !== undefined && before.owner !== task.owner
  const stops = task.runningSince !== undefined && (!shouldRun || isHandedOver)
  const next = stops ? stopClock(task, at, before.owner) : task
  if (!shouldRun || next.runningSince !== undefined) return next
  return at === undefined ? { ...next, untimed: true } : { ...next, runningSince: at }
}

/** Undefined when no work on the task was timed. */
export function timeSpent({ workedMs, runningSince }: Task, now: number): number | undefined {
  if (runningSince === undefined) return workedMs
  return (workedMs ?? 0) + Math.max(0, now - runningSince)
}

/** Every stretch of work on the task, the one under way included. */
export function spansOf({ spans = [], runningSince: from, owner }: Task, now: number): Span[] {
  return from === undefined ? spans : withSpan(spans, { from, to: Math.max(from, now), owner })
}

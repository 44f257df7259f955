// The work that a task's stage calls for, and where its result leads. A job may be cut short and done again.
import { plural } from '../text'
import type { CommitRange } from './info'
import { isUnderWay, withTask, type Fault, type RunState, type RunTask, type Stage } from './model'

export type Job = 'prepare' | 'tell' | 'check' | 'land' | 'clear'

export type JobResult =
  | { kind: 'prepared' | 'told' | 'landed' | 'cleared' }
  | { kind: 'passed'; range: CommitRange }
  /** The run's branch has moved since the check. */
  | { kind: 'outrun' }
  | { kind: 'error'; why: string; output?: string }
  | Fault

/** How often a task's work goes back to its worker before the user is needed. */
export const MAX_SEND_BACKS = 3

export function jobFor(run: RunState, { stage }: RunTask): Job | undefined {
  switch (stage.kind) {
    case 'preparing':
      return isUnderWay(run) ? 'prepare' : undefined
    case 'working':
      return run.life.state === 'running' && !stage.isSent ? 'tell' : undefined
    case 'checking':
      return 'check'
    case 'landing':
      return 'land'
    case 'merged':
    case 'skipped':
      return stage.isCleared ? undefined : 'clear'
    default:
      return undefined
  }
}

function sentBack({ sendBacks = 0 }: RunTask, fault: Fault): Partial<RunTask> {
  const retry = { kind: 'working' as const, message: fault }
  if (sendBacks < MAX_SEND_BACKS) return { stage: retry, sendBacks: sendBacks + 1 }
  if (fault.kind === 'failed-check')
    return {
      stage: { kind: 'needs-you', why: `Its check still fails: it ${fault.exit}.`, output: fault.output, retry },
    }
  const why = `It is still in conflict with the run's branch, in ${plural(fault.paths.length, 'file')}.`
  return { stage: { kind: 'needs-you', why, output: fault.paths.join('\n'), retry } }
}

function failed(stage: Stage, why: string, output: string | undefined): Stage {
  const needsYou = { kind: 'needs-you' as const, why, output }
  if (stage.kind === 'preparing') return { ...needsYou, retry: { kind: 'waiting' } }
  if (stage.kind === 'working') return { ...needsYou, retry: stage }
  const isApproved = stage.kind !== 'checking' || stage.isApproved
  return { ...needsYou, retry: { kind: 'queued', isApproved } }
}

function changeAfter(result: JobResult, task: RunTask, { options }: RunState): Partial<RunTask> {
  const { stage } = task
  switch (result.kind) {
    case 'prepared':
      return { stage: { kind: 'working', message: { kind: 'brief' } } }
    case 'told':
      return stage.kind === 'working' ? { stage: { ...stage, isSent: true } } : {}
    case 'passed': {
      const isHeld = options.holdsForReview && stage.kind === 'checking' && !stage.isApproved
      return { range: result.range, stage: isHeld ? { kind: 'review' } : { kind: 'landing', range: result.range } }
    }
    case 'outrun':
      return { stage: { kind: 'queued', isApproved: true } }
    case 'landed':
      return { stage: { kind: 'merged' } }
    case 'cleared':
      return stage.kind === 'merged' || stage.kind === 'skipped' ? { stage: { ...stage, isCleared: true } } : {}
    case 'error':
      return { stage: failed(stage, result.why, result.output) }
    default:
      return sentBack(task, result)
  }
}

/** Takes in the result of the job that the task's present stage called for. */
export function afterJob(run: RunState, id: string, result: JobResult): RunState {
  const task = run.tasks[id]
  if (!task) return run
  const next = withTask(run, id, changeAfter(result, task, run))
  const hasLanded = result.kind === 'landed' && task.stage.kind === 'landing'
  return hasLanded && task.range ? { ...next, range: { ...run.range, to: task.range.to } } : next
}

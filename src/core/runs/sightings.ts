// How a task follows what its worker does. The user can talk to a worker at any time, so no turn is taken for ours.
import type { RunTask, Sighting, Stage } from './model'

type Working = Extract<Stage, { kind: 'working' }>

const TALKED_TO: Working = { kind: 'working', message: { kind: 'carry-on' }, isSent: true }
const NO_REPORT = 'Its worker stopped without calling task_done, even after a reminder.'

function whileWorking(task: RunTask, stage: Working, sighting: Sighting | undefined): Partial<RunTask> | undefined {
  // Until our message has gone, the worker shows only what came before it.
  if (!stage.isSent) return undefined
  const again = { ...stage, isSent: undefined }
  const needsYou = (why: string) => ({ stage: { kind: 'needs-you' as const, why, retry: again } })
  switch (sighting?.kind) {
    case undefined:
      return needsYou('Its worker was closed. Its worktree is kept.')
    case 'halted':
      return needsYou(sighting.why)
    case 'limited':
      return { stage: again }
    case 'done':
    case 'resting':
      if (task.isReminded) return needsYou(NO_REPORT)
      return { stage: { kind: 'working', message: { kind: 'reminder' } }, isReminded: true }
    default:
      return undefined
  }
}

function stageChange(task: RunTask, sighting: Sighting | undefined): Partial<RunTask> | undefined {
  const { stage } = task
  const isAtWork = sighting?.kind === 'busy' || sighting?.kind === 'asking'
  const mayReport = stage.kind === 'working' || stage.kind === 'needs-you'
  if (mayReport && sighting?.kind === 'done' && sighting.callId !== task.doneCallId)
    return { stage: { kind: 'queued' }, summary: sighting.summary, doneCallId: sighting.callId, isReminded: undefined }
  if (stage.kind === 'working') return whileWorking(task, stage, sighting)
  if (!isAtWork) return undefined
  if (stage.kind === 'needs-you') return { stage: TALKED_TO, sendBacks: undefined }
  // Its files may change under the check. If it was only woken by a background command, its report counts again.
  const isHandedIn = stage.kind === 'queued' || stage.kind === 'checking' || stage.kind === 'review'
  return isHandedIn ? { stage: TALKED_TO, doneCallId: undefined } : undefined
}

/** Gives the same task if nothing is to change. */
export function afterSighting(task: RunTask, sighting: Sighting | undefined): RunTask {
  // Most tasks of a long list have no worker.
  if (!sighting && task.stage.kind !== 'working') return task
  const { sessionId = task.sessionId, costUsd = 0 } = sighting ?? {}
  const change = {
    ...(sessionId !== task.sessionId && { sessionId }),
    ...(costUsd > (task.costUsd ?? 0) && { costUsd }),
    ...stageChange(task, sighting),
  }
  return Object.keys(change).length > 0 ? { ...task, ...change } : task
}

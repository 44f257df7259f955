// What the user can do to a run and its tasks. To do a thing a second time, as a double click does, changes nothing.
import type { RunAct, TaskAct } from './info'
import { MAX_SEND_BACKS } from './jobs'
import { withTask, type RunState, type RunTask } from './model'
import { interrupted, isOverLimit } from './scheduler'

const RUN_ACTS_IN: Record<RunState['life']['state'], RunAct[]> = {
  running: ['pause', 'stop'],
  paused: ['resume', 'stop'],
  stopped: ['resume'],
  finished: [],
  ended: [],
}
const LEADS_TO = { pause: 'paused', resume: 'running', stop: 'stopped' } as const

export const actsOnRun = ({ life }: RunState) => RUN_ACTS_IN[life.state]

export function actsOnTask({ life }: RunState, { stage, sessionId }: RunTask): TaskAct[] {
  if (life.state === 'ended') return []
  switch (stage.kind) {
    case 'waiting':
    case 'preparing':
      return ['skip']
    case 'working':
    case 'queued':
    case 'checking':
      return ['take-over', 'skip']
    case 'review':
      return ['merge', 'take-over', 'skip']
    case 'needs-you':
      return sessionId && stage.retry.kind !== 'waiting' ? ['retry', 'take-over', 'merge', 'skip'] : ['retry', 'skip']
    case 'taken-over':
      return ['merge', 'retry', 'skip']
    case 'skipped':
      return stage.isCleared ? ['retry'] : []
    default:
      return []
  }
}

/** Throws a refusal for the user. */
export function steerRun(run: RunState, act: RunAct): RunState {
  const { state } = run.life
  if (state === LEADS_TO[act]) return run
  if (!actsOnRun(run).includes(act)) throw new Error(`The run has ${state}, so it cannot be told to ${act}.`)
  if (act === 'resume' && isOverLimit(run))
    throw new Error(`The run has reached its spending limit of $${run.options.limitUsd}. Raise the limit first.`)
  return { ...(act === 'stop' ? interrupted(run) : run), life: { state: LEADS_TO[act] } }
}

function changeFor(act: TaskAct, { stage }: RunTask, seen: RunTask['seen']): Partial<RunTask> {
  switch (act) {
    case 'skip':
      return { stage: { kind: 'skipped' } }
    case 'take-over':
      return { stage: { kind: 'taken-over' } }
    case 'merge':
      // What the user hands in comes back to the user.
      return {
        stage: { kind: 'queued', isApproved: true },
        ...(stage.kind !== 'review' && { sendBacks: MAX_SEND_BACKS }),
      }
    case 'retry': {
      const afresh = { seen, sendBacks: undefined, isReminded: undefined }
      if (stage.kind === 'taken-over') return { ...afresh, stage: { kind: 'working', message: { kind: 'carry-on' } } }
      return { ...afresh, stage: stage.kind === 'needs-you' ? stage.retry : { kind: 'waiting' } }
    }
  }
}

const IS_DONE_AT: Record<TaskAct, RunTask['stage']['kind'][]> = {
  skip: ['skipped'],
  'take-over': ['taken-over'],
  merge: ['queued', 'checking', 'landing', 'merged'],
  retry: ['waiting', 'preparing', 'working', 'queued', 'checking'],
}

/** `seen` is how the task stands on the list now. Throws a refusal for the user. */
export function steerTask(run: RunState, id: string, act: TaskAct, seen: RunTask['seen']): RunState {
  const task = Object.hasOwn(run.tasks, id) ? run.tasks[id] : undefined
  if (!task) throw new Error(`Task ${id} is not in the run.`)
  if (IS_DONE_AT[act].includes(task.stage.kind)) return run
  const acts = actsOnTask(run, task)
  if (!acts.includes(act)) {
    const instead = acts.length > 0 ? ` It takes: ${acts.join(', ')}.` : ''
    throw new Error(`Task ${id} cannot take "${act}" just now.${instead}`)
  }
  const next = withTask(run, id, changeFor(act, task, seen))
  return run.life.state === 'finished' ? { ...next, life: { state: 'running' } } : next
}

// A run as the scheduler knows it. All of it is stored, so any change to this shape needs a new format version.
import { z } from 'zod'
import { OUTCOMES } from './info'
import { runOptionsSchema } from './options'

const text = z.string().optional()
const flag = z.boolean().optional()
const commit = z.string().regex(/^[\da-f]+$/)
const range = z.object({ from: commit, to: commit })
/** A task's id becomes part of its worktree's path. */
const taskId = z.string().regex(/^\d+$/)

const fault = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('conflict'), paths: z.array(z.string()) }),
  z.object({ kind: z.literal('failed-check'), exit: z.string(), output: z.string() }),
])
/** Why a task's work goes back to its worker. */
export type Fault = z.infer<typeof fault>

const message = z.union([z.object({ kind: z.enum(['brief', 'reminder', 'carry-on']) }), fault])
export type WorkerMessage = z.infer<typeof message>

const waiting = z.object({ kind: z.literal('waiting') })
const working = z.object({ kind: z.literal('working'), message, isSent: flag })
/** `isApproved`: the user has asked for it to be merged, so it is not held for review. */
const queued = z.object({ kind: z.literal('queued'), isApproved: flag })

const stage = z.discriminatedUnion('kind', [
  waiting,
  /** It is claimed, and its worktree is made and set up. */
  z.object({ kind: z.literal('preparing') }),
  working,
  queued,
  /** Its work is merged with the run's branch, in its worktree, and checked there. */
  z.object({ kind: z.literal('checking'), isApproved: flag }),
  z.object({ kind: z.literal('review') }),
  /** The run's branch moves to its commit, and it is completed. */
  z.object({ kind: z.literal('landing'), range }),
  z.object({ kind: z.literal('merged'), isCleared: flag }),
  z.object({ kind: z.literal('skipped'), isCleared: flag }),
  z.object({ kind: z.literal('needs-you'), why: z.string(), output: text, retry: z.union([waiting, working, queued]) }),
  z.object({ kind: z.literal('taken-over') }),
])
export type Stage = z.infer<typeof stage>

const task = z.object({
  stage,
  /** As it stood when it joined the run. It is claimed only if nobody has taken it since. */
  seen: z.object({ owner: text, status: z.string() }).optional(),
  /** The owner that it is claimed for, which is its worker's name. */
  owner: text,
  sessionId: text,
  hasWorktree: flag,
  /** What the set-up changed in its worktree, and the untracked files that a check made, each with its stamp then. */
  leftByTools: z.array(z.tuple([z.string(), z.string()])).optional(),
  /** The files that are in conflict in its worktree. */
  conflicts: z.array(z.string()).optional(),
  summary: text,
  /** The call of `task_done` that has been acted on. */
  doneCallId: text,
  isReminded: flag,
  sendBacks: z.number().optional(),
  costUsd: z.number().optional(),
  /** Its one commit, as it last passed. */
  range: range.optional(),
})
export type RunTask = z.infer<typeof task>

export const runSchema = z.object({
  id: z.string().regex(/^[\w-]+$/),
  options: runOptionsSchema,
  life: z.discriminatedUnion('state', [
    z.object({ state: z.enum(['running', 'stopped', 'finished']) }),
    z.object({ state: z.literal('paused'), why: text, resumesAt: z.number().optional(), isForCost: flag }),
    z.object({ state: z.literal('ended'), outcome: z.enum(OUTCOMES) }),
  ]),
  /** From where its branch began to its last merge. */
  range,
  tasks: z.record(taskId, task),
  /** The open tasks that were not chosen. Any other that appears on the list joins the run. */
  leftOut: z.array(z.string()),
  /** The tasks that earlier runs of the same list merged. */
  earlier: z.record(taskId, task),
})
export type RunState = z.infer<typeof runSchema>

/** What a worker's tab shows. */
export type Sighting = { sessionId?: string; costUsd?: number } & (
  | { kind: 'loading' | 'busy' | 'resting' }
  | { kind: 'asking'; why: string }
  /** It has called `task_done` since its last message, and its turn is over. */
  | { kind: 'done'; callId: string; summary: string }
  /** It was interrupted or stopped, or has failed. */
  | { kind: 'halted'; why: string }
  | { kind: 'limited'; resetsAt?: number }
)

/** By task. One whose worker has no tab is absent. */
export type Sightings = ReadonlyMap<string, Sighting>

export const isOver = ({ stage }: RunTask) => stage.kind === 'merged' || stage.kind === 'skipped'

export const isUnderWay = ({ life }: RunState) => life.state === 'running' || life.state === 'paused'

export const costOf = ({ tasks }: RunState) => Object.values(tasks).reduce((sum, { costUsd = 0 }) => sum + costUsd, 0)

export function withTask(run: RunState, id: string, change: Partial<RunTask>): RunState {
  const task = run.tasks[id]
  return task ? { ...run, tasks: { ...run.tasks, [id]: { ...task, ...change } } } : run
}

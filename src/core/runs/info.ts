// What a client is told of a run.
import type { RunOptions } from './options'

export const RUN_ACTS = ['pause', 'resume', 'stop'] as const
/** `merge` approves a task that is held for review, or hands in the worktree of one that needs the user, as it is. */
export const TASK_ACTS = ['retry', 'skip', 'take-over', 'merge'] as const
export const OUTCOMES = ['merge', 'keep', 'discard'] as const
export type RunAct = (typeof RUN_ACTS)[number]
export type TaskAct = (typeof TASK_ACTS)[number]
export type Outcome = (typeof OUTCOMES)[number]

export type RunTaskState = 'waiting' | 'working' | 'checking' | 'merged' | 'needs-you' | 'skipped'

export const RUN_TASK_WORDS: Record<RunTaskState, string> = {
  waiting: 'waiting',
  working: 'working',
  checking: 'checking',
  merged: 'merged',
  'needs-you': 'needs you',
  skipped: 'skipped',
}

/** The changes between two commits of the user's repository. */
export interface CommitRange {
  from: string
  to: string
}

export interface RunTaskInfo {
  state: RunTaskState
  /** A few words on what it does or waits for, such as "setting up" or "for 2, 3". */
  detail?: string
  /** Why it needs the user, as a sentence. */
  why?: string
  /** The end of what its set-up or check printed, if that failed. */
  output?: string
  /** It has passed, and waits for the user's review. */
  isHeld?: boolean
  /** What can be done with it now. */
  acts: TaskAct[]
  /** Its worker's tab, while that is open. */
  workerId?: string
  /** Its worker's session, which holds the log. */
  sessionId?: string
  /** Its worktree, while that exists. */
  folder?: string
  costUsd?: number
  /** Its one commit, once it has passed. */
  range?: CommitRange
  /** It was merged by an earlier run of the same list, and is not counted. */
  isEarlier?: boolean
}

export interface RunInfo {
  id: string
  /** The list that is run, among the lead's. */
  listId: string
  /**
   * - `paused`: work that is under way goes on and is merged, but no task starts, and no worker is sent a message.
   * - `stopped`: no process runs. It can be resumed.
   * - `finished`: every task is merged or skipped.
   * - `ended`: the user has chosen what becomes of the branch.
   */
  state: 'running' | 'paused' | 'stopped' | 'finished' | 'ended'
  /** Why it has paused by itself, as a sentence. */
  why?: string
  /** When it goes on by itself, after a usage limit. */
  resumesAt?: number
  outcome?: Outcome
  /** Something goes on without the user. */
  isAtWork: boolean
  /** What the user is needed for first, as a sentence. */
  needs?: string
  acts: RunAct[]
  options: RunOptions
  /** From where its branch began to where that is now. */
  range: CommitRange
  costUsd: number
  counts: Record<RunTaskState, number>
  /** By the ids of the list. A task that is not in the run is absent. */
  tasks: Record<string, RunTaskInfo>
}

/** Of an agent that works on one task of a run. */
export interface WorkerInfo {
  leadId: string
  taskId: string
}

/** What the sheet that starts a run opens with. */
export interface RunPreview {
  /** Those last used in this project, with a branch name that is free. */
  options: RunOptions
  /** The tasks that are run unless the user chooses others. */
  taskIds: string[]
  /** The user's branch, or the start of their commit's id. */
  from: string
  /** How many files have uncommitted changes, and the first few. */
  uncommitted: { count: number; paths: string[] }
  /** What else will happen, such as the list being copied. */
  notes: string[]
}

import type { JobResult } from '../../core/runs/jobs'
import type { RunState, RunTask } from '../../core/runs/model'
import type { RunSetting } from '../storage/run-store'
import type { Environment } from '../system/environment'
import type { OutputTail } from '../system/output-tail'
import type { Tab } from '../tabs/tab'
import type { Tabs } from '../tabs/tabs'
import type { RunList } from './run-list'
import type { Workers } from './workers'

/** What a job has of its run. */
export interface JobContext {
  readonly state: RunState
  readonly setting: RunSetting
  readonly env: Environment
  readonly tabs: Tabs
  readonly lead: Tab
  readonly list: RunList
  readonly workers: Workers
  /** Records what a job has done so far. It holds even if the job is then aborted. */
  note(id: string, change: Omit<Partial<RunTask>, 'stage'>): void
  /** Resolves once all that has been noted is on disk. */
  saved(): Promise<void>
  /** Shows what a task's set-up or check has printed so far. With no output, it has ended. */
  show(id: string, output?: OutputTail): void
  /** Brings the run up to date with its workers, which aborts any job that is no longer called for. */
  update(): void
}

export type Work = (context: JobContext, id: string, task: RunTask, signal: AbortSignal) => Promise<JobResult>

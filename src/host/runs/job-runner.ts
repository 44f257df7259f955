import { jobFor, type Job, type JobResult } from '../../core/runs/jobs'
import type { RunState, Stage } from '../../core/runs/model'
import { messageOf } from '../../core/text'
import { inTurns } from '../system/in-turn'
import type { JobContext } from './job-context'
import { JOBS } from './jobs'

interface Running {
  /** The very object that called for the job. Any other stage, even one that is equal, calls for a new one. */
  stage: Stage
  ending: AbortController
  done: Promise<void>
}

/** Keeps the jobs that run equal to those that a run's state calls for: at most one for each task. */
export class JobRunner {
  readonly #running = new Map<string, Running>()
  /** A check that is aborted takes a moment to end, and the next must not run beside it. */
  readonly #merging = inTurns()

  /** `ended` has no result for a job that was aborted. */
  constructor(
    private readonly context: JobContext,
    private readonly ended: (id: string, result?: JobResult) => void,
  ) {}

  get isBusy(): boolean {
    return this.#running.size > 0
  }

  follow(run: RunState): void {
    for (const [id, { stage, ending }] of this.#running) {
      const task = run.tasks[id]
      if (task?.stage !== stage || !jobFor(run, task)) ending.abort()
    }
    for (const [id, task] of Object.entries(run.tasks)) {
      const job = jobFor(run, task)
      if (job && !this.#running.has(id)) this.#start(id, job, task.stage)
    }
  }

  /** Resolves once the jobs that run now have ended. */
  async settled(): Promise<void> {
    await Promise.all([...this.#running.values()].map(({ done }) => done))
  }

  abortAll(): Promise<void> {
    for (const { ending } of this.#running.values()) ending.abort()
    return this.settled()
  }

  #start(id: string, job: Job, stage: Stage): void {
    const { context } = this
    const ending = new AbortController()
    const work = async () => {
      // What a job does must follow from what a restart would find. Clearing away is safe at any time, and must not fail.
      await context.saved().catch((error: unknown) => {
        if (job !== 'clear') throw error
      })
      ending.signal.throwIfAborted()
      const task = context.state.tasks[id]
      return task && JOBS[job](context, id, task, ending.signal)
    }
    const done = (job === 'check' || job === 'land' ? this.#merging(work) : work())
      .catch((error: unknown): JobResult | undefined =>
        ending.signal.aborted ? undefined : { kind: 'error', why: messageOf(error) },
      )
      .then((result) => {
        this.#running.delete(id)
        this.ended(id, context.state.tasks[id]?.stage === stage ? result : undefined)
      })
    this.#running.set(id, { stage, ending, done })
  }
}

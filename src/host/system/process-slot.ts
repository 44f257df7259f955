export interface Started {
  /** Ends the process and all that it started. */
  stop(): Promise<void>
}

/** One process's turn in a slot. */
export interface Run {
  /** Aborted once the process is stopped or replaced. */
  signal: AbortSignal
  /** Wraps a listener, so that it hears nothing once `signal` is aborted. */
  whileCurrent: <Args extends unknown[]>(listener: (...args: Args) => void) => (...args: Args) => void
}

/** Holds a tab's processes, one after another. None starts before all of the last one has gone. */
export class ProcessSlot {
  /** Resolves when nothing is left of earlier processes. */
  cleared: Promise<unknown> = Promise.resolve()
  #current?: { ending: AbortController; started: Promise<Started | undefined> }

  /** From the start of a launch until `stop`. */
  get isTaken(): boolean {
    return this.#current !== undefined
  }

  /** Resolves once the launch that is under way has a process, or has failed. */
  get launched(): Promise<unknown> {
    return this.#current?.started ?? Promise.resolve()
  }

  /** Makes the next start wait for `ending` too: the end of processes that a killed Taskdeck left behind. */
  waitFor(ending: Promise<unknown>): void {
    this.cleared = Promise.all([this.cleared, ending])
  }

  /** Resolves to the process, or to undefined if it was stopped first or `failed` was told why it could not start. */
  start<Process extends Started>(
    launch: (run: Run) => Promise<Process | undefined>,
    failed: (error: unknown) => void,
  ): Promise<Process | undefined> {
    const ending = new AbortController()
    const { signal } = ending
    const whileCurrent: Run['whileCurrent'] =
      (listener) =>
      (...args) =>
        signal.aborted ? undefined : listener(...args)
    const started = this.stop()
      .then(() => (signal.aborted ? undefined : launch({ signal, whileCurrent })))
      .catch((error: unknown) => void whileCurrent(failed)(error))
    this.#current = { ending, started }
    return started
  }

  /** Empties the slot at once. Call it for a process that has exited too, since what that started may live on. */
  stop(): Promise<unknown> {
    const current = this.#current
    this.#current = undefined
    if (current) this.cleared = current.started.then((process) => process?.stop())
    current?.ending.abort()
    return this.cleared
  }
}

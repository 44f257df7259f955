import { crash, type Problem } from '../../../core/log/problems'
import type { JsonObject } from '../../../core/json'
import { problemUnlessCancelled, type Launch } from './launch'
import type { Launcher, PipedProcess } from './piped-process'

export interface ConnectionListener {
  started(process: PipedProcess): void
  output(bytes: Uint8Array): void
  /** With no problem, the process ended of its own accord, or its launch was cancelled. */
  ended(problem: Problem | undefined): void
}

/** One process from launch to end. It can be written to at once, and says nothing after `close`. */
export class Connection {
  hasStarted = false
  readonly #started: Promise<PipedProcess | undefined>
  readonly #closing = new AbortController()
  #closed?: Promise<void>

  /** The launch waits for `after`: two processes must never hold one session. */
  constructor(
    launcher: Launcher,
    plan: (signal: AbortSignal) => Promise<Launch>,
    listener: ConnectionListener,
    after: Promise<unknown>,
  ) {
    const whileOpen = (tell: () => void) => (this.#closed ? undefined : tell())
    const start = async () => {
      await after
      const launch = await plan(this.#closing.signal)
      if (this.#closed) return undefined
      const process = await launcher(launch, {
        output: (bytes) => whileOpen(() => listener.output(bytes)),
        exit: (exit) => whileOpen(() => listener.ended(exit.code === 0 ? undefined : crash(exit))),
      })
      this.hasStarted = true
      whileOpen(() => listener.started(process))
      return process
    }
    this.#started = start().catch(
      (error: unknown) => void whileOpen(() => listener.ended(problemUnlessCancelled(error))),
    )
  }

  write(record: JsonObject): void {
    void this.#started.then((process) => (this.#closed ? undefined : process?.write(record)))
  }

  close(): Promise<void> {
    this.#closing.abort()
    return (this.#closed ??= this.#started.then((process) => process?.stop()))
  }
}

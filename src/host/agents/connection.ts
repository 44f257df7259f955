import { crash, missingProgram, type Problem } from '../../core/conversation/problems'
import type { JsonObject } from '../../core/json'
import { messageOf } from '../../core/text'
import { LaunchError } from '../launch-error'
import type { AgentProcess, Launch, Launcher } from './agent-process'

export interface ConnectionListener {
  started(process: AgentProcess): void
  output(bytes: Uint8Array): void
  /** With no problem, the process ended of its own accord. */
  ended(problem: Problem | undefined): void
}

function problemOf(error: unknown): Problem {
  if (error instanceof LaunchError) return error.problem
  return missingProgram('Claude Code could not be started.', messageOf(error))
}

/** One process from launch to end. It can be written to at once, and says nothing after `close`. */
export class Connection {
  hasStarted = false
  readonly #started: Promise<AgentProcess | undefined>
  #closed?: Promise<void>

  /** The launch waits for `after`: two processes must never hold one session. */
  constructor(launcher: Launcher, launch: Launch, listener: ConnectionListener, after: Promise<unknown>) {
    const whileOpen = (tell: () => void) => (this.#closed ? undefined : tell())
    const start = async () => {
      await after
      if (this.#closed) return undefined
      const process = await launcher(launch, {
        output: (bytes) => whileOpen(() => listener.output(bytes)),
        exit: (exit) => whileOpen(() => listener.ended(exit.code === 0 ? undefined : crash(exit))),
      })
      this.hasStarted = true
      whileOpen(() => listener.started(process))
      return process
    }
    this.#started = start().catch((error: unknown) => void whileOpen(() => listener.ended(problemOf(error))))
  }

  write(record: JsonObject): void {
    void this.#started.then((process) => (this.#closed ? undefined : process?.write(record)))
  }

  close(): Promise<void> {
    return (this.#closed ??= this.#started.then((process) => process?.stop()))
  }
}

import { randomUUID } from 'node:crypto'
import type { TypedCommand } from '../../core/agent/info'
import type { Outbox } from '../../core/conversation/outbox'
import { exitText } from '../../core/log/problems'
import { messageOf, withColoursOnly } from '../../core/text'
import { runCommand } from '../sources/command/command-process'
import type { Environment } from '../system/environment'
import { ProcessSlot } from '../system/process-slot'
import { shellIn, type ShellOwner } from './shell'

/** As much as Claude Code gives the model of its own commands. */
const MAX_OUTPUT = 30_000
const CUT = '[Earlier output is left out.]\n'

interface Running {
  command: string
  output: string
  slot: ProcessSlot
}

const shown = (id: string, { command, output }: Running): TypedCommand => ({
  id,
  command,
  output: withColoursOnly(output).trimEnd(),
})

/** Runs the commands that the user types after `!`. Each that has ended waits in the outbox for the next message. */
export class TypedCommands {
  readonly #running = new Map<string, Running>()

  constructor(
    private readonly outbox: Outbox,
    private readonly owner: ShellOwner,
  ) {}

  get all(): TypedCommand[] {
    return [...this.outbox.ran, ...[...this.#running].map(([id, run]) => ({ ...shown(id, run), isRunning: true }))]
  }

  run(command: string, folder: string, env: Environment): void {
    const id = randomUUID()
    const { own, mark, changed } = this.owner
    const running = { command, output: '', slot: new ProcessSlot() }
    this.#running.set(id, running)
    const reader = () => {
      const decoder = new TextDecoder()
      return (bytes: Buffer) => {
        const output = running.output + decoder.decode(bytes, { stream: true })
        running.output = output.length > MAX_OUTPUT ? CUT + output.slice(CUT.length - MAX_OUTPUT) : output
        changed()
      }
    }
    const line = process.platform === 'win32' ? command : [shellIn(env), '-c', command]
    void running.slot.start(
      () =>
        runCommand(
          { command: line, folder, env, own, mark: `${mark}/${id}` },
          {
            stdout: reader(),
            stderr: reader(),
            exit: (exit) => void this.#end(id, exit.code === 0 ? undefined : `The command ${exitText(exit)}.`),
          },
        ),
      (error) => void this.#end(id, messageOf(error)),
    )
  }

  /** Resolves when its processes have gone. With no id, stops them all. */
  async stop(id?: string): Promise<void> {
    const ids = id === undefined ? [...this.#running.keys()] : [id]
    await Promise.all(ids.map((some) => this.#end(some, 'The command was stopped.')))
  }

  discard(id: string): void {
    this.outbox.setRan(this.outbox.ran.filter((other) => other.id !== id))
  }

  async #end(id: string, failure: string | undefined): Promise<void> {
    const running = this.#running.get(id)
    if (!running) return
    this.#running.delete(id)
    this.outbox.setRan([...this.outbox.ran, { ...shown(id, running), failure }])
    this.owner.changed()
    await running.slot.stop()
  }
}

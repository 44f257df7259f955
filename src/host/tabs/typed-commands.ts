import { randomUUID } from 'node:crypto'
import type { TypedCommand } from '../../core/agent/info'
import type { Outbox } from '../../core/conversation/outbox'
import { exitText } from '../../core/log/problems'
import { messageOf } from '../../core/text'
import { runCommand } from '../sources/command/command-process'
import type { Environment } from '../system/environment'
import { OutputTail } from '../system/output-tail'
import { ProcessSlot } from '../system/process-slot'
import { throughShell, type ShellOwner } from './shell'

/** As much as Claude Code gives the model of its own commands. */
const MAX_OUTPUT = 30_000

interface Running {
  command: string
  output: OutputTail
}

const shown = (id: string, { command, output }: Running): TypedCommand => ({
  id,
  command,
  output: output.text,
})

/** Runs the commands that the user types after `!`. Each that has ended waits in the outbox for the next message. */
export class TypedCommands {
  readonly #running = new Map<string, Running>()
  /** By id, for commands that have ended too: what one has started, such as an editor, may run on. */
  readonly #slots = new Map<string, ProcessSlot>()

  constructor(
    private readonly outbox: Outbox,
    private readonly owner: ShellOwner,
  ) {}

  get all(): TypedCommand[] {
    const ran = this.outbox.ran.map((command) =>
      this.outbox.isOnItsWay(command.id) ? { ...command, isOnItsWay: true } : command,
    )
    return [...ran, ...[...this.#running].map(([id, run]) => ({ ...shown(id, run), isRunning: true }))]
  }

  run(command: string, folder: string, env: Environment): void {
    const id = randomUUID()
    const { own, mark, changed } = this.owner
    const output = new OutputTail(MAX_OUTPUT, changed)
    const slot = new ProcessSlot()
    this.#running.set(id, { command, output })
    this.#slots.set(id, slot)
    void slot.start(
      () =>
        runCommand(
          { command: throughShell(command, env), folder, env, own, mark: `${mark}/${id}` },
          {
            stdout: output.reader(),
            stderr: output.reader(),
            exit: (exit) => this.#end(id, exit.code === 0 ? undefined : `The command ${exitText(exit)}.`),
          },
        ),
      (error) => this.#end(id, messageOf(error)),
    )
  }

  /** Resolves when its processes have gone. With no id, stops them all. */
  async stop(id?: string): Promise<void> {
    const slots = [...this.#slots].filter(([some]) => id === undefined || some === id)
    for (const [some] of slots) {
      this.#end(some, 'The command was stopped.')
      this.#slots.delete(some)
    }
    await Promise.all(slots.map(([, slot]) => slot.stop()))
  }

  discard(id: string): void {
    if (this.outbox.isOnItsWay(id))
      throw new Error('That goes with a message that is queued. Withdraw the message first.')
    this.outbox.setRan(this.outbox.ran.filter((other) => other.id !== id))
  }

  #end(id: string, failure: string | undefined): void {
    const running = this.#running.get(id)
    if (!running) return
    this.#running.delete(id)
    this.outbox.setRan([...this.outbox.ran, { ...shown(id, running), failure }])
    this.owner.changed()
  }
}

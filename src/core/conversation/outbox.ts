import type { PendingMessage, TypedCommand } from '../agent/info'
import type { Outgoing } from './input'

export interface Unsent extends Outgoing {
  /** Claude Code's queue and its transcript know the message by this. */
  id: string
}

/**
 * - `held`: with us, until a process can take it.
 * - `queued`: in Claude Code's queue.
 * - `starting`: with Claude Code, and about to begin a turn.
 * - `not-sent`: no agent took it, and none will unless the user sends it again.
 */
export type Stage = 'held' | 'queued' | 'starting' | 'not-sent'

/** An agent's messages, from when they are sent until it takes them. Only then do they join its log. */
export class Outbox {
  readonly #stages = new Map<string, Stage>()
  /** By the id of a typed command, the message that it was last handed over with. */
  readonly #carriers = new Map<string, string>()

  /** `messages` is replaced at each change, oldest first. Any passed in are from an earlier run, and start `not-sent`. */
  constructor(
    public messages: Unsent[] = [],
    private readonly changed: () => void,
    /** The commands that the user has run with `!`, which go with the next message. */
    public ran: TypedCommand[] = [],
  ) {
    for (const { id } of messages) this.#stages.set(id, 'not-sent')
  }

  /** The messages that are on their way to the agent. */
  get pending(): Unsent[] {
    return this.at('held', 'queued', 'starting')
  }

  at(...stages: Stage[]): Unsent[] {
    return this.messages.filter(({ id }) => stages.includes(this.stageOf(id) ?? 'not-sent'))
  }

  stageOf(id: string): Stage | undefined {
    return this.#stages.get(id)
  }

  add(message: Unsent, stage: Stage = 'held'): void {
    this.messages = [...this.messages, message]
    this.#stages.set(message.id, stage)
    this.changed()
  }

  move(messages: Pick<Unsent, 'id'>[], stage: Stage): void {
    for (const { id } of messages) if (this.#stages.has(id)) this.#stages.set(id, stage)
  }

  setRan(ran: TypedCommand[]): void {
    this.ran = ran
    this.changed()
  }

  isOnItsWay(commandId: string): boolean {
    return this.pending.some(({ id }) => id === this.#carriers.get(commandId))
  }

  /** The commands that are to go with this message: all that are not on their way with another. A slash command takes none. */
  load({ id, text }: Unsent): TypedCommand[] {
    const isFree = (command: TypedCommand) => this.#carriers.get(command.id) === id || !this.isOnItsWay(command.id)
    const free = text.startsWith('/') ? [] : this.ran.filter(isFree)
    for (const command of free) this.#carriers.set(command.id, id)
    return free
  }

  /** Removes the commands that went with a message which the agent has taken, and returns them. */
  unload(messageId: string): TypedCommand[] {
    const carried = this.ran.filter(({ id }) => this.#carriers.get(id) === messageId)
    for (const { id } of carried) this.#carriers.delete(id)
    if (carried.length > 0) this.setRan(this.ran.filter((command) => !carried.includes(command)))
    return carried
  }

  /** Removes a message, and returns it. */
  take(id: string | undefined): Unsent | undefined {
    if (id === undefined || !this.#stages.delete(id)) return undefined
    const message = this.messages.find((some) => some.id === id)
    this.messages = this.messages.filter((other) => other !== message)
    this.changed()
    return message
  }

  /** The messages as a client shows them. `mustWait`: the agent can take none now, so even the first shows as queued. */
  shown(mustWait: boolean): PendingMessage[] {
    const next = mustWait ? undefined : this.pending[0]
    return this.messages.map(({ id, text, images = [] }) => ({
      id,
      text,
      imageCount: images.length,
      state: this.stageOf(id) === 'not-sent' ? 'not-sent' : id === next?.id ? 'sending' : 'queued',
    }))
  }
}

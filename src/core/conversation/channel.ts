import { controlRequest, userMessage, type ControlRequest } from './input'
import type { ConversationEvent } from '../formats/events'
import type { JsonObject } from '../json'
import type { Outbox, Unsent } from './outbox'

/** The answer to a control request. With neither field, the process ended before it answered. */
export interface ControlResponse {
  body?: JsonObject
  error?: string
}

export interface ChannelListener {
  inTurn(): boolean
  /** The agent has taken a message. */
  taken(message: Unsent): void
  responded(request: ControlRequest, response: ControlResponse): void
}

/** The first signs of a turn. Those of a slash command can come before its `turn-start`. */
const TURN_SIGNS = new Set<ConversationEvent['kind']>(['turn-start', 'cleared', 'compacting', 'command-output'])

/** What we send to one process: messages from the outbox, and control requests, each followed to its answer. */
export class Channel {
  #isOpen = false
  /** Whether Claude Code reports on its queue, and can give a message back. If not, we do the queueing. */
  #hasQueue = false
  #count = 0
  readonly #awaited = new Map<string, { request: ControlRequest; resolve: (response: ControlResponse) => void }>()

  constructor(
    private readonly write: (record: JsonObject) => void,
    private readonly outbox: Outbox,
    private readonly listener: ChannelListener,
  ) {}

  /** The process is there to take messages. */
  open(): void {
    this.#isOpen = true
    this.handOver()
  }

  close(): void {
    this.#isOpen = false
    for (const { resolve } of this.#awaited.values()) resolve({})
    this.#awaited.clear()
  }

  /** Sends whichever held messages can go now. */
  handOver(): void {
    const { outbox } = this
    for (const message of this.#isOpen ? outbox.at('held') : []) {
      if (!this.#hasQueue && (this.listener.inTurn() || outbox.at('starting').length > 0)) return
      outbox.move([message], this.#hasQueue ? 'queued' : 'starting')
      this.write(userMessage(message, message.id, outbox.load(message)))
    }
  }

  control(request: ControlRequest): Promise<ControlResponse> {
    const id = `taskdeck-${++this.#count}`
    return new Promise((resolve) => {
      this.#awaited.set(id, { request, resolve })
      this.write(controlRequest(id, request))
    })
  }

  /** Takes a message back from Claude Code's queue and marks it `not-sent`, unless the agent takes it first. */
  async recall(id: string): Promise<void> {
    if (!this.#hasQueue || !this.outbox.pending.some((message) => message.id === id)) return
    const { body } = await this.control({ subtype: 'cancel_async_message', message_uuid: id })
    if (body?.cancelled === true) this.outbox.move([{ id }], 'not-sent')
  }

  /** Ends the turn, and makes every message in the queue `not-sent`. Left queued, the next would run at once. */
  async interrupt(): Promise<void> {
    if (!this.#isOpen) return
    const response = this.control({ subtype: 'interrupt', cancel_queued: true })
    if (this.outbox.pending.length > 0) await response
  }

  /** Call this before the log gets the event, so that a prompt is logged before its answer. */
  read(event: ConversationEvent): void {
    if (event.kind === 'response') return this.#readResponse(event.id, event.body, event.error)
    if (event.parentCallId) return
    if (event.kind === 'queue') return this.#readQueue(event.uuid, event.state)
    if (event.kind === 'echo') return this.#deliver(event.uuid)
    if (TURN_SIGNS.has(event.kind)) return this.outbox.at('starting').forEach(({ id }) => this.#deliver(id))
    // A turn that ends without having begun, as after a failed resume, has taken nothing.
    if (event.kind === 'turn-end' && !this.listener.inTurn()) this.outbox.move(this.outbox.at('starting'), 'not-sent')
  }

  #readQueue(id: string, state: string): void {
    this.#hasQueue = true
    if (state === 'queued') return
    if (state === 'completed' || (state === 'started' && this.listener.inTurn())) return this.#deliver(id)
    this.outbox.move([{ id }], state === 'started' ? 'starting' : 'not-sent')
  }

  #deliver(id: string): void {
    const message = this.outbox.take(id)
    if (message) this.listener.taken(message)
  }

  #readResponse(id: string, body: JsonObject, error: string | undefined): void {
    const awaited = this.#awaited.get(id)
    if (!awaited) return
    this.#awaited.delete(id)
    const response = error === undefined ? { body } : { error }
    this.listener.responded(awaited.request, response)
    awaited.resolve(response)
  }
}

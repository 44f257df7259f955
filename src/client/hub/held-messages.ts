import { randomUUID } from 'node:crypto'
import type { PendingMessage } from '../../core/agent/info'
import type { Outgoing } from '../../core/conversation/input'
import type { Reply } from '../../core/protocol/messages'
import type { HostClient } from '../host-client'
import type { HeldMessage } from '../machine-store'

const DONE: Reply = {}

interface Listener {
  changed(): void
  refused(why: string): void
}

/** Messages on their way to another machine, kept until its host has them. It knows each by its id, so none counts twice. */
export class HeldMessages {
  all: HeldMessage[]

  /** What an earlier run still held is not sent unasked. What it had sent is asked after, since it may have arrived. */
  constructor(
    stored: HeldMessage[],
    private readonly listener: Listener,
  ) {
    this.all = stored.map((message) => (message.stage === 'held' ? { ...message, stage: 'not-sent' } : message))
  }

  has(id: unknown): boolean {
    return this.all.some((message) => message.id === id)
  }

  shownFor(agentId: string, isConnected: boolean): PendingMessage[] {
    const onItsWay = isConnected ? 'sending' : 'queued'
    return this.all
      .filter((message) => message.agentId === agentId)
      .map(({ id, text, images = [], stage }) => ({
        ...{ id, text, imageCount: images.length },
        state: stage === 'not-sent' ? stage : onItsWay,
      }))
  }

  /** If this gives a refusal, the message is still the caller's. */
  async send(agentId: string, { text, images }: Outgoing, client: HostClient | undefined): Promise<Reply> {
    const message: HeldMessage = { id: randomUUID(), agentId, text, images, stage: 'held' }
    this.all = [...this.all, message]
    this.listener.changed()
    const refusal = client && (await this.#handOver(message, client))
    if (refusal === undefined) return DONE
    this.#remove(message)
    return { error: refusal }
  }

  sendAgain(id: string, client: HostClient | undefined): Reply {
    for (const message of this.all) if (message.id === id && message.stage === 'not-sent') this.#move(message, 'held')
    if (client) this.flush(client, ['held'])
    return DONE
  }

  takeBack(id: string): Reply {
    const message = this.all.find((some) => some.id === id)
    if (!message || message.stage === 'in-doubt')
      return { error: 'That message may have reached the agent. Taskdeck can tell once the link is back.' }
    this.#remove(message)
    return { result: { text: message.text, images: message.images } }
  }

  flush(client: HostClient, stages: HeldMessage['stage'][] = ['held', 'in-doubt']): void {
    for (const message of this.all.filter(({ stage }) => stages.includes(stage)))
      void this.#handOver(message, client).then((refusal) => refusal && this.listener.refused(refusal))
  }

  /** Removes and returns the messages to agents that are gone. */
  takeStrays(isThere: (agentId: string) => boolean): HeldMessage[] {
    const strays = this.all.filter(({ agentId, stage }) => stage === 'not-sent' && !isThere(agentId))
    if (strays.length > 0) this.all = this.all.filter((message) => !strays.includes(message))
    return strays
  }

  /** Resolves to the host's refusal, if it gives one. */
  async #handOver(message: HeldMessage, client: HostClient): Promise<string | undefined> {
    const { id: messageId, agentId, text, images } = message
    this.#move(message, 'in-doubt')
    const reply = await client.forward({ type: 'send', agentId, messageId, text, images })
    if (!('error' in reply)) return void this.#remove(message)
    if (reply.cause === 'link-lost') return undefined
    this.#move(message, 'not-sent')
    return reply.error
  }

  #move(message: HeldMessage, stage: HeldMessage['stage']): void {
    message.stage = stage
    this.listener.changed()
  }

  #remove(message: HeldMessage): void {
    this.all = this.all.filter((other) => other !== message)
    this.listener.changed()
  }
}

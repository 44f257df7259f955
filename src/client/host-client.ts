import type { Duplex } from 'node:stream'
import { PROTOCOL_VERSION, resultIn, type HostMessage, type Reply } from '../core/protocol/messages'
import { patched } from '../core/protocol/patch'
import type { FieldsOf, Request, ResultOf } from '../core/protocol/requests'
import type { HostInfo } from '../core/protocol/state'
import { readJsonLines, writeJsonLine } from '../host/system/json-lines'

export type Greeting = Omit<FieldsOf<'hello'>, 'version'>

const LOST: Reply = { error: 'The link to the host broke before it answered.', cause: 'link-lost' }

/** Typed requests to a host, and its messages, over a socket or over ssh. */
export class HostClient {
  readonly listeners = new Set<(message: HostMessage) => void>()
  /** Resolves when the stream has closed, for whatever reason. */
  readonly closed: Promise<unknown>
  /** The host's own state, without its agents. It is empty until the host has been greeted. */
  info: Partial<HostInfo> = {}
  /** The host has said that it is shutting down. */
  isClosing = false
  /** When the last bytes came, and how many we have sent since. */
  heard = { at: Date.now(), sentSince: 0 }
  readonly #awaited = new Map<unknown, (reply: Reply) => void>()
  #count = 0

  /** `isSound` checks what a host on another machine sends. Anything that fails it ends the link. */
  constructor(
    private readonly stream: Duplex,
    isSound: (received: object) => boolean = () => true,
  ) {
    this.closed = new Promise((resolve) => stream.once('close', resolve))
    stream.on('data', () => (this.heard = { at: Date.now(), sentSince: 0 }))
    stream.on('end', () => this.close()).on('close', () => this.#awaited.forEach((settle) => settle(LOST)))
    readJsonLines(stream, (received) => {
      if (stream.destroyed || !isSound(received)) return this.close()
      if ('reply' in received) this.#awaited.get(received.id)?.(received.reply as Reply)
      else this.#take(received as HostMessage)
    })
  }

  greet(greeting: Greeting): Promise<void> {
    return this.ask({ type: 'hello', version: PROTOCOL_VERSION, ...greeting })
  }

  /** Rejects with the host's reason if it refuses. */
  async ask<Asked extends Request>(request: Asked): Promise<ResultOf<Asked['type']>> {
    return resultIn<Asked>(await this.forward(request))
  }

  /** For a page's requests, which the host checks. `onReply` is called before any later message is passed on. */
  forward(request: unknown, onReply?: (reply: Reply) => void): Promise<Reply> {
    if (this.stream.destroyed) return Promise.resolve(LOST)
    const id = ++this.#count
    this.heard.sentSince += writeJsonLine(this.stream, { id, request })
    return new Promise((resolve) =>
      this.#awaited.set(id, (reply) => {
        this.#awaited.delete(id)
        onReply?.(reply)
        resolve(reply)
      }),
    )
  }

  close(): void {
    this.stream.destroy()
  }

  #take(message: HostMessage): void {
    this.isClosing ||= message.type === 'closing'
    for (const change of message.type === 'changes' ? message.batch.changes : [])
      if (change.type === 'host-changed') this.info = patched(this.info, change.patch)
    for (const listener of this.listeners) listener(message)
  }
}

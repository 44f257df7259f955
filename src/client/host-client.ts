import { PROTOCOL_VERSION, resultIn, type HostMessage, type Reply } from '../core/protocol/messages'
import { patched } from '../core/protocol/patch'
import type { Request, ResultOf } from '../core/protocol/requests'
import type { HostInfo } from '../core/protocol/state'
import type { Connection } from '../host/server/connect'

/** Typed requests to a host, and its messages. */
export class HostClient {
  readonly listeners = new Set<(message: HostMessage) => void>()
  /** Resolves once the host has accepted our version of the protocol. Requests need not wait for it. */
  readonly ready: Promise<void>
  /** The host's own state, without its agents. It is empty until `ready`. */
  info: Partial<HostInfo> = {}
  readonly #connection: Connection

  constructor(connect: (receive: (message: HostMessage) => void) => Connection) {
    this.#connection = connect((message) => {
      for (const change of message.type === 'changes' ? message.batch.changes : [])
        if (change.type === 'host-changed') this.info = patched(this.info, change.patch)
      for (const listener of this.listeners) listener(message)
    })
    this.ready = this.ask({ type: 'hello', version: PROTOCOL_VERSION })
  }

  /** Rejects with the host's reason if it refuses. */
  async ask<Asked extends Request>(request: Asked): Promise<ResultOf<Asked['type']>> {
    return resultIn<Asked>(await this.forward(request))
  }

  /** For a page's requests, which the host checks. */
  forward(request: unknown): Promise<Reply> {
    return this.#connection.request(request)
  }

  /** Shows trouble that belongs to no agent. */
  notify(text: string): void {
    void this.forward({ type: 'add-notice', text })
  }

  close(): void {
    this.#connection.close()
  }
}

import { traceOf } from '../../core/error-trace'
import { asObject, asText } from '../../core/json'
import { fieldsIn } from '../../core/protocol/check'
import { causeOf, type HostMessage, type Reply } from '../../core/protocol/messages'
import { REQUESTS, type RequestType } from '../../core/protocol/requests'
import { messageOf } from '../../core/text'
import { Client } from './client'
import { ClientLogs } from './client-logs'
import { HANDLERS } from './handlers'
import type { Caller } from './handlers/handler'
import { TERMINAL_HANDLERS } from './handlers/terminals'
import type { Host } from './host'

export interface Connection {
  /** Checks a request and carries it out. Its changes are sent before its reply. */
  request(received: unknown): Promise<Reply>
  /** The client has gone. */
  close(): void
}

const isRequestType = (type: unknown): type is RequestType => typeof type === 'string' && Object.hasOwn(REQUESTS, type)

const NEED_NO_GREETING: RequestType[] = ['hello', 'shut-down', 'retire']
/** Every other request waits for the client's login shell, so that none reads the wrong Claude folder or lacks a key. */
const NEED_NO_SHELL: RequestType[] = [...NEED_NO_GREETING, 'ping']
/** Nor do these, so a window shows its tabs and a script looks on without a shell. But none overtakes one that waits. */
const USE_NO_ENVIRONMENT: RequestType[] = [
  'snapshot',
  'show-log',
  'list-agents',
  'find-agent',
  'wait-for-agent',
  'interrupt',
  'stop',
]

async function answer(received: unknown, caller: Caller): Promise<Reply> {
  const { host, client } = caller
  const { type, agentId } = asObject(received)
  if (!isRequestType(type)) return { error: 'Invalid type: there is no such request.' }
  if (client.stage === 'new' && !NEED_NO_GREETING.includes(type)) return { error: 'A client must say hello first.' }
  try {
    const fields = fieldsIn(received, REQUESTS[type].fields)
    const canGoAhead = NEED_NO_SHELL.includes(type) || (USE_NO_ENVIRONMENT.includes(type) && !client.isHeldForShell)
    if (client.askShell && !canGoAhead) {
      client.isHeldForShell = true
      await client.askShell()
    }
    // The table pairs each handler with its schema, which a lookup by a union of types cannot show.
    return { result: await HANDLERS[type](fields as never, caller) }
  } catch (thrown) {
    // A plain `Error` is a refusal, which the person is shown. Any other kind is a fault of ours.
    if ((thrown as Error).name !== 'Error' && !client.presence.signal.aborted)
      host.errors.add(`In ${type}: ${traceOf(thrown)}`)
    return { error: messageOf(thrown), cause: causeOf(thrown) === 'other-version' ? 'other-version' : undefined }
  } finally {
    // A terminal's requests come with every key, and change no state.
    if (!(type in TERMINAL_HANDLERS))
      // A client reports a rejected request with another request, so a fault here must not reject.
      await sendChanges(host, asText(agentId)).catch((thrown) => host.errors.add(`In the feed: ${traceOf(thrown)}`))
  }
}

async function sendChanges(host: Host, agentId: string | undefined): Promise<void> {
  if (agentId) host.tabs.touch(agentId, true)
  // The other agents on a shared list hear of a change in a microtask.
  await Promise.resolve()
  host.feed.flush()
}

/** Makes a new client of the host. Whatever carries its requests and messages need only pass JSON. */
export function connect(host: Host, send: (message: HostMessage) => void): Connection {
  const client = new Client(host.tabs, new ClientLogs(host.feed), (message) => {
    try {
      send(message)
    } catch (thrown) {
      // The other clients must still get it. This one sees a gap in its batches, and asks for a snapshot.
      host.errors.add(`In sending to a client: ${traceOf(thrown)}`)
    }
  })
  host.clients.add(client)
  const underWay = new Set<Promise<Reply>>()
  const leave = async () => {
    const { isWindow } = client
    client.isWindow = false
    client.presence.abort()
    client.detachTerminals()
    if (isWindow) await host.windowClosed()
    // A request that is still under way may start an agent yet.
    await Promise.all(underWay)
    if (isWindow) await host.windowClosed()
    host.clients.delete(client)
    host.conditions.touch()
  }
  return {
    request(received) {
      const reply = answer(received, { host, client, tabs: host.tabs }).finally(() => underWay.delete(reply))
      underWay.add(reply)
      return reply
    },
    close: () => void leave(),
  }
}

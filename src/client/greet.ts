import { setTimeout as delay } from 'node:timers/promises'
import { causeOf } from '../core/protocol/messages'
import type { Greeting, HostClient } from './host-client'

/** A host that is shutting down turns clients away, for as long as its agents take to end. */
const TURNED_AWAY_LIMIT_MS = 15_000
const PAUSE_MS = 50

/** Rejects with the host's reason if it speaks another version. */
export async function greeted(open: () => Promise<HostClient>, greeting: Greeting): Promise<HostClient> {
  const deadline = Date.now() + TURNED_AWAY_LIMIT_MS
  for (;;) {
    const client = await open()
    try {
      await client.greet(greeting)
      return client
    } catch (error) {
      client.close()
      if (causeOf(error) !== 'link-lost' || Date.now() > deadline) throw error
    }
    await delay(PAUSE_MS)
  }
}

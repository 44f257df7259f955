import type { HostClient } from './host-client'

const PING_MS = 3_000
const SILENCE_LIMIT_MS = 12_000
/** A ping waits behind whatever was sent before it, such as an image. This many bytes a millisecond must get through. */
const SLOWEST_UPLOAD = 10
/** A difference between the clocks that is smaller than this is only the link's delay. */
const CLOCK_STEP_MS = 1_000

/**
 * Closes a link that has gone silent, which a sleeping laptop or a changed network does without a word.
 * ssh's own check would not do: over a shared connection (ControlMaster), it is not ours to set.
 */
export function keepAlive(client: HostClient, noteClockLead?: (lead: number) => void): void {
  const ping = () => {
    const { at, sentSince } = client.heard
    const sentAt = Date.now()
    if (sentAt - at > SILENCE_LIMIT_MS + sentSince / SLOWEST_UPLOAD) return client.close()
    const note = (theirs: number) => {
      const [lead, roundTrip] = [theirs - (sentAt + Date.now()) / 2, Date.now() - sentAt]
      if (roundTrip < CLOCK_STEP_MS) noteClockLead?.(Math.round(lead / CLOCK_STEP_MS) * CLOCK_STEP_MS || 0)
    }
    client.ask({ type: 'ping' }).then(note, () => {})
  }
  const timer = setInterval(ping, PING_MS).unref()
  void client.closed.then(() => clearInterval(timer))
  ping()
}

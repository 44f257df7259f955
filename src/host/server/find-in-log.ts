import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Match } from '../../core/log/find'
import type { Log } from '../../core/log/log'
import { matcherFor } from '../../core/log/matches'
import { MAX_MATCHES } from '../../core/limits'

/** Details come back from disk, and keys and other agents must not wait for that. */
const SLICE_MS = 8

/** The latest matches, oldest first. Gives up as soon as the signal says so. */
export async function findInLog(log: Log, text: string, signal: AbortSignal): Promise<Match[]> {
  const matchesIn = matcherFor(text, (callId) => log.detailOf(callId))
  const found: Match[][] = []
  let count = 0
  let sliceEnd = performance.now() + SLICE_MS
  for (const entry of log.entries.toReversed()) {
    const matches = matchesIn(entry)
    if (matches.length > 0) found.push(matches)
    count += matches.length
    if (count >= MAX_MATCHES || signal.aborted) break
    if (performance.now() < sliceEnd) continue
    await nextTurn()
    sliceEnd = performance.now() + SLICE_MS
  }
  return found.reverse().flat().slice(-MAX_MATCHES)
}

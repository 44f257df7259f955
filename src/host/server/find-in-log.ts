import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Match } from '../../core/log/find'
import type { Log } from '../../core/log/log'
import { matcherFor } from '../../core/log/matches'
import { excerptFinder, type Said } from '../../core/log/said'
import { MAX_MATCHES } from '../../core/limits'
import type { Tab } from '../tabs/tab'

/** Details come back from disk, and keys and other agents must not wait for that. */
const SLICE_MS = 8

/** Returns a function that gives a promise to wait for whenever a search has had its slice of time. */
function pacer(): () => Promise<unknown> | undefined {
  let sliceEnd = performance.now() + SLICE_MS
  return () =>
    performance.now() < sliceEnd ? undefined : nextTurn().then(() => (sliceEnd = performance.now() + SLICE_MS))
}

/** The latest matches, oldest first. Gives up as soon as the signal says so. */
export async function findInLog(log: Log, text: string, signal: AbortSignal): Promise<Match[]> {
  const matchesIn = matcherFor(text, (callId) => log.detailOf(callId))
  const found: Match[] = []
  const pause = pacer()
  for (const entry of log.entries.toReversed()) {
    for (const matches of matchesIn(entry)) {
      found.push(...matches.slice(0, MAX_MATCHES - found.length))
      if (found.length === MAX_MATCHES || signal.aborted) return found.reverse()
      await pause()
    }
  }
  return found.reverse()
}

/** For each tab, its latest prompt or reply that holds all the words. */
export async function findSaid(tabs: Tab[], text: string, signal: AbortSignal): Promise<Said[]> {
  const excerptOf = excerptFinder(text)
  const found: Said[] = []
  const pause = pacer()
  for (const { id: agentId, log } of tabs) {
    for (const entry of log.entries.toReversed()) {
      const excerpt = excerptOf(entry)
      if (excerpt !== undefined) found.push({ agentId, entryId: entry.id, isByUser: entry.kind === 'prompt', excerpt })
      if (excerpt !== undefined || signal.aborted) break
      await pause()
    }
  }
  return found
}

// What a ledger gives up. The calls of a span that has gone are shown as work that no checkpoint saw.
import type { Attribution } from '../../core/changes/attribution'
import type { Ledger, Span } from '../../core/changes/ledger'

const KEPT_MS = 30 * 24 * 60 * 60 * 1000
/** A transcript trails its process by far less than this. */
const CALLS_KNOWN_MS = 10_000

function keep(ledger: Ledger, isKept: (span: Span, index: number) => boolean): void {
  ledger.spans = ledger.spans.filter(isKept)
  const undoIds = new Set(ledger.spans.flatMap(({ steps }) => steps.map(({ undoId }) => undoId)))
  ledger.undos = ledger.undos.filter(({ id }) => undoIds.has(id))
}

/** Drops what is old, and what changed between turns once it is clear that none of it was the agent's. */
export function dropStale(ledger: Ledger, { steps }: Attribution, now: number): void {
  const owned = new Set(steps.map(({ step }) => step))
  const isNobodys = ({ isBetweenTurns, to, steps }: Span) =>
    isBetweenTurns && steps.length > 0 && to.at < now - CALLS_KNOWN_MS && !steps.some((step) => owned.has(step))
  keep(ledger, (span) => span.to.at > now - KEPT_MS && !isNobodys(span))
}

export function dropOlderHalf(ledger: Ledger): void {
  const withChanges = ledger.spans.flatMap(({ steps }, index) => (steps.length > 0 ? index : []))
  const firstKept = withChanges[Math.floor(withChanges.length / 2)] ?? 0
  keep(ledger, (_, index) => index >= firstKept)
}

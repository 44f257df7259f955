// Keeps a ledger's notes within a limit, however long its agent lives.
import { attribute, heldAfter } from './attribution'
import type { Ledger, Note, Work } from './ledger'

export const MAX_NOTES = 20_000
/** Room is made for many notes at a time, since that takes a pass over all of them. */
const KEPT_SHARE = 0.75

/**
 * Replaces the oldest notes, and drops their spans. Each task that had work in them keeps one call that no checkpoint
 * saw, so that what is left of its changes is never shown as all of them.
 */
export function condense(ledger: Ledger, limit = MAX_NOTES): void {
  const { notes } = ledger
  const earliest = notes.length - Math.floor(limit * KEPT_SHARE)
  const nextTurn = notes.findIndex(({ kind }, position) => position >= earliest && kind === 'turn')
  const old = notes.slice(0, nextTurn === -1 ? earliest : nextTurn)
  const at = old.at(-1)?.at ?? 0
  const { works } = attribute(notes, [], { root: '', start: '' })
  const owners = works.flatMap(({ owners, position }) => (position < old.length ? [owners] : []))
  const scopes = [...new Set(owners.flat())]
  const work = (id: string): Work => ({ kind: 'tool', id: `${id} ${at}`, at, endedAt: at, text: 'Earlier work' })
  const turn = (id: string, taken: string[], dropped: string[]): Note => {
    return { kind: 'turn', id: `${id} ${at}`, at, taken, dropped, completed: [] }
  }
  const held = old.reduce(heldAfter, [])
  const done = scopes.filter((scope) => !held.includes(scope))
  const standIns = [
    ...(owners.some(({ length }) => length === 0) ? [work('outside')] : []),
    ...(scopes.length > 0 ? [turn('taking', scopes, []), work('inside')] : []),
    turn('leaving', held, done),
  ]
  notes.splice(0, old.length, ...standIns)
  ledger.spans = ledger.spans.filter(({ from }) => from.at > at)
}

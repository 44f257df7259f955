// Which removed line became which added one, and which of their words differ.
import { diffWordsWithSpace } from 'diff'
import { memoised } from '../../../core/memoised'

export interface Line {
  sign: ' ' | '+' | '-'
  text: string
  change?: Change
}

/** Removed lines, and the added ones that follow them. */
export interface Change<Of = Line> {
  removed: Of[]
  added: Of[]
}

/** The share of their words that two lines must have in common to be one line, changed. */
const MIN_LIKENESS = 0.5
/** How far on among the added lines a removed one looks for its match. */
const LOOK_AHEAD = 12
const MAX_LENGTH = 1_000
const MAX_EDITS = 60

export type Stretch = [from: number, to: number]

const wordsOf = memoised(({ text }: Line) => new Set(text.length > MAX_LENGTH ? [] : text.match(/[\p{L}\p{N}_]+|\S/gu)))

function likeness(a: Line, b: Line): number {
  const [first, second] = [wordsOf(a), wordsOf(b)]
  let shared = 0
  for (const word of first) if (second.has(word)) shared++
  return shared && (2 * shared) / (first.size + second.size)
}

/** Each line's match on the other side. Matches never cross. */
const matchesOf = memoised(({ removed, added }: Change) => {
  const matches = new Map<Line, Line>()
  let from = 0
  for (const [index, line] of removed.entries()) {
    const scores = added.slice(from, from + LOOK_AHEAD).map((other) => likeness(line, other))
    const best = Math.max(...scores)
    const at = from + scores.indexOf(best)
    const [match, following] = [added[at], removed[index + 1]]
    if (!match || best < MIN_LIKENESS || (following && likeness(following, match) > best)) continue
    matches.set(line, match).set(match, line)
    from = at + 1
  }
  return matches
})

/** The rows of a change, side by side. Matches share a row. */
export function sideBySide<Of extends Line>(change: Change<Of>): [Of | undefined, Of | undefined][] {
  const { removed, added } = change
  const matches = matchesOf(change)
  const rows: [Of | undefined, Of | undefined][] = []
  for (let left = 0, right = 0; left < removed.length || right < added.length;) {
    const [before, after] = [removed[left], added[right]]
    const isMatch = before !== undefined && matches.get(before) === after
    const unlessWaiting = (line: Of | undefined) => (line && !isMatch && matches.has(line) ? undefined : line)
    rows.push([unlessWaiting(before), unlessWaiting(after)])
    if (unlessWaiting(before)) left++
    if (unlessWaiting(after)) right++
  }
  return rows
}

/** The stretches of a line that its match lacks. */
export const changedWords = memoised((line: Line): Stretch[] => {
  const match = line.change && matchesOf(line.change).get(line)
  if (!match) return []
  const isAdded = line.sign === '+'
  const [before, after] = isAdded ? [match, line] : [line, match]
  const stretches: Stretch[] = []
  let at = 0
  for (const { value, added, removed } of diffWordsWithSpace(before.text, after.text, { maxEditLength: MAX_EDITS }) ??
    []) {
    if (isAdded ? removed : added) continue
    const last = stretches.at(-1)
    const joinsLast = last && line.text.slice(last[1], at).trim() === ''
    if ((added || removed) && joinsLast) last[1] = at + value.length
    else if (added || removed) stretches.push([at, at + value.length])
    at += value.length
  }
  return stretches
})

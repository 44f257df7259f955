// Follows items from one whole-list write to the next. In doubt an item is new: a blank time is better than another task's.
import { groupBy } from '../group-by'
import type { Item } from './events'
import { parentsIn } from './hierarchy'
import { includesAll, isChore, likeness, withoutNumbering, wordsOf } from './likeness'
import { isClosed, type Task } from './model'

/** How alike a rewording must be, if it is not between the same neighbours. */
const MIN_MOVED_LIKENESS = 0.75
/** A write that needs more comparisons than this has changed too much to be followed. */
const MAX_COMPARISONS = 250_000
/** Such as `3` or `todo-3`. Models number their items afresh at each write, so such an id proves nothing. */
const COUNTED_ID = /^\D*\d{1,4}$/

/** A task of the earlier list, or an item of the new one. */
interface Entry {
  fields: Item
  text: string
  parent?: Entry
  children: Entry[]
  /** The same task in the other list. */
  match?: Entry
  /** Names the gap that it lies in, by the nearest siblings that both lists have. */
  gap?: string
  position: number
}

function stageOf({ fields }: Entry): number {
  if (isClosed(fields)) return 2
  return fields.status === 'in_progress' ? 1 : 0
}

/** An item with less progress is new work, unless its text and its place leave no doubt. */
const couldBecome = (old: Entry, now: Entry) => stageOf(now) >= stageOf(old)
const unmatched = (entries: Entry[]) => entries.filter(({ match }) => !match)

function join(old: Entry, now: Entry): void {
  old.match = now
  now.match = old
}

function treeOf(items: Item[]): { all: Entry[]; roots: Entry[] } {
  const all = items.map((fields, position): Entry => {
    return { fields, position, text: withoutNumbering(fields.content), children: [] }
  })
  const roots: Entry[] = []
  const parents = parentsIn(items)
  for (const entry of all) {
    entry.parent = all[parents[entry.position] ?? -1]
    const siblings = entry.parent?.children ?? roots
    siblings.push(entry)
  }
  return { all, roots }
}

/** The entries of both lists that have a key in common. */
function sharing(olds: Entry[], nows: Entry[], keyOf: (entry: Entry) => string | undefined): [Entry[], Entry[]][] {
  const byKey = groupBy(olds, keyOf)
  return [...groupBy(nows, keyOf)].flatMap(([key, same]) => {
    const earlier = key === undefined ? undefined : byKey.get(key)
    return earlier ? [[earlier, same]] : []
  })
}

/** Joins the entries that are the only ones with their key, on both sides. */
function joinUnique(groups: [Entry[], Entry[]][], allows: typeof couldBecome = () => true): void {
  for (const [[old, otherOld], [now, otherNow]] of groups) {
    if (old && now && !otherOld && !otherNow && !old.match && !now.match && allows(old, now)) join(old, now)
  }
}

function markGaps(olds: Entry[], nows: Entry[]): void {
  const mark = (siblings: Entry[], others: Set<Entry>, nameOf: (anchor: Entry) => number | undefined) => {
    const gap: Entry[] = []
    let above: number | undefined
    for (const entry of [...siblings, undefined]) {
      if (entry && !entry.match) gap.push(entry)
      if (entry && !(entry.match && others.has(entry.match))) continue
      const below = entry && nameOf(entry)
      for (const inGap of gap.splice(0)) inGap.gap = `${above} ${below}`
      above = below
    }
  }
  mark(olds, new Set(nows), ({ position }) => position)
  mark(nows, new Set(olds), ({ match }) => match?.position)
}

/** Siblings with one text are told apart by their neighbours and their progress. */
function joinTwins(olds: Entry[], nows: Entry[]): void {
  const hasSameCount = olds.length === nows.length
  for (const [before, after] of sharing(olds, nows, ({ gap }) => gap)) {
    const isInStep = before.length === after.length && before.every((old, at) => couldBecome(old, after[at] as Entry))
    if (isInStep) before.forEach((old, at) => join(old, after[at] as Entry))
  }
  const [before, after] = [unmatched(olds), unmatched(nows)]
  if (hasSameCount)
    joinUnique(
      sharing(before, after, ({ fields }) => fields.status),
      haveSameStages(before, after),
    )
  if (before.length * after.length > MAX_COMPARISONS) return
  const pairs = unmatched(before).flatMap((old) =>
    unmatched(after).flatMap((now) => (couldBecome(old, now) ? { old, now } : [])),
  )
  const [byOld, byNow] = [groupBy(pairs, ({ old }) => old), groupBy(pairs, ({ now }) => now)]
  for (const { old, now } of pairs) if (byOld.get(old)?.length === 1 && byNow.get(now)?.length === 1) join(old, now)
}

/** Where no twin has made progress, each can only be the one with its status. */
function haveSameStages(olds: Entry[], nows: Entry[]): () => boolean {
  const [before, after] = [olds, nows].map((twins) => twins.map(stageOf).sort().join())
  return () => before === after
}

function joinByText(olds: Entry[], nows: Entry[]): void {
  const groups = sharing(unmatched(olds), unmatched(nows), ({ text }) => text)
  joinUnique(groups)
  const twins = groups.filter(([before, after]) => before.length + after.length > 2)
  if (twins.length > 0) markGaps(olds, nows)
  for (const [before, after] of twins) joinTwins(before, after)
}

/** A chore comes in every phase, so one in another phase is not the same one moved. */
const couldHaveMoved = (old: Entry, now: Entry) =>
  couldBecome(old, now) && !(old.parent && now.parent && isChore(wordsOf(now.fields)))

const likenessOf = (a: Entry, b: Entry) => likeness(wordsOf(a.fields), wordsOf(b.fields))

/** The one entry that is more like `entry` than all the others are. */
function closestTo(entry: Entry, others: Entry[]): Entry | undefined {
  const scores = others.map((other) => likenessOf(entry, other))
  const best = scores.reduce((a, b) => Math.max(a, b), 0)
  return best > 0 && scores.indexOf(best) === scores.lastIndexOf(best) ? others[scores.indexOf(best)] : undefined
}

/** It gains words or loses some. With one word in the place of another, "Add login" and "Add logout" would be one task. */
function isRewording(old: Entry, now: Entry): boolean {
  const [before, after] = [wordsOf(old.fields), wordsOf(now.fields)]
  if (!couldBecome(old, now) || !(includesAll(before, after) || includesAll(after, before))) return false
  return old.gap === now.gap || likeness(before, after) >= MIN_MOVED_LIKENESS
}

/** Each must be the other's closest among all its siblings, since in a list of like titles, likeness says nothing. */
function joinReworded(olds: Entry[], nows: Entry[]): void {
  const [before, after] = [unmatched(olds), unmatched(nows)]
  if (before.length === 0 || after.length * (olds.length + nows.length) > MAX_COMPARISONS) return
  markGaps(olds, nows)
  for (const now of after) {
    const old = closestTo(now, olds)
    if (old && !old.match && isRewording(old, now) && closestTo(old, nows) === now) join(old, now)
  }
}

/** Runs the steps on these siblings, and then on the children of each pair that is known. */
function joinDownwards(olds: Entry[], nows: Entry[], steps: (typeof joinByText)[]): void {
  if (olds.length > 0) for (const step of steps) step(olds, nows)
  for (const { match, children } of nows) if (children.length > 0) joinDownwards(match?.children ?? [], children, steps)
}

/** For each item of a whole-list write, the earlier task that it continues. */
export function matchItems(earlier: Task[], items: Item[]): (Task | undefined)[] {
  const [before, after] = [treeOf(earlier), treeOf(items)]
  const idOf = ({ fields: { id } }: Entry) => (id === undefined || COUNTED_ID.test(id) ? undefined : id)
  joinUnique(sharing(before.all, after.all, idOf), (old, now) => couldBecome(old, now) || likenessOf(old, now) > 0)
  joinDownwards(before.roots, after.roots, [joinByText])
  if (unmatched(before.all).length > 0 && unmatched(after.all).length > 0) {
    joinUnique(
      sharing(before.all, after.all, ({ text }) => text),
      couldHaveMoved,
    )
    joinDownwards(before.roots, after.roots, [joinByText, joinReworded])
  }
  return after.all.map(({ match }) => match && earlier[match.position])
}

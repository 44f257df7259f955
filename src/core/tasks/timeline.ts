// When each agent worked on what.
import { ownerOf, UNKNOWN_OWNER } from './attribution'
import type { Span, TaskList } from './model'
import { standingsOf, type Standing } from './standing'
import { spansOf } from './timing'

export interface Bar {
  /** The name of the bar's lane. */
  name: string
  list: TaskList
  standing: Standing
  spans: Span[]
  from: number
  to: number
}

/** An agent's bars. Those that overlap in time lie in different rows. */
export interface Lane {
  name: string
  rows: Bar[][]
}

export interface Timeline {
  lanes: Lane[]
  from: number
  to: number
  /** Where a time lies, from 0 to 1. */
  place: (time: number) => number
  /** Long waits in which nothing ran. They are drawn short, or a night would dwarf the work. */
  cuts: Span[]
  /** Tasks that were begun, but whose time is not known. */
  untimed: number
  /** The oldest bars, over the limit. */
  omitted: number
}

const MAX_BARS = 400
const LONG_WAIT_MS = 15 * 60_000
/** The width of all the cuts together, as a share of the rest. */
const CUTS_SHARE = 0.08

function packed(bars: Bar[]): Bar[][] {
  const rows: Bar[][] = []
  for (const bar of bars) {
    const row = rows.find((some) => (some.at(-1)?.to ?? 0) <= bar.from)
    if (row) row.push(bar)
    else rows.push([bar])
  }
  return rows
}

function scaleOf(bars: Bar[]): Pick<Timeline, 'from' | 'to' | 'place' | 'cuts'> {
  const spans = bars.flatMap((bar) => bar.spans).sort((a, b) => a.from - b.from)
  const from = spans[0]?.from ?? 0
  const cuts: Span[] = []
  let to = from
  for (const span of spans) {
    if (span.from - to > LONG_WAIT_MS) cuts.push({ from: to, to: span.from })
    to = Math.max(to, span.to)
  }
  const kept = Math.max(1, to - from - cuts.reduce((sum, cut) => sum + cut.to - cut.from, 0))
  const cutWidth = (kept * CUTS_SHARE) / Math.max(2, cuts.length)
  const shortened = (time: number) =>
    cuts.reduce((sum, cut) => (time >= cut.to ? sum - (cut.to - cut.from) + cutWidth : sum), time - from)
  return { from, to, cuts, place: (time) => shortened(time) / (kept + cutWidth * cuts.length) }
}

/** `names` get a lane even with no bar in it. `self` is what the lists' own agent goes by. */
export function timelineOf(lists: TaskList[], names: string[], self: string, now: number): Timeline {
  const leaves = lists.flatMap((list) =>
    standingsOf(list).flatMap((standing) => (standing.rollUp ? [] : { list, standing })),
  )
  const all = leaves.flatMap(({ list, standing }) => {
    const { task } = standing
    // A task that is pending again has no owner, but its past work had one.
    const claimer = ownerOf({ ...task, status: 'in_progress' }, list, self)
    const fallback = claimer ?? (list.scope === 'session' ? self : UNKNOWN_OWNER)
    const spans = spansOf(task, now)
    return [...new Set(spans.map(({ owner }) => owner ?? fallback))].map((name) => {
      const own = spans.filter(({ owner }) => (owner ?? fallback) === name)
      return { name, list, standing, spans: own, from: own[0]?.from ?? 0, to: own.at(-1)?.to ?? 0 }
    })
  })
  const bars = all.sort((a, b) => a.from - b.from).slice(-MAX_BARS)
  const lanes = [...new Set([...names, ...bars.map(({ name }) => name)])].map((name) => ({
    name,
    rows: packed(bars.filter((bar) => bar.name === name)),
  }))
  const isUntimed = ({ task }: Standing) =>
    ['in_progress', 'completed'].includes(task.status) && spansOf(task, now).length === 0
  const untimed = leaves.filter(({ standing }) => isUntimed(standing)).length
  return { lanes, ...scaleOf(bars), untimed, omitted: all.length - bars.length }
}

// Lays a log out as flat rows: sub-agents' work folded under their calls, task calls into marks, and long replies in parts.
import type { Entry } from '../../core/log/entries'
import { partsOfReply, type Part } from '../../core/log/parts'
import type { TaskList } from '../../core/tasks/model'
import { standingsOf, type Standing } from '../../core/tasks/standing'
import { groupBy } from '../../core/group-by'
import { runsIn, summaryOfReads, type Run } from './runs'

export type Reply = Extract<Entry, { kind: 'text' | 'thinking' }>

/** A run of calls, which one line stands for. */
export interface Fold {
  key: string
  count: number
  isOpen: boolean
}

export type Row = { key: string; depth: number } & (
  | { kind: 'entry'; entry: Entry; isOpen: boolean; ownList?: TaskList }
  | { kind: 'reply'; reply: Reply; parts: Part[]; index: number }
  | { kind: 'mark'; listId: string; standing: Standing; fold?: Fold }
  /** With no `summary`, it stands for task calls. */
  | { kind: 'fold'; fold: Fold; summary?: string }
  /** What follows came while the agent was out of view. */
  | { kind: 'new' }
  /** Stands for the turns that a rewind left behind. `fold` counts their prompts. */
  | { kind: 'abandoned'; fold: Fold; prompt: string }
)

export const NEW_KEY = 'new'
export const entryKey = ({ id }: Pick<Entry, 'id'>) => `entry:${id}`
export const partKey = (entryId: number, part = 0) => entryKey({ id: entryId }) + (part ? `:${part}` : '')
const foldKey = (first: Entry) => `fold:${first.id}`
export const abandonedKey = ({ abandonedWith }: Entry) => `abandoned:${abandonedWith}`
/** The same in every tab, so that one tab can name a place in another. */
export const markKey = (callId: string | undefined, taskId: string) => `task:${callId}:${taskId}`

/** The key of the run that an entry is folded into, if it is in one. */
export function foldKeyOf(entries: Entry[], entry: Entry, firstNewId?: number): string | undefined {
  const own = entries.filter(
    ({ parentCallId, abandonedWith }) => parentCallId === entry.parentCallId && abandonedWith === entry.abandonedWith,
  )
  const run = runsIn(own, firstNewId).find((some) => some.entries.includes(entry))
  return run?.of && foldKey(run.entries[0])
}

export function layOutLog(entries: Entry[], lists: TaskList[], opened: string[], firstNewId?: number): Row[] {
  const openKeys = new Set(opened)
  const byParent = groupBy(entries, (entry) => entry.parentCallId)
  const ownLists = new Map(lists.map((list) => [list.subagent?.callId, list]))
  const begun = lists.flatMap((list) =>
    standingsOf(list).flatMap((standing) => {
      const { id, beganAtCall } = standing.task
      return beganAtCall ? { key: markKey(beganAtCall, id), listId: list.id, standing } : []
    }),
  )
  const marksByCall = groupBy(
    [...new Map(begun.map((mark) => [mark.key, mark])).values()],
    ({ standing }) => standing.task.beganAtCall,
  )
  const rows: Row[] = []

  function addEntry(entry: Entry, depth: number): void {
    if (entry.kind === 'text') {
      const parts = partsOfReply(entry)
      for (const index of parts.keys())
        rows.push({ kind: 'reply', key: partKey(entry.id, index), depth, reply: entry, parts, index })
      return
    }
    const key = entryKey(entry)
    const isOpen = openKeys.has(key)
    const callId = entry.kind === 'tool' ? entry.callId : undefined
    rows.push({ kind: 'entry', key, depth, entry, isOpen, ownList: callId ? ownLists.get(callId) : undefined })
    if (callId && isOpen) addAgent(callId, depth + 1)
  }

  function addRun({ of, entries: calls }: Run, depth: number): void {
    const [first] = calls
    if (first.id === firstNewId) rows.push({ kind: 'new', key: NEW_KEY, depth: 0 })
    const marks = of ? calls.flatMap((call) => (call.kind === 'tool' && marksByCall.get(call.callId)) || []) : []
    if (marks.length === 0 && calls.length === 1) return addEntry(first, depth)

    const key = foldKey(first)
    const fold = { key, count: calls.length, isOpen: openKeys.has(key) }
    const summary = of === 'reads' ? summaryOfReads(calls) : undefined
    if (marks.length === 0) rows.push({ kind: 'fold', key, depth, fold, summary })
    for (const mark of marks)
      rows.push({ kind: 'mark', depth, ...mark, fold: mark === marks.at(-1) ? fold : undefined })
    if (fold.isOpen) for (const call of calls) addEntry(call, depth + 1)
  }

  function addAgent(parentCallId: string | undefined, depth: number): void {
    const own = byParent.get(parentCallId) ?? []
    // Taken out, so that a call that names itself as its parent cannot loop.
    byParent.delete(parentCallId)
    if (parentCallId !== undefined) return addEntries(own, depth)
    const abandoned = groupBy(own, ({ abandonedWith }) => abandonedWith)
    const live: Entry[] = []
    for (const entry of own) {
      const together = entry.abandonedWith === undefined ? undefined : abandoned.get(entry.abandonedWith)
      if (!together) live.push(entry)
      if (entry !== together?.[0]) continue
      addEntries(live.splice(0), depth)
      addAbandoned(entry, together)
    }
    addEntries(live, depth)
  }

  function addAbandoned(first: Entry, entries: Entry[]): void {
    const key = abandonedKey(first)
    const prompts = entries.flatMap((entry) => (entry.kind === 'prompt' ? entry.text : []))
    const fold = { key, count: Math.max(1, prompts.length), isOpen: openKeys.has(key) }
    rows.push({ kind: 'abandoned', key, depth: 0, fold, prompt: prompts[0] ?? '' })
    if (fold.isOpen) addEntries(entries, 1)
  }

  function addEntries(own: Entry[], depth: number): void {
    for (const run of runsIn(own, firstNewId)) addRun(run, depth)
  }

  addAgent(undefined, 0)
  return rows
}

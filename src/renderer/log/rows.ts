// Lays a log out as flat rows: sub-agents' work folded under their calls, and task calls folded into marks.
import { isTaskTool } from '../../core/formats/claude/task-calls'
import type { Entry, ToolEntry } from '../../core/log/entries'
import type { TaskList } from '../../core/tasks/model'
import { standingsOf, type Standing } from '../../core/tasks/standing'
import { groupBy } from '../../core/group-by'

/** A run of task calls, which one line stands for. */
export interface Fold {
  key: string
  count: number
  isOpen: boolean
}

export type Row = { key: string; depth: number } & (
  | { kind: 'entry'; entry: Entry; isOpen: boolean; ownList?: TaskList }
  | { kind: 'mark'; standing: Standing; fold?: Fold }
  | { kind: 'fold'; fold: Fold }
  /** Stands for the turns that a rewind left behind. `fold` counts their prompts. */
  | { kind: 'abandoned'; fold: Fold; prompt: string }
)

export const entryKey = ({ id }: Pick<Entry, 'id'>) => `entry:${id}`
const foldKey = (first: Entry) => `fold:${first.id}`
export const abandonedKey = ({ abandonedWith }: Entry) => `abandoned:${abandonedWith}`
/** The same in every tab, so that one tab can name a place in another. */
export const markKey = (callId: string | undefined, taskId: string) => `task:${callId}:${taskId}`

/** A refused task call is news, and keeps its own line. */
function isBookkeeping(entry: Entry): entry is ToolEntry {
  if (entry.kind !== 'tool' || (entry.state !== 'done' && entry.state !== 'running')) return false
  if (entry.name !== 'ToolSearch') return entry.isBookkeeping === true
  return entry.target.replace('select:', '').split(',').every(isTaskTool)
}

/** The key of the run of task calls that an entry is folded into, if it is one of them. */
export function foldKeyOf(entries: Entry[], entry: Entry): string | undefined {
  let first: Entry | undefined
  for (let index = entries.lastIndexOf(entry); index >= 0; index--) {
    const earlier = entries[index]
    if (!earlier || earlier.parentCallId !== entry.parentCallId) continue
    if (!isBookkeeping(earlier)) break
    first = earlier
  }
  return first && foldKey(first)
}

export function layOutLog(entries: Entry[], lists: TaskList[], opened: string[]): Row[] {
  const openKeys = new Set(opened)
  const byParent = groupBy(entries, (entry) => entry.parentCallId)
  const ownLists = new Map(lists.map((list) => [list.subagent?.callId, list]))
  const begun = lists.flatMap(standingsOf).filter(({ task }) => task.beganAtCall)
  const byKey = new Map(begun.map((standing) => [markKey(standing.task.beganAtCall, standing.task.id), standing]))
  const marksByCall = groupBy(
    [...byKey].map(([key, standing]) => ({ key, standing })),
    ({ standing }) => standing.task.beganAtCall,
  )
  const rows: Row[] = []

  function addEntry(entry: Entry, depth: number): void {
    const key = entryKey(entry)
    const isOpen = openKeys.has(key)
    const callId = entry.kind === 'tool' ? entry.callId : undefined
    rows.push({ kind: 'entry', key, depth, entry, isOpen, ownList: callId ? ownLists.get(callId) : undefined })
    if (callId && isOpen) addAgent(callId, depth + 1)
  }

  function addRun(calls: ToolEntry[], depth: number): void {
    const [first] = calls
    if (!first) return
    const key = foldKey(first)
    const fold = { key, count: calls.length, isOpen: openKeys.has(key) }
    const marks = calls.flatMap(({ callId }) => marksByCall.get(callId) ?? [])
    if (marks.length === 0 && calls.length === 1) return addEntry(first, depth)

    if (marks.length === 0) rows.push({ kind: 'fold', key, depth, fold })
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
    const run: ToolEntry[] = []
    for (const entry of own) {
      if (isBookkeeping(entry)) {
        run.push(entry)
      } else {
        addRun(run.splice(0), depth)
        addEntry(entry, depth)
      }
    }
    addRun(run, depth)
  }

  addAgent(undefined, 0)
  return rows
}

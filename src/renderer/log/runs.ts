// Neighbouring calls that one line stands for: those of the task list, and those that only look around.
import { isTaskTool } from '../../core/formats/claude/task-calls'
import type { Entry } from '../../core/log/entries'
import { capitalised, plural } from '../../core/text'

const SEARCHES = ['Grep', 'Glob', 'LS']

export interface Run {
  /** Absent for an entry that stands by itself. */
  of?: 'tasks' | 'reads'
  entries: [Entry, ...Entry[]]
}

/** A call that was refused, or that waits for an answer, is news, and keeps its own line. */
function kindOf(entry: Entry): Run['of'] {
  if (entry.kind !== 'tool' || (entry.state !== 'done' && entry.state !== 'running')) return undefined
  if (entry.name === 'Read' || SEARCHES.includes(entry.name)) return 'reads'
  const loadsTaskTools = entry.name === 'ToolSearch' && entry.target.replace('select:', '').split(',').every(isTaskTool)
  return entry.isBookkeeping || loadsTaskTools ? 'tasks' : undefined
}

/** Of one agent's entries. What it thought between two reads goes with them. No run crosses into the entry `breakAt`. */
export function runsIn(entries: Entry[], breakAt?: number): Run[] {
  const runs: Run[] = []
  for (const [index, entry] of entries.entries()) {
    const [last, next] = [runs.at(-1), entries[index + 1]]
    const isBetweenReads = entry.kind === 'thinking' && last?.of === 'reads' && next && kindOf(next) === 'reads'
    const of = isBetweenReads ? 'reads' : kindOf(entry)
    if (of && of === last?.of && entry.id !== breakAt) last.entries.push(entry)
    else runs.push({ of, entries: [entry] })
  }
  return runs
}

const times = (count: number) => ['once', 'twice'][count - 1] ?? `${count} times`

export function summaryOfReads(entries: Entry[]): string {
  const calls = entries.filter((entry) => entry.kind === 'tool')
  const files = new Set(calls.flatMap(({ name, target }) => (name === 'Read' ? target : []))).size
  const searches = calls.filter(({ name }) => name !== 'Read').length
  const parts = [files > 0 && `read ${plural(files, 'file')}`, searches > 0 && `searched ${times(searches)}`]
  return capitalised(parts.filter(Boolean).join(', '))
}

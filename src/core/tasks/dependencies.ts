import { memoised } from '../memoised'
import { isClosed, type Task } from './model'
import { taskOf } from './task-index'

export interface Dependencies {
  /** Blockers that exist and are still open. */
  waitsFor: string[]
  /** Blockers that the list does not have. They block nothing. */
  missing: string[]
  /** The open tasks that wait for this one. */
  unblocks: string[]
  /** The same number for all tasks that wait for one another. */
  cycle?: number
}

type Edges = Map<string, string[]>

const NONE: string[] = []

/** A task with no such edge has no entry, since most tasks of a long list have none. */
function edgesAmong(tasks: Task[], counts: (task: Task) => boolean): { blockers: Edges; blocked: Edges } {
  const isAmong = (id: string) => {
    const task = taskOf(tasks, id)
    return task !== undefined && counts(task)
  }
  const blockers: Edges = new Map()
  const blocked: Edges = new Map()
  tasks.forEach((task) => {
    if (task.blockedBy.length === 0 || !counts(task)) return
    const others = task.blockedBy.filter(isAmong)
    blockers.set(task.id, others)
    for (const other of others) {
      if (!blocked.has(other)) blocked.set(other, [])
      blocked.get(other)?.push(task.id)
    }
  })
  return { blockers, blocked }
}

const allEdges = memoised((tasks: Task[]) => edgesAmong(tasks, () => true))
const openEdges = memoised((tasks: Task[]) => edgesAmong(tasks, (task) => !isClosed(task)))

/** The unseen tasks that `start` leads to, each after all that it leads to. Not recursive: a chain can be 10,000 long. */
function walk(start: string, edges: Edges, seen: Set<string>): string[] {
  if (seen.has(start)) return []
  seen.add(start)
  const finished: string[] = []
  const path = [{ id: start, next: 0 }]
  for (let top = path.at(-1); top; top = path.at(-1)) {
    const id = edges.get(top.id)?.[top.next++]
    if (id === undefined) {
      finished.push(top.id)
      path.pop()
    } else if (!seen.has(id)) {
      seen.add(id)
      path.push({ id, next: 0 })
    }
  }
  return finished
}

/** Kosaraju's algorithm. */
function tasksInCycles(blockers: Edges, blocked: Edges): Map<string, number> {
  // A task that blocks nothing is in no cycle.
  const waiting = [...blockers.keys()]
  const [ordered, grouped] = [new Set<string>(), new Set(waiting.filter((id) => !blocked.has(id)))]
  const order = waiting.filter((id) => blocked.has(id)).flatMap((id) => walk(id, blockers, ordered))
  const groups = order.reverse().map((id) => walk(id, blocked, grouped))
  const cycles = groups.filter(([id = '', other]) => other !== undefined || blockers.get(id)?.includes(id))
  return new Map(cycles.flatMap((group, index) => group.map((id) => [id, index])))
}

export function dependenciesIn(tasks: Task[]): (task: Task) => Dependencies {
  const isMissing = (id: string) => !taskOf(tasks, id)
  const { blockers, blocked } = openEdges(tasks)
  const inCycles = tasksInCycles(blockers, blocked)
  return ({ id, blockedBy }) => ({
    waitsFor: blockers.get(id) ?? NONE,
    missing: blockedBy.length > 0 ? blockedBy.filter(isMissing) : NONE,
    unblocks: blocked.get(id) ?? NONE,
    cycle: inCycles.get(id),
  })
}

/** The longest run of open tasks in which each waits for the one before. Empty if none waits. Cycles have no length. */
export function longestOpenChain(tasks: Task[]): string[] {
  const all = openEdges(tasks)
  const inCycles = tasksInCycles(all.blockers, all.blocked)
  const { blockers } = edgesAmong(tasks, (task) => !isClosed(task) && !inCycles.has(task.id))
  const links = new Map<string, { id: string; length: number; previous?: string }>()
  const longestOf = (ids: string[]) => ids.flatMap((id) => links.get(id) ?? []).sort((a, b) => b.length - a.length)[0]

  const seen = new Set<string>()
  for (const id of [...blockers.keys()].flatMap((start) => walk(start, blockers, seen))) {
    const previous = longestOf(blockers.get(id) ?? [])
    links.set(id, { id, length: (previous?.length ?? 0) + 1, previous: previous?.id })
  }
  const chain: string[] = []
  for (let id = longestOf([...blockers.keys()])?.id; id !== undefined; id = links.get(id)?.previous) chain.push(id)
  return chain.length > 1 ? chain.reverse() : []
}

/** All that a task depends on and all that depends on it, however indirectly, done or not. */
export function chainOf(id: string, tasks: Task[]): { before: Set<string>; after: Set<string> } {
  const { blockers, blocked } = allEdges(tasks)
  const reach = (edges: Edges) => new Set(walk(id, edges, new Set()).filter((other) => other !== id))
  return { before: reach(blockers), after: reach(blocked) }
}

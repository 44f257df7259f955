import { memoised } from '../memoised'
import { isClosed, type Task } from './model'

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

const edgesAmong = memoised((tasks: Task[]): { blockers: Edges; blocked: Edges } => {
  const blocked: Edges = new Map(tasks.map(({ id }) => [id, []]))
  const blockers: Edges = new Map(
    tasks.map(({ id, blockedBy }) => [id, blockedBy.filter((other) => blocked.has(other))]),
  )
  for (const [id, others] of blockers) for (const other of others) blocked.get(other)?.push(id)
  return { blockers, blocked }
})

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
  const [ordered, grouped] = [new Set<string>(), new Set<string>()]
  const order = [...blockers.keys()].flatMap((id) => walk(id, blockers, ordered))
  const groups = order.reverse().map((id) => walk(id, blocked, grouped))
  const cycles = groups.filter(([id = '', other]) => other !== undefined || blockers.get(id)?.includes(id))
  return new Map(cycles.flatMap((group, index) => group.map((id) => [id, index])))
}

export function dependenciesIn(tasks: Task[]): (task: Task) => Dependencies {
  const ids = new Set(tasks.map(({ id }) => id))
  const { blockers, blocked } = edgesAmong(tasks.filter((task) => !isClosed(task)))
  const inCycles = tasksInCycles(blockers, blocked)
  return ({ id, blockedBy }) => ({
    waitsFor: blockers.get(id) ?? [],
    missing: blockedBy.filter((other) => !ids.has(other)),
    unblocks: blocked.get(id) ?? [],
    cycle: inCycles.get(id),
  })
}

/** The longest run of open tasks in which each waits for the one before. Empty if none waits. Cycles have no length. */
export function longestOpenChain(tasks: Task[]): string[] {
  const open = tasks.filter((task) => !isClosed(task))
  const all = edgesAmong(open)
  const inCycles = tasksInCycles(all.blockers, all.blocked)
  const { blockers } = edgesAmong(open.filter(({ id }) => !inCycles.has(id)))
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
  const { blockers, blocked } = edgesAmong(tasks)
  const reach = (edges: Edges) => new Set(walk(id, edges, new Set()).filter((other) => other !== id))
  return { before: reach(blockers), after: reach(blocked) }
}

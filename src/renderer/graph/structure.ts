// Which tasks and edges of a graph are drawn.

/** Each task's id, with the ids of its blockers. */
export type Structure = [id: string, blockedBy: string[]][]

const MAX_TASKS = 200
/** Limits on the columns that all edges cross, since both layout time and clutter grow with that. */
const MAX_CROSSED = { whole: 300, reduced: 1_000 }
const NEIGHBOURHOOD = { tasks: 40, edges: 150 }

export function neighboursIn(structure: Structure): Map<string, string[]> {
  const neighbours = new Map(structure.map(([id, blockers]) => [id, [...blockers]]))
  for (const [id, blockers] of structure) for (const blocker of blockers) neighbours.get(blocker)?.push(id)
  return neighbours
}

/** For each task, its column and all that it waits for. An edge that closes a cycle is not followed. */
function survey(structure: Structure) {
  const blockersOf = new Map(structure)
  const known = new Map<string, { column: number; before: Set<string> }>()
  function visit(id: string) {
    const found = known.get(id) ?? { column: 0, before: new Set<string>() }
    if (known.has(id)) return found
    known.set(id, found)
    for (const blocker of blockersOf.get(id) ?? []) {
      const { column, before } = visit(blocker)
      found.column = Math.max(found.column, column + 1)
      for (const other of [blocker, ...before]) found.before.add(other)
    }
    return found
  }
  return visit
}

function columnsCrossed(structure: Structure): number {
  const at = survey(structure)
  return structure.reduce(
    (sum, [id, blockers]) => blockers.reduce((own, blocker) => own + Math.abs(at(id).column - at(blocker).column), sum),
    0,
  )
}

/** Leaves out each edge that others imply, if there are too many to read. */
export function simplified(structure: Structure): Structure {
  if (columnsCrossed(structure) <= MAX_CROSSED.whole) return structure
  const at = survey(structure)
  const implies = (other: string, blocker: string) =>
    at(other).column > at(blocker).column && at(other).before.has(blocker)
  return structure.map(([id, blockers]) => [
    id,
    blockers.filter((blocker) => !blockers.some((other) => implies(other, blocker))),
  ])
}

export const isTooLarge = (structure: Structure) =>
  structure.length > MAX_TASKS || columnsCrossed(simplified(structure)) > MAX_CROSSED.reduced

/** The tasks nearest to `centre` along edges in either direction and, where those are few, in the list. */
export function neighbourhood(structure: Structure, centre: string): Structure {
  const neighbours = neighboursIn(structure)
  const near = new Set([centre])
  let edges = 0
  const add = (id: string) => {
    if (near.has(id) || near.size >= NEIGHBOURHOOD.tasks || edges >= NEIGHBOURHOOD.edges) return
    edges += neighbours.get(id)?.filter((other) => near.has(other)).length ?? 0
    near.add(id)
  }
  for (const id of near) neighbours.get(id)?.forEach(add)
  const start = Math.min(
    structure.findIndex(([id]) => id === centre) - NEIGHBOURHOOD.tasks / 2,
    structure.length - NEIGHBOURHOOD.tasks,
  )
  for (const [id] of structure.slice(Math.max(0, start))) add(id)
  return structure.flatMap(([id, blockers]): Structure =>
    near.has(id) ? [[id, blockers.filter((other) => near.has(other))]] : [],
  )
}

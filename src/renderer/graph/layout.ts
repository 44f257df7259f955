// Where each task of a dependency graph lies. It depends on ids and edges alone, so a status moves nothing.
import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel } from '@dagrejs/dagre'
import { neighboursIn, type Structure } from './structure'

export const NODE = { width: 228, height: 60 }
const GAP = { across: 64, down: 18 }
const MARGIN = 12

export interface Point {
  x: number
  y: number
}

export interface Layout {
  /** Top left corners. */
  nodes: Map<string, Point>
  edges: { from: string; to: string; points: Point[] }[]
  width: number
  height: number
}

function route(from: Point, to: Point, bends: Point[]): Point[] {
  const [start, end] = [
    { x: from.x + NODE.width, y: from.y + NODE.height / 2 },
    { x: to.x, y: to.y + NODE.height / 2 },
  ]
  if (to.x > from.x) {
    // Level at both ends, so that an arrow meets its task squarely. A bend between neighbouring columns only adds a kink.
    const [out, into] = [
      { ...start, x: start.x + GAP.across / 2 },
      { ...end, x: end.x - GAP.across / 2 },
    ]
    const passes = bends
      .filter((_, index) => index % 2 === 1)
      .flatMap(({ x, y }) => [-1, 1].map((side) => ({ x: x + (side * (NODE.width + GAP.across)) / 2, y })))
    return [start, out, ...passes, into, end]
  }
  // An edge of a cycle runs back, beneath the tasks.
  const y = Math.max(from.y, to.y) + NODE.height + GAP.down / 2
  const [right, left] = [start.x + GAP.across / 2, end.x - GAP.across / 2]
  return [
    start,
    { ...start, x: right },
    { x: right, y },
    { x: start.x, y },
    { x: end.x, y },
    { x: left, y },
    { ...end, x: left },
    end,
  ]
}

export function layOutGraph(structure: Structure): Layout {
  const neighbours = neighboursIn(structure)
  const isLinked = (id: string) => (neighbours.get(id)?.length ?? 0) > 0
  // An id can be any text, and the library keeps its nodes in plain objects.
  const nameOf = (id: string) => `task ${id}`
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>()
  const marginx = MARGIN + (structure.some(([, blockers]) => blockers.length > 0) ? GAP.across / 4 : 0)
  graph.setGraph({ rankdir: 'LR', ranksep: GAP.across, nodesep: GAP.down, edgesep: 8, marginx, marginy: MARGIN })
  const links = structure.flatMap(([to, blockers]) => blockers.map((from) => ({ from, to })))
  for (const [id] of structure) if (isLinked(id)) graph.setNode(nameOf(id), { ...NODE })
  for (const { from, to } of links) if (from !== to) graph.setEdge(nameOf(from), nameOf(to), {})
  if (graph.nodeCount() > 0) layout(graph)

  // Tasks with no dependencies would make one endless column. They go in rows beneath the rest.
  const { width = 0, height = 0 } = graph.graph()
  const loose = structure.map(([id]) => id).filter((id) => !isLinked(id))
  const columns = Math.max(4, Math.ceil(Math.sqrt(loose.length / 2)))
  const nodes = new Map<string, Point>()
  for (const [id] of structure) {
    const index = loose.indexOf(id)
    const { x = 0, y = 0 } = index === -1 ? graph.node(nameOf(id)) : {}
    const inGrid = {
      x: marginx + (index % columns) * (NODE.width + GAP.down),
      y: height + MARGIN + Math.floor(index / columns) * (NODE.height + GAP.down),
    }
    nodes.set(id, index === -1 ? { x: x - NODE.width / 2, y: y - NODE.height / 2 } : inGrid)
  }

  const cornerOf = (id: string) => nodes.get(id) ?? { x: 0, y: 0 }
  const edges = links.map(({ from, to }) => {
    const bends = from === to ? [] : (graph.edge(nameOf(from), nameOf(to)).points?.slice(1, -1) ?? [])
    return { from, to, points: route(cornerOf(from), cornerOf(to), bends) }
  })
  const corners = [...nodes.values()]
  return {
    nodes,
    edges,
    width: Math.max(width, ...corners.map(({ x }) => x + NODE.width + marginx)),
    height: Math.max(height, ...corners.map(({ y }) => y + NODE.height + MARGIN)),
  }
}

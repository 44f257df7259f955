import type { Layout } from './layout'

/** The tasks one edge away, from top to bottom. */
export function along({ nodes, edges }: Layout, id: string, side: 'blockers' | 'blocked'): string[] {
  const ids = edges.flatMap(({ from, to }) =>
    from === to ? [] : side === 'blockers' ? (to === id ? from : []) : from === id ? to : [],
  )
  return ids.sort((a, b) => (nodes.get(a)?.y ?? 0) - (nodes.get(b)?.y ?? 0))
}

/** Of `candidates`, the one that is most nearly in line with `id` in the direction given, and then the nearest. */
export function nearest(
  { nodes }: Layout,
  id: string,
  candidates: string[],
  axis: 'x' | 'y',
  step?: 1 | -1,
): string | undefined {
  const origin = nodes.get(id)
  const across = axis === 'x' ? 'y' : 'x'
  const scored = candidates.flatMap((other) => {
    const point = nodes.get(other)
    if (!origin || !point || (step && Math.sign(point[axis] - origin[axis]) !== step)) return []
    return { other, score: Math.abs(point[across] - origin[across]) * 100 + Math.abs(point[axis] - origin[axis]) }
  })
  return scored.sort((a, b) => a.score - b.score)[0]?.other
}

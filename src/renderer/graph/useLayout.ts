import { useMemo, useState } from 'react'
import type { Placed } from '../tasks/placed'
import { layOutGraph } from './layout'
import { isTooLarge, neighbourhood, neighboursIn, simplified, type Structure } from './structure'

/** Returns the same object for as long as the value's JSON stays the same. */
function useSteady<Value>(value: Value): Value {
  const json = JSON.stringify(value)
  return useMemo(() => JSON.parse(json) as Value, [json])
}

/** The whole graph or, where that is too large, the part around the selected task. */
export function useLayout(tasks: Placed[], selectedId: string) {
  const ids = new Set(tasks.map(({ standing }) => standing.task.id))
  const whole = useSteady<Structure>(
    tasks.map(({ standing: { task } }) => [task.id, task.blockedBy.filter((id) => ids.has(id))]),
  )
  const isPart = useMemo(() => isTooLarge(whole), [whole])

  const [centre, setCentre] = useState(selectedId)
  const shown = useSteady(useMemo(() => (isPart ? neighbourhood(whole, centre) : whole), [whole, isPart, centre]))
  const layout = useMemo(() => layOutGraph(simplified(shown)), [shown])
  const neighbours = useMemo(() => neighboursIn(whole), [whole])
  // The part moves on only when the selection reaches its rim.
  const isAtRim = [selectedId, ...(neighbours.get(selectedId) ?? [])].some((id) => !layout.nodes.has(id))
  if (isPart && isAtRim && centre !== selectedId) setCentre(selectedId)
  const impliedEdges = shown.reduce((sum, [, blockers]) => sum + blockers.length, 0) - layout.edges.length
  return { layout, isPart, impliedEdges }
}

import { useMemo, useState } from 'react'
import { sameJson } from '../../core/json'
import { forecast, planOf, withBlockers } from '../../core/runs/plan'
import { blockersIn } from '../../core/steering/draft'
import { isInternal, type Task } from '../../core/tasks/model'

/** Which of a list's open tasks the person has chosen to run, which blockers they have typed, and what would come of that. */
export function usePlanDraft(tasks: Task[], suggested: string[], parallel: number) {
  // Kept as those left out, so that a task which the agent adds meanwhile is run.
  const [leftOut, setLeftOut] = useState(() => {
    const wanted = new Set(suggested)
    return new Set([...planOf(tasks).open.keys()].filter((id) => !wanted.has(id)))
  })
  const [typed, setTyped] = useState(new Map<string, string>())

  const byId = useMemo(() => new Map(tasks.map((task) => [task.id, task])), [tasks])
  const blockedBy = useMemo(() => {
    const edits = [...typed].map(([id, waitsFor]): [string, string[]] => [id, blockersIn({ waitsFor })])
    return Object.fromEntries(edits.filter(([id, ids]) => byId.has(id) && !sameJson(ids, byId.get(id)?.blockedBy)))
  }, [typed, byId])
  const edited = useMemo(() => withBlockers(tasks, blockedBy), [tasks, blockedBy])
  const open = useMemo(() => [...planOf(edited).open.values()].filter((task) => !isInternal(task)), [edited])
  const taskIds = useMemo(() => open.flatMap(({ id }) => (leftOut.has(id) ? [] : id)), [open, leftOut])
  const start = useMemo(() => forecast(edited, taskIds, parallel), [edited, taskIds, parallel])

  const [unknown] = Object.entries(blockedBy).flatMap(([id, blockers]) =>
    blockers
      .filter((blocker) => !byId.has(blocker) && !byId.get(id)?.blockedBy.includes(blocker))
      .map((blocker) => `Task ${id} cannot wait for ${blocker}: the list has no such task.`),
  )
  return {
    open,
    taskIds,
    blockedBy,
    start,
    refusal: unknown ?? (open.length > 0 && taskIds.length === 0 ? 'No task is chosen.' : start.refusal),
    taskWith: (id: string) => byId.get(id),
    isChosen: (id: string) => !leftOut.has(id),
    toggle: (id: string) =>
      setLeftOut(new Set(leftOut.has(id) ? [...leftOut].filter((other) => other !== id) : [...leftOut, id])),
    chooseAll: (isChosen: boolean) => setLeftOut(new Set(isChosen ? [] : open.map(({ id }) => id))),
    waitsForText: (id: string) => typed.get(id) ?? byId.get(id)?.blockedBy.join(', ') ?? '',
    typeWaitsFor: (id: string, text: string) => setTyped(new Map(typed).set(id, text)),
  }
}

export type PlanDraft = ReturnType<typeof usePlanDraft>

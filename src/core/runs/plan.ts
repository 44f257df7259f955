// Which tasks of a list wait for which, as a run sees it. Only tasks without children are work: a parent stands for its children.
import { memoised } from '../memoised'
import { dependenciesIn } from '../tasks/dependencies'
import { leavesUnder, outline, type TaskNode } from '../tasks/hierarchy'
import { isClosed, type Task } from '../tasks/model'
import { idList } from '../tasks/standing'

export interface Plan {
  /** The open tasks without children, in list order. Each is blocked by such tasks alone. */
  open: Map<string, Task>
  /** The tasks that wait for each. */
  dependants: Map<string, string[]>
}

/**
 * The tasks without children, each with the blockers of its parents too, and with a parent's children in its place.
 * It runs at each change of a list, so it loops, and copies only a task that differs: `flatMap` took several times as long.
 */
export const leavesOf = memoised((tasks: Task[]): Task[] => {
  const nodes = new Map<string, TaskNode>()
  for (const node of outline(tasks)) nodes.set(node.task.id, node)
  const isPlain = (id: string, at: number, ids: string[]) =>
    nodes.get(id)?.children.length === 0 && ids.indexOf(id) === at
  const leafOf = (leaf: TaskNode): Task => {
    if (!leaf.parent && leaf.task.blockedBy.every(isPlain)) return leaf.task
    const blockers = new Set<string>()
    for (let node: TaskNode | undefined = leaf; node; node = node.parent) {
      for (const id of node.task.blockedBy) {
        const blocker = nodes.get(id)
        if (blocker) for (const task of leavesUnder(blocker)) blockers.add(task.id)
      }
    }
    return { ...leaf.task, blockedBy: [...blockers] }
  }
  return [...nodes.values()].filter(({ children }) => children.length === 0).map(leafOf)
})

export const planOf = memoised((tasks: Task[]): Plan => {
  const leaves = leavesOf(tasks).filter((task) => !isClosed(task))
  const plan: Plan = { open: new Map(), dependants: new Map() }
  const isOpen = (id: string) => plan.dependants.has(id)
  for (const { id } of leaves) plan.dependants.set(id, [])
  for (const task of leaves) {
    const { id, blockedBy } = task
    plan.open.set(id, blockedBy.every(isOpen) ? task : { ...task, blockedBy: blockedBy.filter(isOpen) })
    for (const blocker of blockedBy) plan.dependants.get(blocker)?.push(id)
  }
  return plan
})

/** For each task, how many follow it in its longest chain. Not recursive: a chain can be 10,000 long. */
const chainLengths = memoised(({ open, dependants }: Plan): Map<string, number> => {
  const unmeasured = new Map<string, number>()
  const measured = [...open.keys()].filter((id) => dependants.get(id)?.length === 0)
  const lengths = new Map<string, number>()
  for (const id of measured) {
    for (const blocker of open.get(id)?.blockedBy ?? []) {
      lengths.set(blocker, Math.max(lengths.get(blocker) ?? 0, (lengths.get(id) ?? 0) + 1))
      const left = (unmeasured.get(blocker) ?? dependants.get(blocker)?.length ?? 0) - 1
      unmeasured.set(blocker, left)
      if (left === 0) measured.push(blocker)
    }
  }
  return lengths
})

/** The order in which ready tasks start: the longest chain first, since that decides when the run ends. */
export function byUrgency(ids: string[], plan: Plan): string[] {
  if (ids.length < 2) return ids
  const lengths = chainLengths(plan)
  return ids.toSorted((a, b) => (lengths.get(b) ?? 0) - (lengths.get(a) ?? 0))
}

/** Those of `ids` that wait for themselves, however indirectly. */
export function inCycles(ids: string[], { open }: Plan): string[] {
  const dependenciesOf = dependenciesIn([...open.values()])
  return ids.filter((id) => open.has(id) && dependenciesOf(open.get(id) as Task).cycle !== undefined)
}

/** The list with other blockers for some of its tasks. */
export const withBlockers = (tasks: Task[], blockedBy: Record<string, string[]>): Task[] =>
  tasks.map((task) => (Object.hasOwn(blockedBy, task.id) ? { ...task, blockedBy: blockedBy[task.id] ?? [] } : task))

/** The tasks as a Task list can hold them: numbered from 1, none cancelled and none begun. `ids` gives the new for the old. */
export function renumbered(original: Task[]): { tasks: Task[]; ids: Map<string, string> } {
  const kept = original.filter(({ status }) => status !== 'cancelled')
  const ids = new Map(kept.map(({ id }, at) => [id, `${at + 1}`]))
  const tasks = kept.map(({ content, description, activeForm, metadata, status, blockedBy }, at) => ({
    ...{ id: `${at + 1}`, content, description, activeForm, metadata },
    status: status === 'completed' ? status : 'pending',
    blockedBy: blockedBy.flatMap((id) => ids.get(id) ?? []),
  }))
  return { tasks, ids }
}

export interface Forecast {
  /** The tasks that start at once. */
  first: string[]
  /** For each chosen task, the open ones that it waits for. With none, one that is not `first` waits for a free worker. */
  waitsFor: Map<string, string[]>
  /** Why these tasks cannot be run. */
  refusal?: string
}

/** How a run of the chosen tasks would begin. */
export function forecast(tasks: Task[], chosen: string[], parallel: number): Forecast {
  const plan = planOf(tasks)
  const wanted = new Set(chosen)
  const ids = [...plan.open.keys()].filter((id) => wanted.has(id))
  const waitsFor = new Map(ids.map((id) => [id, plan.open.get(id)?.blockedBy ?? []]))
  const ready = ids.filter((id) => waitsFor.get(id)?.length === 0)
  const circular = inCycles(ids, plan)
  const refusal =
    ids.length === 0
      ? 'There is no open task to run.'
      : circular.length > 0
        ? `These tasks wait for one another in a cycle: ${idList(circular)}. Remove a blocker first.`
        : ready.length === 0
          ? 'No task could start: each waits for one that is not in the run.'
          : undefined
  return { first: byUrgency(ready, plan).slice(0, parallel), waitsFor, refusal }
}

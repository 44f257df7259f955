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

const lineageOf = (node: TaskNode): Task[] => (node.parent ? [node.task, ...lineageOf(node.parent)] : [node.task])

/** The tasks without children, each with the blockers of its parents too, and with a parent's children in its place. */
export const leavesOf = memoised((tasks: Task[]): Task[] => {
  const nodes = new Map(outline(tasks).map((node) => [node.task.id, node]))
  const leafIds = (id: string) => {
    const node = nodes.get(id)
    return node ? leavesUnder(node).map((leaf) => leaf.id) : []
  }
  const blockersOf = (node: TaskNode) => lineageOf(node).flatMap(({ blockedBy }) => blockedBy.flatMap(leafIds))
  return [...nodes.values()].flatMap((node) =>
    node.children.length > 0 ? [] : { ...node.task, blockedBy: [...new Set(blockersOf(node))] },
  )
})

export const planOf = memoised((tasks: Task[]): Plan => {
  const leaves = leavesOf(tasks).filter((task) => !isClosed(task))
  const dependants = new Map(leaves.map(({ id }): [string, string[]] => [id, []]))
  const open = leaves.map((task) => ({ ...task, blockedBy: task.blockedBy.filter((id) => dependants.has(id)) }))
  for (const { id, blockedBy } of open) for (const blocker of blockedBy) dependants.get(blocker)?.push(id)
  return { open: new Map(open.map((task) => [task.id, task])), dependants }
})

/** For each task, how many follow it in its longest chain. Not recursive: a chain can be 10,000 long. */
const chainLengths = memoised(({ open, dependants }: Plan): Map<string, number> => {
  const unmeasured = new Map([...dependants].map(([id, others]) => [id, others.length]))
  const measured = [...unmeasured].flatMap(([id, count]) => (count === 0 ? id : []))
  const lengths = new Map<string, number>()
  for (const id of measured) {
    for (const blocker of open.get(id)?.blockedBy ?? []) {
      lengths.set(blocker, Math.max(lengths.get(blocker) ?? 0, (lengths.get(id) ?? 0) + 1))
      const left = (unmeasured.get(blocker) ?? 0) - 1
      unmeasured.set(blocker, left)
      if (left === 0) measured.push(blocker)
    }
  }
  return lengths
})

/** The order in which ready tasks start: the longest chain first, since that decides when the run ends. */
export function byUrgency(ids: string[], plan: Plan): string[] {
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

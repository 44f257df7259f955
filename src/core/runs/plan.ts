// Which tasks of a list wait for which, as a run sees it. Only tasks without children are work: a parent stands for its children.
import { memoised } from '../memoised'
import { dependenciesIn } from '../tasks/dependencies'
import { taskOf } from '../tasks/task-index'
import { indentOf, leavesUnder, outline, type TaskNode } from '../tasks/hierarchy'
import { isClosed, isInternal, type Task } from '../tasks/model'
import { idList } from '../tasks/standing'

export interface Plan {
  /** The open tasks without children, in list order. Each is blocked by such tasks alone. */
  open: Map<string, Task>
}

// All of this runs at each change of a list, in code that is mostly cold. So it copies only a task that differs.

/** Whether the tasks are their own leaves, as most lists are. */
function isFlat(tasks: Task[]): boolean {
  const isPlain = (id: string, at: number, ids: string[]) => taskOf(tasks, id) && ids.indexOf(id) === at
  return tasks.every((task) => indentOf(task) === 0 && !isInternal(task) && task.blockedBy.every(isPlain))
}

/** The tasks without children, each with the blockers of its parents too, and with a parent's children in its place. */
export const leavesOf = memoised((tasks: Task[]): Task[] => {
  if (isFlat(tasks)) return tasks
  const nodes = new Map(outline(tasks).map((node) => [node.task.id, node]))
  const leafOf = (leaf: TaskNode): Task => {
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
  const leaves = leavesOf(tasks)
  const closed = new Set(leaves.filter(isClosed).map(({ id }) => id))
  const isOpen = (id: string) => !closed.has(id)
  const open = new Map<string, Task>()
  leaves.forEach((task) => {
    const { id, blockedBy } = task
    if (isOpen(id)) open.set(id, blockedBy.every(isOpen) ? task : { ...task, blockedBy: blockedBy.filter(isOpen) })
  })
  return { open }
})

interface Chain {
  task: Task
  /** How many tasks follow it, at most. */
  length: number
  /** How many of the tasks that wait for it are yet to be measured. */
  unmeasured: number
}

/** Not recursive: a chain can be 10,000 long. */
const chainsOf = memoised(({ open }: Plan): Map<string, Chain> => {
  const chains = new Map<string, Chain>()
  open.forEach((task, id) => chains.set(id, { task, length: 0, unmeasured: 0 }))
  const count = (id: string) => (chains.get(id) as Chain).unmeasured++
  open.forEach(({ blockedBy }) => blockedBy.forEach(count))
  const measured = [...chains.values()].filter(({ unmeasured }) => unmeasured === 0)
  for (const { task, length } of measured) {
    task.blockedBy.forEach((id) => {
      const blocker = chains.get(id) as Chain
      blocker.length = Math.max(blocker.length, length + 1)
      if (--blocker.unmeasured === 0) measured.push(blocker)
    })
  }
  return chains
})

/** The order in which ready tasks start: the longest chain first, since that decides when the run ends. */
export function byUrgency(ids: string[], plan: Plan): string[] {
  if (ids.length < 2) return ids
  const chains = chainsOf(plan)
  return ids.toSorted((a, b) => (chains.get(b)?.length ?? 0) - (chains.get(a)?.length ?? 0))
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

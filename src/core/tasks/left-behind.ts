// An agent's lists after a rewind of ours. The tasks that it drops stay readable, under "Earlier".
import { defined, sameJson } from '../json'
import type { TaskEvent } from './events'
import { sharesTask } from './identity'
import { nextListId } from './list-index'
import { observedOf, TODOS_SOURCE, type Task, type TaskList } from './model'
import { boardOf, reduce } from './reducer'
import type { Reversal, Step } from './reversal'

const COPY = '/abandoned'

/** The copy belongs to no session and has a name of its own, so nothing makes it current again. */
function withCopy(lists: TaskList[], of: TaskList, tasks: Task[]): TaskList[] {
  const key = of.key + COPY
  const namesOf = (some: Task[]) => some.map(({ id, content, beganAtCall }) => [id, content, beganAtCall])
  // A rewind that was cut short is made again.
  const isMade = lists.some((list) => list.key === key && sameJson(namesOf(list.tasks), namesOf(tasks)))
  if (tasks.length === 0 || isMade) return lists
  const blank = { linkedAgents: [], current: false, working: false, unseenIds: [], omitted: 0 }
  const { source, scope, revision } = of
  return [...lists, { ...blank, id: nextListId(lists, key), key, source, scope, revision, tasks }]
}

/** Each task that went into such a copy between `before` and `after`, with the ids of its two lists. */
export function droppedBetween(before: TaskList[], after: TaskList[]): { taskId: string; from: string; to: string }[] {
  const homes = new Map(before.flatMap(({ id, tasks }) => tasks.map((task) => [task, id] as const)))
  const copies = after.filter(({ id, key }) => key.endsWith(COPY) && !before.some((list) => list.id === id))
  return copies.flatMap(({ id, tasks }) =>
    tasks.map((task) => ({ taskId: task.id, from: homes.get(task) ?? id, to: id })),
  )
}

type Rewound = Extract<TaskEvent, { type: 'rewound' }>

/** Not from the agent's own lists, which go back as soon as a followed transcript shows the cut. */
const ownTodos = ({ left, sessionId }: Rewound) =>
  left.filter(
    ({ source, subagent, linkedAgents }) => source === TODOS_SOURCE && !subagent && linkedAgents[0] === sessionId,
  )

function stepsOn(list: TaskList, { lists }: Rewound): Step[] {
  const back = new Map(lists.find(({ id }) => id === list.id)?.tasks.map((task) => [task.id, task]))
  const steps = list.tasks.flatMap((task): Step[] => {
    const then = back.get(task.id)
    back.delete(task.id)
    if (!then) return [{ type: 'drop', task }]
    return then.status === task.status && then.content === task.content ? [] : [{ type: 'reset', task: then }]
  })
  return [...steps, ...[...back.values()].map((task): Step => ({ type: 'restore', task }))]
}

/** What the rewind does to the main agent's TodoWrite tasks. */
export const todoSteps = (rewound: Rewound) => ownTodos(rewound).flatMap((list) => stepsOn(list, rewound))

export function withTodosBack(lists: TaskList[], rewound: Rewound): TaskList[] {
  const droppedFrom = (list: TaskList) =>
    stepsOn(list, rewound).flatMap(({ type, task }) => (type === 'drop' ? task : []))
  const back = reduce(boardOf(lists), rewound).lists
  return ownTodos(rewound).reduce((sofar, list) => withCopy(sofar, list, droppedFrom(list)), back)
}

/** For the Task list `key`, whose folder has just been changed by `steps`. */
export function withTasksBack(lists: TaskList[], key: string, reversals: Reversal[], steps: Step[]): TaskList[] {
  const current = lists.find((list) => list.current && list.key === key)
  if (!current || reversals.length === 0) return lists
  const staying = new Set(steps.flatMap(({ type, task }) => (type === 'stay' ? task.id : [])))
  const dropped = new Set(reversals.flatMap(({ id, then }) => (then || staying.has(id) ? [] : id)))
  const back = steps.flatMap(({ type, task }) => (type === 'reset' || type === 'restore' ? task : []))
  const rest = current.tasks.filter(({ id }) => !dropped.has(id))
  // Claude Code may have wiped the list that comes back, and another may have followed it.
  const former = lists.findLast((list) => list.key === key && sharesTask(list.tasks, back))
  const target = rest.length === 0 && former ? former : current

  const tasks = new Map((target === current ? rest : target.tasks).map((task) => [task.id, task]))
  for (const task of back) {
    // A task that is pending again has not begun, whatever the abandoned turns did.
    tasks.set(task.id, defined({ ...task, ...(task.status !== 'pending' && observedOf(tasks.get(task.id))) }))
  }
  const isStillWiped = target.wiped && back.length === 0 && tasks.size > 0
  const changed = defined({
    ...target,
    tasks: [...tasks.values()].sort((a, b) => Number(a.id) - Number(b.id)),
    ...{ current: true, beforeWipe: undefined, finishedAt: undefined, wiped: isStillWiped || undefined },
  })
  if (target !== current)
    return [
      ...lists.flatMap((list) => (list === target ? [] : list === current ? { ...list, current: false } : list)),
      changed,
    ]
  const left = current.tasks.filter(({ id }) => dropped.has(id))
  return withCopy(
    lists.map((list) => (list === current ? changed : list)),
    current,
    left,
  )
}

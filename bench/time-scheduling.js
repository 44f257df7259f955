// Prints how long the scheduler's first look at a long list takes, and then each look after a task has been merged.
import { describeRun } from '../src/core/runs/describe.ts'
import { advance } from '../src/core/runs/scheduler.ts'

const SCHEDULED = 1_000
const PARALLEL = 4

const where = { listId: 'plan', workerId: () => undefined, worktree: (id) => id }
const blockersOf = (n) => (n <= 20 ? [] : [n - 20, Math.ceil(n / 2), 1 + ((n * 7919) % (n - 1))])
let tasks = Array.from({ length: SCHEDULED }, (_, at) => ({
  ...{ id: `${at + 1}`, content: `Task ${at + 1}`, status: 'pending' },
  blockedBy: [...new Set(blockersOf(at + 1))].map(String),
}))
let run = {
  ...{ id: 'bench', options: { parallel: PARALLEL, branch: 'bench' }, life: { state: 'running' } },
  ...{ range: { from: '0', to: '0' }, leftOut: [], earlier: {} },
  tasks: Object.fromEntries(tasks.map(({ id }) => [id, { stage: { kind: 'waiting' } }])),
}
const times = Array.from({ length: 21 }, () => {
  const world = { tasks, isListBeingWritten: false, sightings: new Map(), now: 0 }
  const began = performance.now()
  run = advance(run, world)
  const { counts } = describeRun(run, world, where)
  const ms = performance.now() - began
  if (counts.working !== PARALLEL) throw new Error(`${counts.working} tasks were started, and not ${PARALLEL}.`)
  const done = tasks.find(({ id }) => run.tasks[id].stage.kind === 'preparing')
  tasks = tasks.map((task) => (task === done ? { ...task, status: 'completed' } : task))
  run = { ...run, tasks: { ...run.tasks, [done.id]: { stage: { kind: 'merged', isCleared: true } } } }
  return ms
})
console.log(JSON.stringify(times))

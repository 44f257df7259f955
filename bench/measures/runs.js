// Runs of a list, by the real host in a real repository, with workers and a check of known duration.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { median, now, percentile } from '../app.js'
import { bestSchedule } from '../best-schedule.js'
import { agentCommand } from '../commands.js'
import { createRepository } from '../repository.js'
import { loadSource } from '../source.js'
import { inNewWorld, putTask } from '../world.js'

const FILES = 1_000
const PARALLEL = 4
const CHECK_S = 1
const HANDOVERS = 20
const SCHEDULED = 1_000
const FRAME_MS = 1000 / 60

/** Seconds of work, and blockers. More tasks are ready at first than can start, so the order matters. */
const GRAPH = [
  [10, []],
  [14, []],
  [8, []],
  [12, []],
  [9, []],
  [16, [1, 2]],
  [10, [2]],
  [12, [3, 4]],
  [8, [4, 5]],
  [14, [6, 7]],
  [10, [8, 9]],
  [8, [10, 11]],
]

const asTasks = (rows) => rows.map(([seconds, ids], at) => ({ id: `${at + 1}`, seconds, blockedBy: ids.map(String) }))
const stamping = (event) => `echo "$TASKDECK_TASK ${event} $(date +%s%3N)" >> "$BENCH_STAMPS"`

/** Gives how long the run took, as a script sees it, and when each thing happened to each task. */
async function runList({ home, claude, newEnv }, tasks) {
  const { root, git } = await createRepository(home, FILES)
  const stamps = join(home, 'stamps')
  const standIn = fileURLToPath(new URL('../stand-in-worker.js', import.meta.url))
  const agent = agentCommand({ ...newEnv(), TASKDECK_CLAUDE: standIn, BENCH_STAMPS: stamps })
  for (const { id, seconds, blockedBy } of tasks)
    putTask(join(claude, 'tasks', 'plan'), id, { subject: `Work for ${seconds} s`, blockedBy })
  const lead = await agent('start', root, '--list', 'plan', '--prompt', 'Plan it')
  await agent('wait', lead)

  const check = `${stamping('check-began')}; sleep ${CHECK_S}; ${stamping('check-ended')}`
  const began = now()
  await agent('run-list', lead, '--parallel', `${PARALLEL}`, '--check', check, '--branch', 'bench')
  await agent('wait', lead)
  const ms = now() - began

  const merged = (await git('diff', '--name-only', 'HEAD', 'bench')).stdout.trim().split('\n')
  if (merged.length !== tasks.length) throw new Error(`${merged.length} of ${tasks.length} tasks were merged.`)
  const lines = readFileSync(stamps, 'utf8').trim().split('\n')
  const times = new Map(lines.map((line) => line.split(/ (?=\S+$)/)))
  if (lines.length !== tasks.length * 4) throw new Error('Not every task was worked on and checked exactly once.')
  return { ms, at: (id, event) => Number(times.get(`${id} ${event}`)) }
}

async function* graph(world) {
  const tasks = asTasks(GRAPH)
  const withChecks = tasks.map((task) => ({ ...task, seconds: task.seconds + CHECK_S }))
  const baseline = bestSchedule(withChecks, PARALLEL)
  const { ms } = await runList(world, tasks)
  yield {
    name: `${tasks.length} tasks in a graph, ${PARALLEL} in parallel`,
    ...{ unit: 's', value: ms / 1000, baseline, limit: 1.15 },
    against: 'the best schedule, with checks',
  }
}

/** In a chain, no task waits for a free worker or for another's check, so all the time but its blocker's check is ours. */
async function* chain(world) {
  const tasks = asTasks(Array.from({ length: HANDOVERS + 1 }, (_, at) => [1, at > 0 ? [at] : []]))
  const { at } = await runList(world, tasks)
  const times = tasks.slice(1).map(({ id, blockedBy: [blocker] }) => {
    const checking = at(blocker, 'check-ended') - at(blocker, 'check-began')
    return at(id, 'started') - at(blocker, 'reported') - checking
  })
  const name = `\`task_done\` → a dependant's process, less the check, slowest of ${HANDOVERS}`
  yield { name, unit: 'ms', value: Math.max(...times), max: 500 }
  yield { name: 'Their median', unit: 'ms', value: median(times) }
}

/** Times the first look at a list, in code that has not run yet, and then one after each of some changes to the list. */
async function timeScheduling() {
  const modules = await Promise.all(['core/runs/scheduler.ts', 'core/runs/describe.ts'].map(loadSource))
  const [{ advance }, { describeRun }] = modules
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
  return Array.from({ length: 21 }, () => {
    const world = { tasks, isListBeingWritten: false, sightings: new Map(), now: 0 }
    const began = now()
    run = advance(run, world)
    const { counts } = describeRun(run, world, where)
    const ms = now() - began
    if (counts.working !== PARALLEL) throw new Error(`${counts.working} tasks were started, and not ${PARALLEL}.`)
    const done = tasks.find(({ id }) => run.tasks[id].stage.kind === 'preparing')
    tasks = tasks.map((task) => (task === done ? { ...task, status: 'completed' } : task))
    run = { ...run, tasks: { ...run.tasks, [done.id]: { stage: { kind: 'merged', isCleared: true } } } }
    return ms
  })
}

async function* scheduling() {
  const rounds = []
  for (let round = 0; round < 5; round++) rounds.push(await timeScheduling())
  const limited = { unit: 'ms', max: FRAME_MS }
  yield { name: 'Scheduling 1,000 tasks, cold', value: median(rounds.map(([first]) => first)), ...limited }
  const later = rounds.flatMap((times) => times.slice(1))
  yield { name: 'After a change of the list, p95', value: percentile(later, 0.95), ...limited }
}

export async function* runs() {
  yield* scheduling()
  for (const measure of [chain, graph]) yield* inNewWorld(measure)
}

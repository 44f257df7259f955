// Runs of a list, by the real host in a real repository, with workers and a check of known duration.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'vite'
import { median, now, percentile } from '../app.js'
import { bestSchedule } from '../best-schedule.js'
import { agentCommand, run } from '../commands.js'
import { createRepository } from '../repository.js'
import { inNewWorld, putTask } from '../world.js'

const FILES = 1_000
const PARALLEL = 4
const CHECK_S = 1
const HANDOVERS = 20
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

const inBench = (name) => fileURLToPath(new URL(`../${name}`, import.meta.url))
const asTasks = (rows) => rows.map(([seconds, ids], at) => ({ id: `${at + 1}`, seconds, blockedBy: ids.map(String) }))
const stamping = (event) => `echo "$TASKDECK_TASK ${event} $(date +%s%3N)" >> "$BENCH_STAMPS"`

/** Gives how long the run took, as a script sees it, and when each thing happened to each task. */
async function runList({ home, claude, newEnv }, tasks) {
  const { root, git } = await createRepository(home, FILES)
  const stamps = join(home, 'stamps')
  const agent = agentCommand({ ...newEnv(), TASKDECK_CLAUDE: inBench('stand-in-worker.js'), BENCH_STAMPS: stamps })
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

/** The code is bundled as the host's is, and each round is a new process, in which none of it has run yet. */
async function* scheduling({ home }) {
  const output = { entryFileNames: 'scheduling.cjs', format: 'cjs' }
  await build({
    ...{ configFile: false, logLevel: 'silent', ssr: { noExternal: true } },
    build: { ssr: inBench('time-scheduling.js'), outDir: home, rollupOptions: { output } },
  })
  const rounds = Array.from({ length: 9 }, () => JSON.parse(run([join(home, output.entryFileNames)]).stdout))
  const limited = { unit: 'ms', max: FRAME_MS }
  yield { name: 'Scheduling 1,000 tasks, cold', value: median(rounds.map(([first]) => first)), ...limited }
  const later = rounds.flatMap((times) => times.slice(1))
  yield { name: 'After a change of the list, p95', value: percentile(later, 0.95), ...limited }
}

export async function* runs() {
  for (const measure of [scheduling, chain, graph]) yield* inNewWorld(measure)
}

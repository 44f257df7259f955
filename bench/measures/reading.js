// `taskdeck tasks`.
import { appendFileSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { BIN } from '../../test/support/command.js'
import { fixturePath } from '../../test/support/fixtures.js'
import { ROOT } from '../../test/support/sandbox.js'
import { medians, run } from '../commands.js'
import { asLines, Records } from '../records.js'
import { createWorld, put } from '../world.js'

const MB = 1_000_000
const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))'

const tasks = (path) => [BIN, 'tasks', path, '--json']
const peakMb = (args) => Number(run(['--import', REPORT_PEAK, ...args]).stderr) / 1024

function writeTranscript(path, bytes) {
  const records = new Records({ isSidechain: false, cwd: '/code', sessionId: 'long', version: '2.1.358' })
  const write = (done) =>
    records.tool(
      'TodoWrite',
      { todos: [0, 1, 2].map((n) => ({ content: `Step ${n}`, status: n < done ? 'completed' : 'pending' })) },
      'Written',
    )
  put(path, '')
  while (statSync(path).size < bytes) {
    const turns = Array.from({ length: 100 }, () => records.read(8_000))
    appendFileSync(
      path,
      asLines([records.prompt('Go on'), ...write(1), ...turns.flat(), records.say('Done.'), ...write(2)]),
    )
  }
}

function createdTasks(count) {
  const records = new Records({ sessionId: 'many' })
  const steps = Array.from({ length: count }, (_, n) => [
    ...records.tool('TaskCreate', { subject: `Task ${n}` }, `Task #${n + 1} created successfully: Task ${n}`),
    ...records.tool('TaskUpdate', { taskId: `${n + 1}`, status: 'completed' }, `Updated task #${n + 1} status`),
  ])
  return asLines(steps.flat())
}

/** A fixture again and again, each time with calls, messages and tasks of its own. */
function repeated(name, times) {
  const text = readFileSync(fixturePath(`formats/${name}`), 'utf8')
  return Array.from({ length: times }, (_, n) =>
    text.replace(/"([a-cmrtu]\d)"(?<!"(?:sessionId|session_id|thread_id|threadId)":"..")/g, `"$1-${n}"`),
  ).join('')
}

export function* reading() {
  const world = createWorld(0)
  try {
    const path = join(world.home, 'log.jsonl')
    writeTranscript(path, 300 * MB)
    if (JSON.parse(run(tasks(path)).stdout).lists[0].progress.completed !== 2)
      throw new Error('The transcript was misread.')
    const [ours, plain] = medians(5, [tasks(path), [join(ROOT, 'bench', 'plain-reader.js'), path]])
    yield {
      name: '`taskdeck tasks`, 300 MB transcript',
      unit: 'ms',
      value: ours,
      baseline: plain,
      against: 'readline and JSON.parse',
      limit: 1 / 3,
    }
    yield { name: 'Its peak memory', unit: 'MB', value: peakMb(tasks(path)), max: 200 }

    const [small, node] = medians(31, [tasks(fixturePath('formats/claude-stream.jsonl')), ['-e', '0']])
    yield {
      name: '`taskdeck tasks`, small log',
      unit: 'ms',
      value: small,
      baseline: node,
      against: 'node -e 0',
      limit: 2,
    }
  } finally {
    world.remove()
  }
}

/** Each reader on an input, and on one ten times as large. The time to start is taken off. */
export function* scaling() {
  const world = createWorld(0)
  const logs = readdirSync(fixturePath('formats')).filter((name) => !name.endsWith('.json'))
  const inputs = [
    ['Task calls', (size) => createdTasks(size)],
    ...logs.map((name) => [name, (size) => repeated(name, size)]),
  ]
  try {
    for (const [name, make] of inputs) {
      const [empty, small, large] = [0, 1_000, 10_000].map((size) => {
        const path = join(world.home, `${size}`)
        put(path, make(size))
        return { ms: medians(size < 10_000 ? 3 : 1, [tasks(path)])[0], mb: peakMb(tasks(path)) }
      })
      for (const [what, unit, key] of [
        ['Time', 'ms', 'ms'],
        ['Memory', 'MB', 'mb'],
      ]) {
        yield {
          name: `${what}, ${name} × 10`,
          unit,
          value: large[key] - empty[key],
          baseline: small[key] - empty[key],
          against: '× 1',
          limit: 10,
        }
      }
    }
  } finally {
    world.remove()
  }
}

// The host as a process of its own: under a command, left alone, under a new window, and on another machine.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { BIN } from '../../test/support/command.js'
import { hasSshd, startSshd } from '../../test/support/sshd.js'
import { ELECTRON } from '../../test/support/window.js'
import { BARE, launch, median, now, percentile, watchOverlay } from '../app.js'
import { agentCommand, medians } from '../commands.js'
import { cpuMsOf, endHost, exactCpuMsOf, hostOf, memoryMbOf, withoutAgents } from '../processes.js'
import { createWorld, inNewWorld, putTask } from '../world.js'

const ROUND_TRIP_MS = 100
const WITH_LIST = { work: 'tools', count: 100 }
const FAR_CHANGE = `Task file on another machine → screen, p95, round trip of ${ROUND_TRIP_MS} ms`
const FAR_LOG = 'Bytes moved to open a far tab of 100,000 entries'

function check(isTrue, fault) {
  if (!isTrue) throw new Error(fault)
}

async function send(agent, id, work) {
  await agent('send', id, JSON.stringify(work))
  await agent('wait', id)
}

/** Resolves to its id once it has done the work. */
async function keptAgent(agent, folder, work) {
  const id = await agent('start', folder, '--todos', '--prompt', JSON.stringify(work))
  await agent('wait', id)
  return id
}

async function checkIdleWithLists(agent, count) {
  const { agents } = JSON.parse(await agent('list', '--json'))
  const sound = agents.filter(({ status, running, kept, lists }) => status === 'idle' && running && kept && lists[0])
  check(sound.length === count, `${sound.length} of ${count} agents are kept, running, idle and have a list.`)
}

async function* listing({ home, newEnv }) {
  const env = newEnv()
  const agent = agentCommand(env)
  for (let count = 0; count < 5; count++) await keptAgent(agent, home, WITH_LIST)
  const [value, baseline] = medians(
    31,
    [
      [BIN, 'agent', 'list'],
      ['-e', '0'],
    ],
    env,
  )
  await checkIdleWithLists(agent, 5)
  yield { name: '`taskdeck agent list`, five agents', unit: 'ms', value, baseline, against: 'node -e 0', limit: 2 }
}

/** A host runs on whatever its first client runs on, so there are two. V8 shrinks a heap some seconds after its last work. */
async function* idleHost({ home, newEnv }, { isQuick }) {
  const hosts = []
  for (const [runtime, program] of Object.entries({ Node: process.execPath, Electron: ELECTRON })) {
    const env = newEnv()
    await keptAgent(agentCommand(env, { program }), home, WITH_LIST)
    const pids = await withoutAgents(hostOf(env))
    check(pids.length === 2, 'The host and one watchdog were not what was found.')
    hosts.push({ runtime, env, pids })
  }
  await delay(30_000)
  const [before, since] = [hosts.map(({ pids }) => exactCpuMsOf(pids)), now()]
  await delay(isQuick ? 15_000 : 30_000)
  const rows = hosts.flatMap(({ runtime, pids }, index) => {
    check(exactCpuMsOf(pids) > cpuMsOf(pids) / 2, 'This kernel keeps no exact CPU times.')
    const percent = (100 * (exactCpuMsOf(pids) - before[index])) / (now() - since)
    return [
      { name: `Idle host on ${runtime}, proportional set size`, unit: 'MB', value: memoryMbOf(pids, 'Pss'), max: 60 },
      { name: 'Its resident set size', unit: 'MB', value: memoryMbOf(pids, 'Rss'), max: 60 },
      { name: 'Its CPU', unit: '%', value: percent, max: 0.1 },
    ]
  })
  for (const { env } of hosts) await checkIdleWithLists(agentCommand(env), 1)
  yield* rows
}

/** When the page's largest text was painted, and what it says. The browser keeps that, so the debugger can come late. */
const largestPaint = ({ page }) =>
  page.evaluate(
    () =>
      new Promise((resolve) =>
        new PerformanceObserver((entries) => {
          const { startTime, element } = entries.getEntries().at(-1)
          resolve({ at: performance.timeOrigin + startTime, text: element?.textContent ?? '' })
        }).observe({ type: 'largest-contentful-paint', buffered: true }),
      ),
  )

/** A paragraph, the largest text, is both the first news and the log's end. The list comes with the tabs, before any log is asked for. */
async function* reopening({ home, newEnv, atEnd }, { isQuick }) {
  const [env, bareEnv] = [newEnv(), newEnv()]
  const agent = agentCommand(env)
  const paragraph = { work: 'paragraph', count: 1 }
  const id = await keptAgent(agent, home, paragraph)
  await send(agent, id, WITH_LIST)
  const [times, bareTimes] = [[], []]
  for (let run = 1; run <= (isQuick ? 1 : 5); run++) {
    const app = await launch(env, { attachAfterMs: 2_000 })
    atEnd(app.closeWindow)
    await app.page.getByRole('log').getByText('Paragraph ').first().waitFor()
    const { at, text } = await largestPaint(app)
    check(text.startsWith('Paragraph'), `The largest text is not the log's: ${text}`)
    check((await app.page.getByRole('progressbar').count()) === 1, 'The kept agent has no list.')
    times.push(at - app.startedAt)
    // Only the process that wrote the earlier paragraphs knows the next number.
    await send(agent, id, paragraph)
    await app.page.getByRole('log').evaluate((log) => log.scrollTo(0, log.scrollHeight))
    await app.page
      .getByRole('log')
      .getByText(`Paragraph ${run + 1}.`)
      .waitFor()
    await app.closeWindow()

    const bare = await launch(bareEnv, { entry: BARE, attachAfterMs: 1_500 })
    bareTimes.push((await largestPaint(bare).finally(bare.close)).at - bare.startedAt)
  }
  yield {
    name: 'Start → a kept agent, with its log and list',
    unit: 'ms',
    value: median(times),
    baseline: median(bareTimes),
    against: 'a bare window',
    limit: 2,
  }
}

/** The world is the far machine. `env` is for a client that reaches it. */
async function farMachine({ home, newEnv, atEnd }) {
  const farEnv = newEnv()
  delete farEnv.DISPLAY
  delete farEnv.XAUTHORITY
  const makeFolder = (name) => (mkdirSync(join(home, name)), join(home, name))
  const link = await startSshd({ env: farEnv, makeFolder, beforeDispose: atEnd })
  const near = createWorld(0)
  const env = { ...near.newEnv(), ...link.env }
  atEnd(() => endHost(env).then(near.remove))
  return { link, env }
}

/** Each change is on screen before the next is written. */
async function* farChanges(world, { isQuick }) {
  const { link, env } = await farMachine(world)
  const [{ id, tasks }] = world.live
  const app = await launch(env)
  world.atEnd(app.closeWindow)
  const { page } = app
  await app.ask({ type: 'connect', machine: link.machine })
  await app.ask({ type: 'open-session', sessionId: id, machine: link.machine })
  await page.getByRole('progressbar').waitFor()
  await page.keyboard.press('Control+t')
  await page.getByRole('treeitem').first().waitFor()
  await page.evaluate(watchOverlay, 20_000)
  link.setDelay(ROUND_TRIP_MS / 2)
  const lags = []
  for (let change = 1; change <= (isQuick ? 20 : 100); change++) {
    await delay(50 + Math.random() * 50)
    const [mark, writtenAt] = [`update-${change}!`, now()]
    putTask(tasks, 2, { subject: mark, status: change % 2 ? 'in_progress' : 'completed' })
    const [shownAt] = await page.evaluate((wanted) => window.whenShown([wanted]), mark)
    check(shownAt, 'A change on the far machine was never shown.')
    lags.push(shownAt - writtenAt)
  }
  check(Math.min(...lags) >= ROUND_TRIP_MS / 2, 'A change came sooner than the link allows.')
  yield { name: FAR_CHANGE, unit: 'ms', value: percentile(lags, 0.95), max: ROUND_TRIP_MS + 50 }
}

/** The command that starts the agent installs the bundle, and tells the window of the machine. */
async function* farLog(world) {
  const { link, env } = await farMachine(world)
  await keptAgent(agentCommand(env, { flags: ['--host', link.machine] }), world.home, {
    work: 'entries',
    count: 100_000,
  })
  link.setDelay(ROUND_TRIP_MS / 2)
  async function kbToOpen(sshOptions) {
    const [bytes, connections] = [link.bytesMoved(), link.connectionCount()]
    const app = await launch({ ...env, TASKDECK_SSH: `${env.TASKDECK_SSH} ${sshOptions}` })
    try {
      await app.page.getByRole('log').getByText('Line 99999').waitFor()
      check(link.connectionCount() === connections + 1, 'The window did not connect exactly once.')
      return (link.bytesMoved() - bytes) / 1000
    } finally {
      await app.close()
    }
  }
  const compressed = await kbToOpen('')
  // Of two values for an option, ssh takes the first.
  const plain = await kbToOpen('-o Compression=no')
  check(plain > compressed, 'Compression was not switched off.')
  yield { name: FAR_LOG, unit: 'KB', value: compressed, max: 1_000 }
  yield { name: 'The same, uncompressed', unit: 'KB', value: plain, max: 1_000 }
}

export async function* host(options) {
  for (const measure of [listing, idleHost, reopening]) yield* inNewWorld(measure, options)
  if (hasSshd) for (const measure of [farChanges, farLog]) yield* inNewWorld(measure, options)
  else for (const name of [FAR_CHANGE, FAR_LOG]) yield { name, skipped: 'there is no sshd' }
}

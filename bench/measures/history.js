// All that could slow down as past sessions pile up.
import { appendFileSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import { BARE, launch, median, now, percentile } from '../app.js'
import { PEERS } from '../peers.js'
import { asLines } from '../records.js'
import { createWorld, putTask } from '../world.js'

const TICK_MS = 100
const BUSY_TICKS = 300
const PROBE_TICKS = 5

/** Each agent adds a turn a second. One changes a task twice a second, and the others every ten. */
async function beBusy({ live }, probes) {
  const start = now()
  for (let tick = 0; tick < BUSY_TICKS; tick++) {
    for (const [n, { log, records, tasks }] of live.entries()) {
      if ((tick + n * 2) % 10 === 0) appendFileSync(log, asLines(records.read(2_000)))
      if (n > 0 && (tick + n * 20) % 100 === 0) putTask(tasks, 8, { subject: `Edit ${tick}` })
    }
    if (tick % PROBE_TICKS === 0) {
      probes.push(now())
      putTask(live[0].tasks, 2, {
        subject: `probe-${probes.length}!`,
        status: probes.length % 2 ? 'in_progress' : 'completed',
      })
    }
    // After a stall of its own it does not catch up: two probes at once would be one change to the app.
    await delay(Math.max(TICK_MS / 2, start + (tick + 1) * TICK_MS - now()))
  }
}

async function whileBusy(world, app) {
  const { page } = app
  await page.keyboard.press('Control+t')
  await page.getByRole('treeitem').first().waitFor()
  await page.evaluate(() => {
    const overlay = document.querySelector('.overlay')
    window.seen = {}
    const note = () =>
      (window.seen[/probe-(\d+)!/.exec(overlay.textContent)?.[1]] ??= performance.timeOrigin + performance.now())
    new MutationObserver(note).observe(overlay, { childList: true, subtree: true, characterData: true })
  })
  const probes = []
  const cpu = await app.cpuDuring(() => beBusy(world, probes))
  await page.waitForFunction((last) => window.seen[last], probes.length)
  const seen = await page.evaluate(() => window.seen)
  // A probe that was overwritten before it could be read counts as late as the first later one that was shown.
  const shownAt = (number) => seen[number] ?? shownAt(number + 1)
  const lags = probes.map((writtenAt, index) => shownAt(index + 1) - writtenAt)
  return { lag: percentile(lags, 0.95), cpu: cpu.host }
}

/** To the first paint with content. The app's first paint holds its restored tabs and lists, which is checked. */
async function startMs(env, entry) {
  const times = []
  for (let run = 0; run < 5; run++) {
    const app = await launch(env, { entry, attachAfterMs: 1_500 })
    const paintedAt = await app.page.evaluate(
      () => performance.timeOrigin + performance.getEntriesByName('first-contentful-paint')[0].startTime,
    )
    if (!entry && (await app.page.getByRole('progressbar').count()) !== 1)
      throw new Error('The restored tab has no list.')
    times.push(paintedAt - app.startedAt)
    await app.close()
  }
  return median(times)
}

async function switcherMs(world) {
  const times = []
  for (let run = 0; run < 3; run++) {
    const app = await launch(world.newEnv())
    const shownAt = await app.page.evaluate(async () => {
      while (!document.querySelector('#switcher-items [role=option]')) {
        dispatchEvent(new KeyboardEvent('keydown', { key: 'k', code: 'KeyK', ctrlKey: true }))
        await new Promise(requestAnimationFrame)
      }
      return performance.timeOrigin + performance.now()
    })
    times.push(shownAt - app.startedAt)
    await app.close()
  }
  return median(times)
}

async function measureAt(sessions, { withIdle }) {
  const world = createWorld(sessions)
  try {
    const env = world.newEnv()
    world.setStatus('busy')
    const app = await launch(env)
    for (const { id } of [...world.live, world.live[0]]) await app.ask({ type: 'open-session', sessionId: id })
    await app.settled()
    const busy = await whileBusy(world, app)
    world.setStatus('idle')
    await app.page.getByRole('tab', { name: 'working' }).first().waitFor({ state: 'detached' })
    await delay(withIdle ? 15_000 : 0)
    const idle = withIdle && (await app.cpuDuring(() => delay(30_000))).all
    // The tab with 24 MB of transcript is the one that comes back in view.
    await app.ask({ type: 'open-session', sessionId: world.live[1].id })
    await app.close()
    return {
      ...busy,
      idle,
      start: await startMs(env),
      bare: await startMs(world.newEnv(), BARE),
      switcher: await switcherMs(world),
    }
  } finally {
    world.remove()
  }
}

export async function* history({ isQuick }) {
  const small = await measureAt(2_000, { withIdle: true })
  const peer = (value) => ({ baseline: value, against: 'the better peer' })
  yield {
    name: 'Task file → screen, p95, 2,000 sessions',
    unit: 'ms',
    value: small.lag,
    ...peer(PEERS.fileToScreenMs),
    limit: 1 / 20,
  }
  yield { name: 'Host CPU, five busy agents', unit: '%', value: small.cpu, ...peer(PEERS.cpuPercent), limit: 1 / 10 }
  yield { name: 'CPU of the whole app, idle', unit: '%', value: small.idle, max: 0.5 }
  yield {
    name: 'Start → restored list, 2,000 sessions',
    unit: 'ms',
    value: small.start,
    baseline: small.bare,
    against: 'a bare window',
    limit: 2,
  }
  yield {
    name: 'Start → switcher usable, no cache',
    unit: 'ms',
    value: small.switcher,
    ...peer(PEERS.firstRowMs),
    limit: 1 / 4,
  }
  if (isQuick) return

  const large = await measureAt(20_000, { withIdle: false })
  yield {
    name: 'Task file → screen, p95, 20,000 sessions',
    unit: 'ms',
    value: large.lag,
    baseline: small.lag,
    against: '2,000 sessions',
    limit: 1.2,
  }
  yield {
    name: 'Start → restored list, 20,000 sessions',
    unit: 'ms',
    value: large.start,
    baseline: large.bare,
    against: 'a bare window',
    limit: 2,
  }
}

// All that could slow down as past sessions pile up.
import { setTimeout as delay } from 'node:timers/promises'
import { BARE, launch, median, percentile } from '../app.js'
import { whileBusy } from '../busy.js'
import { measurePeers } from '../peers.js'
import { createWorld } from '../world.js'

/** One round has 20 probes, so its p95 would turn on a single one. */
const ROUNDS = 3

async function busyRounds(world, app) {
  const { page } = app
  await page.keyboard.press('Control+t')
  await page.getByRole('treeitem').first().waitFor()
  const viewer = { page, board: '.overlay', cpuDuring: (work) => app.cpuDuring('host', work) }
  const rounds = []
  while (rounds.length < ROUNDS) rounds.push(await whileBusy(world, viewer))
  return {
    lag: percentile(
      rounds.flatMap(({ lags }) => lags),
      0.95,
    ),
    cpu: median(rounds.map(({ cpu }) => cpu)),
  }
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

async function measureAt(sessions, { isFull }) {
  const world = createWorld(sessions)
  try {
    const env = world.newEnv()
    world.setStatus('busy')
    const app = await launch(env)
    for (const { id } of [...world.live, world.live[0]]) await app.ask({ type: 'open-session', sessionId: id })
    await app.settled()
    const busy = await busyRounds(world, app)
    world.setStatus('idle')
    await app.page.getByRole('tab', { name: 'working' }).first().waitFor({ state: 'detached' })
    await delay(isFull ? 15_000 : 0)
    const idle = isFull && (await app.cpuDuring('all', () => delay(30_000)))
    // The tab with 24 MB of transcript is the one that comes back in view.
    await app.ask({ type: 'open-session', sessionId: world.live[1].id })
    await app.close()
    return {
      ...busy,
      idle,
      start: await startMs(env),
      bare: await startMs(world.newEnv(), BARE),
      switcher: isFull && (await switcherMs(world)),
      peers: isFull && (await measurePeers(world)),
    }
  } finally {
    world.remove()
  }
}

/** The row, against the better peer, and then a row for each. With no peer, it has no target. */
function* besidePeers(peers, figure, row) {
  const [best] = peers.filter(({ skipped }) => !skipped).toSorted((a, b) => a[figure] - b[figure])
  yield { ...row, baseline: best?.[figure], against: best?.name }
  for (const { name, skipped, [figure]: value } of peers)
    yield { name: `The same in ${name}`, skipped, unit: row.unit, value }
}

export async function* history({ isQuick }) {
  const small = await measureAt(2_000, { isFull: true })
  yield* besidePeers(small.peers, 'lag', {
    name: 'Task file → screen, p95, 2,000 sessions',
    unit: 'ms',
    value: small.lag,
    limit: 1 / 50,
  })
  yield* besidePeers(small.peers, 'firstRow', {
    name: 'Start → switcher usable, no cache',
    unit: 'ms',
    value: small.switcher,
    limit: 1 / 4,
  })
  yield* besidePeers(small.peers, 'cpu', {
    name: 'Host CPU, five busy agents',
    unit: '%',
    value: small.cpu,
    limit: 1 / 10,
  })
  yield { name: 'CPU of the whole app, idle', unit: '%', value: small.idle, max: 0.5 }
  yield {
    name: 'Start → restored list, 2,000 sessions',
    unit: 'ms',
    value: small.start,
    baseline: small.bare,
    against: 'a bare window',
    limit: 2,
  }
  if (isQuick) return

  const large = await measureAt(20_000, { isFull: false })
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

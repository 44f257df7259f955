// How the window answers under load.
import { setTimeout as delay } from 'node:timers/promises'
import { inNewApp, keyToPaint, now, percentile, startAgent, watchOverlay } from '../app.js'
import { createRepository } from '../repository.js'
import { putTask } from '../world.js'

const FRAME_MS = 1000 / 60

async function streamToScreen(app, world) {
  await startAgent(app, world.home, { work: 'stamps', perSecond: 13 })
  await app.page.getByRole('log').getByText('stamp-').first().waitFor()
  await delay(1_000)
  const lags = await app.page.evaluate(async () => {
    const log = document.querySelector('.log')
    const stampsIn = () => log.textContent.match(/(?<=stamp-)[\d.]+(?=!)/g) ?? []
    const [seen, found] = [new Set(stampsIn()), []]
    const note = () => {
      for (const stamp of stampsIn().filter((some) => !seen.has(some))) {
        seen.add(stamp)
        requestAnimationFrame(() => setTimeout(() => found.push(performance.timeOrigin + performance.now() - stamp)))
      }
    }
    new MutationObserver(note).observe(log, { childList: true, subtree: true, characterData: true })
    while (found.length < 150) await new Promise((resolve) => setTimeout(resolve, 500))
    return found
  })
  return percentile(lags, 0.95)
}

async function openLongList(app, world, count) {
  const { id, tasks } = world.live[0]
  for (let task = 1; task <= count; task++) putTask(tasks, task, { blockedBy: task % 4 ? [] : [`${task - 1}`] })
  await app.ask({ type: 'open-session', sessionId: id })
  await app.page.getByText(`0/${count} tasks complete`).waitFor()
  await app.settled()
}

const overlayOn = (count) => async (app, world) => {
  await openLongList(app, world, count)
  const times = []
  for (let run = 0; run < 5; run++) {
    times.push(await keyToPaint(app, 'Control+t', '[role=treeitem]'))
    await app.page.keyboard.press('Escape')
    await delay(300)
  }
  return Math.max(...times)
}

/** From the key that saves a new title, and from an agent's write of the file, until the list shows it. */
async function editsAmongMany(app, world) {
  const { page } = app
  await openLongList(app, world, 10_000)
  await keyToPaint(app, 'Control+t', '[role=treeitem]')
  await page.evaluate(watchOverlay, 20_000)
  let edits = 0
  async function slowest(prepare) {
    const times = []
    for (let run = 0; run < 5; run++) {
      const mark = `update-${++edits}!`
      const edit = await prepare(mark)
      await app.settled()
      const began = now()
      await edit()
      const [shownAt] = await page.evaluate((wanted) => window.whenShown([wanted]), mark)
      times.push((shownAt ?? Infinity) - began)
    }
    return Math.max(...times)
  }
  const byHand = await slowest(async (title) => {
    await page.locator('.overlay [role=tree]').press('e')
    await page.getByLabel('Title').fill(title)
    return () => page.keyboard.press('Enter')
  })
  const byAgent = await slowest((subject) => () => putTask(world.live[0].tasks, 2, { subject, status: 'in_progress' }))
  return Object.entries({ 'by hand': byHand, 'by an agent': byAgent })
}

async function switchToLong(app, world) {
  await startAgent(app, world.home, { work: 'entries', count: 100_000 })
  await app.page.getByRole('log').getByText('Line 99999').waitFor()
  await startAgent(app, world.home)
  await app.settled()
  const times = []
  for (let run = 0; run < 5; run++) {
    times.push(await keyToPaint(app, 'Control+1', '.log-row'))
    await app.page.keyboard.press('Control+2')
    await delay(300)
  }
  return Math.max(...times)
}

async function typeUnderLoad(app, world) {
  // Each step prints four lines. They are in a repository, so that every change of task takes a checkpoint.
  const { root } = await createRepository(world.home, 1_000)
  for (let agent = 0; agent < 20; agent++) await startAgent(app, root, { work: 'mixed', perSecond: 25 })
  await app.page.waitForFunction(() => document.querySelectorAll('.tab-count').length === 20)
  await app.page.locator('[data-prompt]').focus()
  await delay(3_000)
  const times = []
  for (let key = 0; key < 150; key++) {
    times.push(await keyToPaint(app, 'a'))
    await delay(30 + Math.random() * 120)
  }
  return percentile(times, 0.95)
}

export async function* responsiveness() {
  yield { name: 'Stream line → painted, p95', unit: 'ms', value: await inNewApp(streamToScreen), max: 2 * FRAME_MS }
  yield { name: 'Overlay on 5,000 tasks, slowest of 5', unit: 'ms', value: await inNewApp(overlayOn(5_000)), max: 50 }
  yield { name: 'The same on 30 tasks', unit: 'ms', value: await inNewApp(overlayOn(30)) }
  for (const [way, value] of await inNewApp(editsAmongMany))
    yield { name: `One edit in a list of 10,000 tasks, ${way}, slowest of 5`, unit: 'ms', value, max: 200 }
  yield {
    name: 'Switch to a tab of 100,000 entries, slowest of 5',
    unit: 'ms',
    value: await inNewApp(switchToLong),
    max: 100,
  }
  yield {
    name: 'Key → painted, p95, 20 agents at 100 lines a second',
    unit: 'ms',
    value: await inNewApp(typeUnderLoad),
    max: 2 * FRAME_MS,
  }
}

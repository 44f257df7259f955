// The longest that the window goes without a frame while a very large message arrives, is read, is left and is returned to.
import { setTimeout as delay } from 'node:timers/promises'
import { inNewApp, startAgent } from '../app.js'

const openAndScroll = (selector, open) => async (page) => {
  await open?.(page)
  await page.locator(selector).waitFor()
  await page.locator(selector).evaluate(async (element) => {
    const step = element.scrollTop > 0 ? -120 : 120
    for (let frame = 0; frame < 120; frame++) {
      element.scrollTop += step
      await new Promise(requestAnimationFrame)
    }
  })
}
const readLog = openAndScroll('.log')

const CASES = {
  stream: ['A reply of 44 KB, streamed', readLog],
  table: ['A table of 2,000 rows', readLog],
  prose: ['450 KB of prose', readLog],
  line: ['450 KB in one paragraph', readLog],
  diff: [
    'A diff of 100,000 lines',
    openAndScroll('.tool-result:has(.diff)', (page) => page.locator('button.fold-line').click()),
  ],
  request: ['A request to allow that diff', openAndScroll('.request-body')],
  title: [
    'A task title of 1 MB',
    async (page) => {
      for (const key of ['Control+t', 'Space', '2', '3', 'Escape'])
        await page.keyboard.press(key).then(() => delay(300))
    },
  ],
}

/** Runs in the page. */
function watchFrames() {
  window.longestGap = 0
  let last = performance.now()
  const note = () => {
    const now = performance.now()
    window.longestGap = Math.max(window.longestGap, now - last)
    last = now
    requestAnimationFrame(note)
  }
  requestAnimationFrame(note)
}

async function longestStall(app, world, large, read) {
  const { page } = app
  // The first agent's ordinary work loads the code and the fonts, which is the start's cost and not the message's.
  await startAgent(app, world.home, { work: 'mixed', count: 20 })
  await page.locator('.markdown').first().waitFor()
  await startAgent(app, world.home)
  await app.settled()
  await page.evaluate(watchFrames)
  await page.locator('[data-prompt]').fill(JSON.stringify({ large }))
  await page.keyboard.press('Enter')
  // Playwright's own search for a text would stall the page.
  const hasEnded = () =>
    [...document.querySelectorAll('.markdown > p:last-child')].some((last) => last.textContent === 'The end.')
  await page.waitForFunction(hasEnded, undefined, { polling: 100 })
  await app.settled()
  await read(page)
  for (const key of ['Control+1', 'Control+2']) await page.keyboard.press(key).then(() => delay(500))
  return page.evaluate(() => window.longestGap)
}

export async function* stalls() {
  for (const [large, [name, read]] of Object.entries(CASES))
    yield { name, unit: 'ms', value: await inNewApp((app, world) => longestStall(app, world, large, read)), max: 100 }
}

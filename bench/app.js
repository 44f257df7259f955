// Starts an Electron app as a person would, and only then attaches to its window. Linux only: it reads /proc.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { chromium } from 'playwright-core'
import { ROOT } from '../test/support/sandbox.js'
import { ELECTRON, SWITCHES } from '../test/support/window.js'
import { cpuPercentDuring, hostGone, hostOf, memoryMbOf, quietIn, withoutAgents } from './processes.js'
import { createWorld } from './world.js'

export const BARE = join(ROOT, 'bench', 'bare', 'main.cjs')

export const now = () => performance.timeOrigin + performance.now()
export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1]
export const median = (values) => percentile(values, 0.5)

/** `attachAfterMs` keeps the debugger from slowing a start that is being timed. */
export async function launch(env, { entry = ROOT, attachAfterMs = 0 } = {}) {
  const startedAt = now()
  const child = spawn(ELECTRON, [...SWITCHES, '--remote-debugging-port=0', entry], {
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  })
  const exited = once(child, 'exit')
  const address = await new Promise((resolve) =>
    child.stderr.on('data', (text) => /ws:\S+/.test(text) && resolve(/ws:\S+/.exec(text)[0])),
  )
  await delay(attachAfterMs)
  const browser = await chromium.connectOverCDP(address)
  const [context] = browser.contexts()
  const page = context.pages()[0] ?? (await context.waitForEvent('page'))
  page.setDefaultTimeout(120_000)
  await page.waitForFunction(() => document.querySelector('main'))

  /** The host is no child of Electron. A bare window has none. */
  async function processes() {
    const hostPid = hostOf(env)
    if (!hostPid && entry !== BARE) throw new Error('The app has no host.')
    const host = hostPid ? await withoutAgents(hostPid) : []
    return { host: [child.pid, ...host], all: [...(await withoutAgents(child.pid)), ...host] }
  }
  async function closeWindow() {
    child.kill()
    await exited
  }
  return {
    page,
    startedAt,
    async ask(request) {
      const reply = await page.evaluate((sent) => window.taskdeck.request(sent), request)
      if (reply.error) throw new Error(reply.error)
      return reply.result
    },
    /** `of` is `all`, or `host`: the host, its watchdogs and Electron's main process. */
    cpuDuring: async (of, work) => cpuPercentDuring((await processes())[of], work),
    memoryMb: async () => memoryMbOf((await processes()).all, 'Pss'),
    settled: async () => quietIn((await processes()).host),
    /** Leaves the host to its kept agents. */
    closeWindow,
    /** Waits for the host too, so that the next start is a cold one. */
    async close() {
      await closeWindow()
      await hostGone(env)
    },
  }
}

export async function inNewApp(measure) {
  const world = createWorld(1)
  const app = await launch(world.newEnv())
  try {
    return await measure(app, world)
  } finally {
    await app.close()
    world.remove()
  }
}

export async function startAgent(app, folder, work) {
  const options = { folder, taskTools: 'todos', askForList: false }
  await app.ask({ type: 'start', kind: 'conversation', options, prompt: work && JSON.stringify(work) })
}

/** Milliseconds from each key's event to the end of the frame in which `selector` matches. */
export async function keyToPaint({ page }, key, selector = 'main') {
  await page.evaluate((wanted) => {
    window.painted = new Promise((resolve) => {
      const check = (since) =>
        requestAnimationFrame(() =>
          document.querySelector(wanted) ? setTimeout(() => resolve(performance.now() - since)) : check(since),
        )
      addEventListener(
        'keydown',
        function heard({ key: name, timeStamp }) {
          if (name === 'Control') return
          removeEventListener('keydown', heard, true)
          check(timeStamp)
        },
        true,
      )
    })
  }, selector)
  await page.keyboard.press(key)
  return page.evaluate(() => window.painted)
}

/** Runs in the page, and gives it `whenShown(marks)`: when each mark entered the overlay, or null for one that has not in time. */
export function watchOverlay(limitMs) {
  const overlay = document.querySelector('.overlay [role=tree]')
  const shownAt = new Map()
  let check = () => {}
  new MutationObserver(() => {
    for (const [mark] of overlay.textContent.matchAll(/update-\d+!/g))
      if (!shownAt.has(mark)) shownAt.set(mark, performance.timeOrigin + performance.now())
    check()
  }).observe(overlay, { childList: true, subtree: true, characterData: true })
  window.whenShown = (marks) =>
    new Promise((resolve) => {
      const answer = () => (clearTimeout(limit), resolve(marks.map((mark) => shownAt.get(mark) ?? null)))
      const limit = setTimeout(answer, limitMs)
      check = () => marks.every((mark) => shownAt.has(mark)) && answer()
      check()
    })
}

// Starts an Electron app as a person would, and only then attaches to its window. Linux only: it reads /proc.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import pidtree from 'pidtree'
import { chromium } from 'playwright-core'
import { ROOT } from '../test/support/sandbox.js'
import { ELECTRON, SWITCHES } from '../test/support/window.js'

export const BARE = join(ROOT, 'bench', 'bare', 'main.cjs')

export const now = () => performance.timeOrigin + performance.now()
export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1]
export const median = (values) => percentile(values, 0.5)

function procFile(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8')
  } catch {
    return ''
  }
}

const cpuMsOf = (pid) =>
  procFile(pid, 'stat')
    .split(') ')[1]
    .split(' ')
    .slice(11, 13)
    .reduce((sum, ticks) => sum + ticks * 10, 0)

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

  /** Agents' own processes are left out. */
  const ownPids = async () =>
    (await pidtree(child.pid, { root: true })).filter((pid) => !procFile(pid, 'cmdline').includes('--input-format'))
  return {
    page,
    startedAt,
    async ask(request) {
      const reply = await page.evaluate((sent) => window.taskdeck.request(sent), request)
      if (reply.error) throw new Error(reply.error)
      return reply.result
    },
    /** Percent of one core, while `work` runs. */
    async cpuDuring(work) {
      const pids = await ownPids()
      const [before, since] = [pids.map(cpuMsOf), now()]
      await work()
      const used = pids.map((pid, index) => (100 * (cpuMsOf(pid) - before[index])) / (now() - since))
      return { host: used[pids.indexOf(child.pid)], all: used.reduce((a, b) => a + b) }
    },
    /** Proportional set size, which counts shared pages once. */
    async memoryMb() {
      const sizes = (await ownPids()).map((pid) =>
        Number(/^Pss:\s+(\d+)/m.exec(procFile(pid, 'smaps_rollup'))?.[1] ?? 0),
      )
      return sizes.reduce((a, b) => a + b) / 1024
    },
    /** Resolves once the host has had nothing to do for a moment. */
    async settled() {
      for (let before = -Infinity; cpuMsOf(child.pid) - before > 10; await delay(500)) before = cpuMsOf(child.pid)
    },
    async close() {
      child.kill()
      await exited
    },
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

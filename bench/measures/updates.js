// Whether every change to a task file reaches the screen, by the folder's watch alone.
import { appendFileSync, linkSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { ROOT } from '../../test/support/sandbox.js'
import { launch, now, percentile, watchOverlay } from '../app.js'
import { asLines } from '../records.js'
import { createWorld, putTask, taskText } from '../world.js'

const NO_BACKSTOP = join(ROOT, 'bench', 'no-backstop.cjs')
/** Longer than the backstop's 15 seconds, so that the control shows that the backstop is off. */
const LOST_AFTER_MS = 20_000
const TASKS = [1, 2, 3, 4, 5, 6, 7, 8]
const MAX_AT_ONCE = 6
/** The app begins to read a file 2 ms after it changes, so writes this far apart fall before, in and after a reading. */
const MAX_GAP_MS = 4

/** Claude Code creates a task's file in place, and updates it by a rename. */
const WAYS = {
  'in place': (path, text) => writeFileSync(path, text),
  'by rename'(path, text) {
    writeFileSync(`${path}.tmp.${process.pid}.0`, text)
    renameSync(`${path}.tmp.${process.pid}.0`, path)
  },
}

/** The control: a write through a hard link in another folder, of which the list's watch is not told. */
const unreported = (link) => (path, text) => {
  linkSync(path, link)
  writeFileSync(link, text)
  rmSync(link)
}

const upTo = (max) => Math.floor(Math.random() * (max + 1))

let marksMade = 0

/**
 * Updates a few tasks, and then writes nothing to their list until all are on screen. So no update can be superseded,
 * or be carried in by a later round's. Gives each one's delay, which is Infinity if it was lost.
 */
async function round({ page }, folder, write, size) {
  const left = [...TASKS]
  const updates = []
  while (updates.length < size) {
    const [id] = left.splice(upTo(left.length - 1), 1)
    const number = String(++marksMade).padStart(6, '0')
    const status = marksMade % 2 ? 'in_progress' : 'pending'
    // Half of the updates come just after a write of the same size to the same file, which is not counted.
    for (const word of upTo(1) ? ['before', 'update'] : ['update']) {
      const gapMs = upTo(MAX_GAP_MS)
      if (gapMs > 0) await delay(gapMs)
      write(join(folder, `${id}.json`), taskText(id, { subject: `${word}-${number}!`, status }))
    }
    updates.push({ mark: `update-${number}!`, writtenAt: now() })
  }
  const marks = updates.map(({ mark }) => mark)
  const shownAt = await page.evaluate((wanted) => window.whenShown(wanted), marks)
  return updates.map(({ writtenAt }, index) => (shownAt[index] ?? Infinity) - writtenAt)
}

async function delaysOf(count, app, folder, write) {
  const delays = []
  while (delays.length < count)
    delays.push(...(await round(app, folder, write, Math.min(1 + upTo(MAX_AT_ONCE - 1), count - delays.length))))
  return delays
}

/** Each agent adds a turn a second. Those out of view change a task every ten. Returns a function that stops them. */
function keepBusy({ live }) {
  let second = 0
  const timer = setInterval(() => {
    second++
    for (const [n, { log, records, tasks }] of live.entries()) {
      appendFileSync(log, asLines(records.read(2_000)))
      if (n > 0 && (second + n * 2) % 10 === 0) putTask(tasks, 8, { subject: `Edit ${second}` })
    }
  }, 1_000)
  return () => clearInterval(timer)
}

export async function* updates({ isQuick }) {
  const [sessions, count] = isQuick ? [2_000, 500] : [20_000, 10_000]
  const world = createWorld(sessions)
  const { tasks: folder } = world.live[0]
  let app, stop
  try {
    world.setStatus('busy')
    app = await launch({ ...world.newEnv(), NODE_OPTIONS: `--require ${JSON.stringify(NO_BACKSTOP)}` })
    for (const { id } of [...world.live, world.live[0]]) await app.ask({ type: 'open-session', sessionId: id })
    await app.settled()
    await app.page.keyboard.press('Control+t')
    await app.page.getByRole('treeitem').first().waitFor()
    await app.page.evaluate(watchOverlay, LOST_AFTER_MS)
    stop = keepBusy(world)

    const [control] = await delaysOf(1, app, folder, unreported(join(world.home, 'link.json')))
    if (control !== Infinity) throw new Error('An update that no watch reported was shown, so a loss would go unseen.')

    const [many, among] = [count, sessions].map((number) => number.toLocaleString('en-US'))
    for (const [way, write] of Object.entries(WAYS)) {
      const delays = await delaysOf(count, app, folder, write)
      const shown = delays.filter(Number.isFinite)
      yield {
        name: `Updates lost, of ${many} written ${way}, ${among} sessions`,
        unit: '',
        value: count - shown.length,
        max: 0,
      }
      yield { name: 'Their p95, written → screen', unit: 'ms', value: percentile(shown, 0.95) }
      yield { name: 'Their slowest', unit: 'ms', value: percentile(shown, 1) }
    }
  } finally {
    stop?.()
    await app?.close()
    world.remove()
  }
}

// The workload under which Taskdeck and its peers are each measured: five sessions at work, one of them in view.
import { appendFileSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import { now } from './app.js'
import { asLines } from './records.js'
import { putTask } from './world.js'

const TICK_MS = 100
const TICKS = 300
const PROBE_TICKS = 15

/** A world is used by one program after another, so a probe's number is never used twice. */
let probesWritten = 0

/** Runs in the page, and notes when each probe enters the element. */
function watchProbes(selector) {
  const element = document.querySelector(selector)
  window.seen = {}
  const note = () =>
    (window.seen[/probe-(\d+)!/.exec(element.textContent)?.[1]] ??= performance.timeOrigin + performance.now())
  new MutationObserver(note).observe(element, { childList: true, subtree: true, characterData: true })
}

/** For 30 s each agent adds a turn a second. The first changes a task every 1.5 s, and the others every 10. */
async function beBusy({ live }) {
  const [start, probes] = [now(), []]
  for (let tick = 0; tick < TICKS; tick++) {
    for (const [n, { log, records, tasks }] of live.entries()) {
      if ((tick + n * 2) % 10 === 0) appendFileSync(log, asLines(records.read(2_000)))
      if (n > 0 && (tick + n * 20) % 100 === 0) putTask(tasks, 8, { subject: `Edit ${probesWritten}` })
    }
    if (tick % PROBE_TICKS === 0) {
      const number = ++probesWritten
      probes.push({ number, writtenAt: now() })
      putTask(live[0].tasks, 2, { subject: `probe-${number}!`, status: number % 2 ? 'in_progress' : 'completed' })
    }
    // After a stall of its own it does not catch up: two probes at once would be one change to the app.
    await delay(Math.max(TICK_MS / 2, start + (tick + 1) * TICK_MS - now()))
  }
  return probes
}

/** Gives the time from each write to its being in the `board` element, and what `cpuDuring` says of the work. */
export async function whileBusy(world, { page, board, cpuDuring }) {
  await page.evaluate(watchProbes, board)
  let probes
  const cpu = await cpuDuring(async () => (probes = await beBusy(world)))
  await page.waitForFunction((last) => window.seen[last], probesWritten, { polling: 100 })
  const seen = await page.evaluate(() => window.seen)
  // A probe that was overwritten before it could be read counts as late as the first later one that was shown.
  const shownAt = (number) => seen[number] ?? shownAt(number + 1)
  return { lags: probes.map(({ number, writtenAt }) => shownAt(number) - writtenAt), cpu }
}

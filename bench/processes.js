// Finds and weighs the app's processes. Linux only: it reads /proc.
import { readdirSync, readFileSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import pidtree from 'pidtree'
import { hostsIn } from '../test/support/processes.js'

const TICK_MS = 10
const HOST_EXIT_LIMIT_MS = 20_000

const sumOver = (items, valueOf) => items.reduce((sum, item) => sum + valueOf(item), 0)

function procFile(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8')
  } catch {
    return ''
  }
}

/** The id of the host of this environment's data folder, if one runs. */
export const hostOf = ({ HOME, TASKDECK_HOME }) =>
  hostsIn({ home: HOME }).find(({ command }) => command.endsWith(`host.cjs ${TASKDECK_HOME}`))?.pid

export async function hostGone(env) {
  const deadline = Date.now() + HOST_EXIT_LIMIT_MS
  for (; hostOf(env); await delay(50)) if (Date.now() > deadline) throw new Error('The host has not exited.')
}

/** Ends a host with its kept agents. */
export async function endHost(env) {
  const pid = hostOf(env)
  if (pid) process.kill(pid)
  await hostGone(env)
}

/** A process and its descendants, but for agents. */
export const withoutAgents = async (root) =>
  (await pidtree(root, { root: true })).filter((pid) => !procFile(pid, 'cmdline').includes('--input-format'))

/** In whole ticks. It includes threads that have ended. A process that has gone, such as a git, counts for nothing. */
export const cpuMsOf = (pids) =>
  sumOver(pids, (pid) => TICK_MS * sumOver(procFile(pid, 'stat').split(') ').at(-1).split(' ').slice(11, 13), Number))

/** Percent of one core. */
export async function cpuPercentDuring(pids, work) {
  const [before, since] = [cpuMsOf(pids), performance.now()]
  await work()
  return (100 * (cpuMsOf(pids) - before)) / (performance.now() - since)
}

/** Resolves once the processes have had nothing to do for a moment. */
export async function quietIn(pids) {
  for (let before = -Infinity; Math.abs(cpuMsOf(pids) - before) > TICK_MS; await delay(500)) before = cpuMsOf(pids)
}

/** To the nanosecond, but of living threads only. */
export const exactCpuMsOf = (pids) =>
  sumOver(pids, (pid) =>
    sumOver(
      readdirSync(`/proc/${pid}/task`),
      (thread) => procFile(pid, `task/${thread}/schedstat`).split(' ')[0] / 1e6,
    ),
  )

/** `Pss`, the proportional set size, splits a shared page among its users. `Rss` counts it in full for each. */
export const memoryMbOf = (pids, kind) =>
  sumOver(pids, (pid) => (new RegExp(`^${kind}:\\s+(\\d+)`, 'm').exec(procFile(pid, 'smaps_rollup'))?.[1] ?? 0) / 1024)

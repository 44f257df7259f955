import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { beforeEach, expect, vi } from 'vitest'
import { rootOf } from '../../src/host/system/process-tree'
import { isAlive } from '../../src/host/system/processes'
import { guard } from '../../src/host/system/watchdog'
import { backgroundIn } from '../support/background.js'
import { BIN } from '../support/command.js'
import { test } from '../support/host.js'
import { needs } from '../support/needs.js'
import { processesIn } from '../support/processes.js'

vi.mock('node:child_process', { spy: true })

beforeEach(needs.linux)

test('the watchdog signals an agent itself, without waiting for Node', async ({ sandbox }) => {
  const start = (mark, script) =>
    spawn('sh', ['-c', script], { env: { ...sandbox.env, TASKDECK_AGENT: mark }, detached: true })
  const mark = join(sandbox.home, 'a mark')
  const [agent, other] = [start(mark, 'setsid sleep 601 & sleep 602'), start(`${mark} too`, 'exec sleep 603')]
  sandbox.beforeDispose(() => other.kill())
  const sleepers = () => processesIn(sandbox).flatMap(({ command }) => /^sleep (\d+)/.exec(command)?.[1] ?? [])
  await expect.poll(sleepers).toHaveLength(3)

  guard({ program: 'true', script: '' }, mark, rootOf(agent))
  // Its input closes as it would at our death.
  spawn.mock.results.at(-1).value.stdin.end()
  await expect.poll(sleepers).toEqual(['603'])
})

test("the watchdog spares Claude Code's supervisor", async ({ sandbox }) => {
  const mark = (sandbox.env.TASKDECK_AGENT = join(sandbox.home, 'a mark'))
  const background = backgroundIn(sandbox)
  const session = await background.start('hello')
  const supervisors = background.supervisors()
  const agent = spawn('sh', ['-c', 'setsid sleep 601 & sleep 602'], { env: sandbox.env, detached: true })
  const sleepers = () => processesIn(sandbox).filter(({ command }) => /^sleep 60/.test(command))
  await expect.poll(sleepers).toHaveLength(2)

  guard({ program: process.execPath, script: BIN }, mark, rootOf(agent))
  const watchdog = spawn.mock.results.at(-1).value
  watchdog.stdin.end()
  await once(watchdog, 'exit')
  expect([sleepers(), background.supervisors(), await isAlive(session.pid)]).toEqual([[], supervisors, true])
})

import { spawn } from 'node:child_process'
import { join } from 'node:path'
import { expect, vi } from 'vitest'
import { rootOf } from '../../src/host/system/process-tree'
import { guard } from '../../src/host/system/watchdog'
import { test } from '../support/host.js'
import { processesIn } from '../support/processes.js'

vi.mock('node:child_process', { spy: true })

test.runIf(process.platform === 'linux')(
  'the watchdog signals an agent itself, without waiting for Node',
  async ({ sandbox }) => {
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
  },
)

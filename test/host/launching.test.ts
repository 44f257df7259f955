import { symlinkSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { beforeEach, describe, expect } from 'vitest'
import { environmentForAgents } from '../../src/host/system/environment'
import { findClaude } from '../../src/host/claude/find-claude'
import { test } from '../support/host.js'
import { needs } from '../support/needs.js'
import { claudesIn, hasStubbornChild, processesIn, STUBBORN_CHILD } from '../support/processes.js'
import { CLAUDE } from '../support/sandbox.js'
import { call, gate } from '../support/scripted-model.js'

test('a missing program is named, and the first message goes out once it is there', async ({
  host,
  model,
  sandbox,
}) => {
  needs.posix()
  const program = (sandbox.env.TASKDECK_CLAUDE = join(sandbox.home, 'claude'))
  const agent = await host.start('remember walnut')
  await agent.reaches('failed')
  expect(agent.info().problem).toMatchObject({ kind: 'missing-program', cause: expect.stringContaining(program) })

  symlinkSync(CLAUDE.current, program)
  await agent.ask('resume')
  await agent.reaches('idle')
  expect(model.saw('remember walnut')).toBe(true)
})

test('a program that is not Claude Code is never given a prompt', async ({ sandbox }) => {
  await expect(findClaude({ ...sandbox.env, TASKDECK_CLAUDE: process.execPath })).rejects.toMatchObject({
    problem: { detail: 'it does not report a Claude Code version' },
  })
})

test('bad options are refused with their cause', async ({ host, sandbox }) => {
  writeFileSync(join(sandbox.home, 'file'), '')
  await expect(host.start('job', { folder: join(sandbox.home, 'absent') })).rejects.toThrow('it does not exist')
  await expect(host.start('job', { folder: join(sandbox.home, 'file') })).rejects.toThrow('it is a file')
  await expect(host.start('job', { model: '--dangerously-skip-permissions' })).rejects.toThrow('Invalid model')
  expect(host.state.order).toEqual([])
})

test("a claude that only the user's shell profile knows of is found", async ({ sandbox }) => {
  needs.posix()
  const bin = sandbox.makeFolder('only in profile')
  symlinkSync(CLAUDE.current, join(bin, 'claude'))
  writeFileSync(join(sandbox.home, '.profile'), `echo Welcome\nexport PATH="${bin}:$PATH"\n`)
  const { program, env } = await findClaude({ HOME: sandbox.home, PATH: '/usr/bin:/bin', SHELL: '/bin/sh' })
  expect(program).toBe(join(bin, 'claude'))
  expect(env.PATH.split(delimiter)[0]).toBe(bin)
})

test("npm's additions to the environment do not reach an agent", () => {
  const PATH = ['/app/node_modules/.bin', '/npm/node-gyp-bin', '/usr/bin'].join(delimiter)
  const env = { PATH, npm_lifecycle_event: 'start', CLAUDECODE: '1', ELECTRON_RUN_AS_NODE: '1', EDITOR: 'vi' }
  expect(environmentForAgents(env)).toEqual({ PATH: '/usr/bin', EDITOR: 'vi' })
})

describe('the process tree', () => {
  beforeEach(needs.linux)

  async function startWithStubbornChild(host, sandbox) {
    writeFileSync(join(sandbox.project, 'serve.sh'), STUBBORN_CHILD)
    sandbox.model.on('job', call('Bash', { command: 'sh serve.sh' }), gate())
    const agent = await host.start('job')
    await agent.reaches('needs-you')
    await agent.answer({ type: 'allow' })
    await expect.poll(() => hasStubbornChild(sandbox)).toBe(true)
    return agent
  }

  test('ends with its tab', async ({ host, sandbox }) => {
    const agent = await startWithStubbornChild(host, sandbox)
    await agent.ask('close')
    await expect.poll(() => processesIn(sandbox)).toEqual([])
  })

  test('ends when its agent crashes', async ({ host, sandbox }) => {
    await startWithStubbornChild(host, sandbox)
    process.kill(claudesIn(sandbox)[0].pid, 'SIGKILL')
    await expect.poll(() => processesIn(sandbox)).toEqual([])
  })

  test('ends even if the tab closes during the launch', async ({ host, sandbox }) => {
    await host.start('job')
    await host.shutDown()
    expect(processesIn(sandbox)).toEqual([])
  })
})

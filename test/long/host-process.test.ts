import { spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { getPriority } from 'node:os'
import { dirname, join } from 'node:path'
import { expect } from 'vitest'
import { HostClient } from '../../src/client/host-client.ts'
import { socketToRunningHost } from '../../src/client/local-host.ts'
import { hostAddressOf } from '../../src/host/storage/host-address.ts'
import { agentCommand, BIN, run } from '../support/command.js'
import { test as base } from '../support/host.js'
import { needs } from '../support/needs.js'
import { olderVersion } from '../support/older-host.js'
import { isWindows } from '../support/paths.js'
import { claudesIn, hostsIn, processesIn } from '../support/processes.js'
import { hasSaved, hasStored } from '../support/sandbox.js'
import { call, gate, say } from '../support/scripted-model.js'
import { asLines, twoTasks } from '../support/task-calls.js'

const test = base.extend({ agent: ({ sandbox }, use) => use(agentCommand(sandbox)) })
const hostLog = ({ env }) => readFileSync(join(env.TASKDECK_HOME, 'host.log'), 'utf8')
const startsIn = (sandbox) => hostLog(sandbox).match(/runs as process/g).length

test.for(['taskdeck', 'a very long name '.repeat(8).trim()])(
  'clients that start at once get one host, on a socket of the user’s alone: %s',
  async (name, { agent, sandbox }) => {
    sandbox.env.TASKDECK_HOME = join(sandbox.home, name)
    await Promise.all(['a', 'b', 'c'].map((tab) => agent.printed('start', '--name', tab)))
    expect((await agent.list()).map(({ name, running }) => running && name).sort()).toEqual(['a', 'b', 'c'])
    expect(startsIn(sandbox)).toBe(1)
    if (isWindows) return
    const address = hostAddressOf(sandbox.env.TASKDECK_HOME)
    expect([address, dirname(address)].map((path) => statSync(path).mode & 0o077)).toEqual([0, 0])
  },
)

test('with no client and no running agent, the host exits', async ({ agent, sandbox }) => {
  needs.posix()
  const id = await agent.printed('start')
  expect(hostsIn(sandbox)).toHaveLength(1)
  await agent.printed('stop', id)
  await expect.poll(() => processesIn(sandbox)).toEqual([])
  expect(hostLog(sandbox)).toContain('The host ends: it has no client and no running agent.')
})

test('the host and its agents do not inherit a raised priority', async ({ sandbox, skip }) => {
  needs.posix()
  const raised = (...command) => spawnSync('nice', ['-n', '-5', ...command], { cwd: sandbox.project, env: sandbox.env })
  skip(!(raised(process.execPath, '-p', 'os.getPriority()').stdout < 0), 'needs the right to raise a priority')
  raised(process.execPath, BIN, 'agent', 'start')
  await expect.poll(() => claudesIn(sandbox)).toHaveLength(1)
  expect([...hostsIn(sandbox), ...claudesIn(sandbox)].map(({ pid }) => getPriority(pid))).toEqual([0, 0])
})

test('if the host is killed, its agents end, and the next clients clear its socket and restore', async ({
  agent,
  sandbox,
  model,
}) => {
  needs.posix()
  const held = gate()
  model.on('garden', ...twoTasks(held))
  const id = await agent.printed('start', '--prompt', 'garden')
  await held.reached
  await expect.poll(() => hasStored(sandbox, 'in_progress') && hasSaved(sandbox, 'in_progress')).toBe(true)
  process.kill(hostsIn(sandbox)[0].pid, 'SIGKILL')
  await expect.poll(() => processesIn(sandbox)).toEqual([])

  await Promise.all(['a', 'b', 'c'].map((name) => agent.printed('start', '--name', name)))
  expect(startsIn(sandbox)).toBe(2)
  const [restored] = await agent.list()
  expect([restored.status, asLines(restored.lists[0].tasks)]).toEqual(['ended', ['> Dig', '- Plant']])
  expect(await agent.printed('log', id)).toContain('> garden')
})

test('a host whose socket is removed ends its agents, which nobody could reach', async ({ agent, sandbox }) => {
  needs.posix()
  await agent.printed('start')
  rmSync(hostAddressOf(sandbox.env.TASKDECK_HOME))
  await expect.poll(() => processesIn(sandbox)).toEqual([])
})

test('a client that sends nonsense is dropped, and harms no other', async ({ agent, sandbox }) => {
  await agent.printed('start')
  const socket = await socketToRunningHost(sandbox.env)
  await once(socket.resume().end('GET / HTTP/1.1\r\n\r\n'), 'close')
  expect(await agent.list()).toMatchObject([{ running: true }])
})

test('the host holds no lock of the script that started it', async ({ sandbox }) => {
  needs.linux()
  const script = `(flock 200 && node ${BIN} agent start) 200>lock && flock --nonblock lock true`
  expect(await run('bash', ['-c', script], { cwd: sandbox.project, env: sandbox.env })).toMatchObject({ status: 0 })
  expect(claudesIn(sandbox)).toHaveLength(1)
})

test('a host that is started inside an agent does not end with it', async ({ agent, sandbox, model }) => {
  needs.posix()
  const inner = { ...sandbox, env: { ...sandbox.env, TASKDECK_HOME: join(sandbox.home, 'inner') } }
  const command = `export TASKDECK_HOME=~/inner; node ${BIN} agent start --name child && node ${BIN} agent log child --follow`
  model.on('spawn', call('Bash', { command }))
  const id = await agent.printed('start', '--prompt', 'spawn')
  await agent('wait', id)
  await agent.printed('answer', id, 'allow')
  await expect
    .poll(() => processesIn(sandbox).some(({ command }) => /cli.cjs agent log child --follow$/.test(command)))
    .toBe(true)
  await agent.printed('stop', '--all')
  expect(await agentCommand(inner).list()).toMatchObject([{ name: 'child', status: 'idle', running: true }])
})

test('a client of another version says so, and the host is replaced only once its agents are idle', async ({
  agent,
  sandbox,
  model,
}) => {
  const held = gate()
  model.on('garden', ...twoTasks(held))
  await agent.with({ env: olderVersion(sandbox) })('start', '--prompt', 'garden')
  await held.reached
  const { status, stderr } = await agent('list')
  expect([status, stderr]).toEqual([1, expect.stringMatching(/an older Taskdeck.*taskdeck agent restart-host/)])

  const restarting = agent('restart-host')
  await expect.poll(() => restarting.output.stderr).toContain('Waiting')
  expect((await agent('list')).status).toBe(1)
  held.open()
  expect((await restarting).status).toBe(0)
  const [{ status: state, lists }] = await agent.list()
  expect([state, asLines(lists[0].tasks)]).toEqual(['ended', ['x Dig', 'x Plant']])
})

test('a running host outlasts the removal of its own files, as in an upgrade', async ({ agent, sandbox, model }) => {
  model.on('garden', ...twoTasks())
  const copy = sandbox.makeFolder('copy')
  cpSync(dirname(BIN), join(copy, 'out', 'main'), { recursive: true })
  const args = ['agent', 'start', sandbox.project, '--prompt', 'garden']
  const id = (
    await run(process.execPath, [join(copy, 'out/main/cli.cjs'), ...args], { env: sandbox.env })
  ).stdout.trim()
  await agent.printed('wait', id)
  rmSync(copy, { recursive: true })
  const client = new HostClient(await socketToRunningHost(sandbox.env))
  await client.greet({})
  expect(await client.ask({ type: 'find-in-log', agentId: id, text: 'planted' })).toHaveLength(1)
  client.close()
})

test('a kept agent that has long been idle is stopped, and a message resumes it', async ({ agent, sandbox, model }) => {
  needs.posix()
  writeFileSync(join(sandbox.makeFolder('taskdeck'), 'settings.json'), '{"version":2,"idleMinutes":0.01}')
  model.on('water', call('Bash', { command: 'touch watered' }))
  model.on('again', say('Here again.'))
  const asking = await agent.printed('start', '--prompt', 'water')
  await agent('wait', asking)
  const idle = await agent.printed('start', '--prompt', 'hello')
  await expect.poll(async () => (await agent.list()).map(({ status }) => status)).toEqual(['needs-you', 'ended'])
  await expect.poll(() => claudesIn(sandbox)).toHaveLength(1)
  await agent.printed('send', idle, 'again')
  await agent.printed('wait', idle)
  expect(await agent.printed('log', idle)).toMatch(/> hello[^]*to free memory[^]*Here again/)
})

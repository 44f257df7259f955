import { expect } from 'vitest'
import { withFarMachine } from '../support/far.js'
import { faultyRelay } from '../support/faulty-relay.js'
import { test as base } from '../support/host.js'
import { openHub } from '../support/hub.js'
import { olderVersion } from '../support/older-host.js'
import { claudesIn, hostsIn } from '../support/processes.js'
import { createSandbox, hasSaved } from '../support/sandbox.js'
import { startSshd } from '../support/sshd.js'

const test = withFarMachine(base)

test('a change that is malformed cuts the link, and the last good state stays', async ({ sandbox, far }) => {
  await far.listen()
  const relay = faultyRelay(sandbox)
  const window = await openHub(sandbox)
  const agent = await window.start(far.project, { machine: 'far', name: 'there' })
  const withTasks = (tasks) => ({ type: 'list-changed', header: { id: 'list' }, tasks })
  const faults = [
    { type: 'host-changed' },
    { type: 'host-changed', patch: { order: 7 } },
    { type: 'agent-changed', agentId: agent.id, changes: [withTasks([{ id: '1' }])] },
    { type: 'unheard-of' },
  ]
  for (const fault of faults) {
    const count = far.link.connectionCount()
    relay.sendChanges(fault)
    await expect.poll(() => [far.link.connectionCount(), window.reach('far').state]).toEqual([count + 1, 'connected'])
    expect([window.names(), agent.state().lists]).toEqual([['there'], []])
  }
})

test('a result that is malformed is a refusal', async ({ sandbox, far }) => {
  await far.listen()
  const requests = [
    { type: 'complete-folder', typed: '~/' },
    { type: 'list-names' },
    { type: 'list-sessions' },
    { type: 'summarise-session', sessionId: crypto.randomUUID() },
    { type: 'find-unfinished', folder: '.' },
    { type: 'preview-launch', kind: 'conversation', options: { folder: '.', taskTools: 'tasks', askForList: true } },
  ]
  const relay = faultyRelay(sandbox)
  const window = await openHub(sandbox)
  const ask = (request) => window.ask({ ...request, machine: 'far' })
  for (const request of requests) await ask(request)
  relay.giveResults(Object.fromEntries(requests.map(({ type }) => [type, [7]])))
  for (const request of requests) await expect(ask(request)).rejects.toThrow('far sent')
})

test('another machine cannot bring a tab of this one into view', async ({ sandbox, far }) => {
  await far.listen()
  const relay = faultyRelay(sandbox)
  const window = await openHub(sandbox)
  const here = await window.start(sandbox.project)
  const there = await window.start(far.project, { machine: 'far' })
  relay.sendChanges({ type: 'went-to', agentId: here.id }, { type: 'host-changed', patch: { notices: ['heard'] } })
  await expect.poll(() => window.state.notices).toEqual(['far: heard'])
  expect(window.state.selectedId).toBe(there.id)
})

test('when a far host is killed, its tabs come back, and a message is sent once', async ({ sandbox, far }) => {
  await far.listen()
  const window = await openHub(sandbox)
  const agent = await window.start(far.project, { machine: 'far', prompt: 'hello' })
  await expect.poll(() => hasSaved(far, 'Done.')).toBe(true)
  process.kill(hostsIn(far)[0].pid, 'SIGKILL')
  await agent.ask('send', { text: 'again' })
  await expect.poll(agent.said).toEqual(['hello', 'Done.', 'again', 'Done.'])
  expect(claudesIn(far)).toHaveLength(1)
})

test('a host under two names shows its tabs once', async ({ sandbox, far }) => {
  await far.listen()
  const window = await openHub(sandbox)
  const a = await window.start(far.project, { machine: 'far', name: 'a' })
  const b = await window.start(far.project, { machine: 'alias', name: 'b', prompt: 'hello' })
  await expect.poll(window.names).toEqual(['a', 'b'])
  expect(window.state.agents[window.state.selectedId].info.name).toBe('b')
  await expect.poll(b.said).toEqual(['hello', 'Done.'])
  await a.ask('close')
  await expect.poll(window.names).toEqual(['b'])
  await window.quit()
  const next = await openHub(sandbox)
  await expect.poll(() => [next.names(), next.agent().said()]).toEqual([['b'], ['hello', 'Done.']])
})

test('the next window has the tabs of three machines in their order', async ({ sandbox, far }) => {
  await far.listen()
  const third = await createSandbox()
  far.beforeDispose(() => third.dispose())
  const { env } = await startSshd(third)
  sandbox.write(
    'ssh.sh',
    `case " $* " in *" third "*) exec ${env.TASKDECK_SSH} "$@";; esac; exec ${far.link.env.TASKDECK_SSH} "$@"`,
  )
  sandbox.env.TASKDECK_SSH = `sh ${sandbox.home}/ssh.sh`
  const window = await openHub(sandbox)
  for (const [index, machine] of ['far', 'third', '', 'far', 'third', '', 'third', 'far', '', ''].entries())
    await window.ask({ type: 'start-command', machine, folder: '~', command: `echo ${index}` })
  const { order } = window.state
  await window.agent(order[4]).ask('select')
  await window.quit()
  const next = await openHub(sandbox)
  await expect.poll(() => [next.reach('far').state, next.reach('third').state]).toEqual(['connected', 'connected'])
  expect([next.state.order, next.state.selectedId]).toEqual([order, order[4]])
})

test('a far host of another version is replaced when asked', async ({ sandbox, far }) => {
  Object.assign(far.env, olderVersion(far))
  await far.listen()
  const window = await openHub(sandbox)
  await expect(window.start(far.project, { machine: 'far' })).rejects.toThrow('an older Taskdeck')
  expect(window.reach('far').state).toBe('other-version')
  delete far.env.NODE_OPTIONS
  await window.ask({ type: 'restart-host', machine: 'far' })
  expect(window.reach('far').state).toBe('connected')
})

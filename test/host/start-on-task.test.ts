import { existsSync, mkdirSync, rmdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { connectTo, restart, test } from '../support/host.js'
import { needs } from '../support/needs.js'
import { gate } from '../support/scripted-model.js'
import { editsOf, fileOf, folderOf, steer } from '../support/steering.js'
import { begin, create } from '../support/task-calls.js'

const names = ({ state }) => state.order.map((id) => state.agents[id].info.name)

test('the task is claimed before its agent starts, and stays claimed once that has run', async ({
  host,
  model,
  sandbox,
}) => {
  const held = gate()
  model.on('Work on task #1', [held, begin(1)])
  const { add, agent, startOn } = await steer(host)
  await add('Dig')
  const started = host.agent((await startOn(1)).agentId)
  expect(fileOf(sandbox, 1)).toMatchObject({ owner: '1 Dig', status: 'pending' })
  await expect(startOn(1)).rejects.toThrow('Task 1 belongs to 1 Dig now, so no agent was started.')
  held.open()
  await expect.poll(() => agent.lists()[0].tasks[0].claim?.agentName).toBe('1 Dig')
  expect(model.saw('Its owner, "1 Dig", is you.')).toBe(true)
  await started.reaches('idle')
  await started.turn('/clear')
  await started.ask('close')
  expect(fileOf(sandbox, 1).owner).toBe('1 Dig')
})

test.for([undefined, 'ann', '1 Dig'])(
  'presses at once from two clients give one agent, with the owner %s',
  async (owner, { host, sandbox }) => {
    sandbox.writeTask('shared', 1, 'Dig', { owner })
    const { agent, startOn } = await steer(host)
    await expect.poll(agent.tasks).toHaveLength(1)
    const second = editsOf((await connectTo(host.inner, sandbox)).agent(agent.info().id))
    const outcomes = await Promise.allSettled(
      [startOn, startOn, second.startOn].map((press) => press(1, { owner, status: 'pending' })),
    )
    expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected', 'rejected'])
    expect(names(host)).toEqual(['project', fileOf(sandbox, 1).owner])
  },
)

test("whoever takes the task while we wait for Claude Code's lock keeps it", async ({ host, sandbox }) => {
  const { add, startOn } = await steer(host)
  await add('Dig')
  const lock = join(folderOf(sandbox), '1.json.lock')
  mkdirSync(lock)
  const waiting = startOn(1)
  await expect.poll(() => existsSync(join(folderOf(sandbox), '.lock.lock'))).toBe(true)
  sandbox.writeTask('shared', 1, 'Dig', { status: 'in_progress' })
  rmdirSync(lock)
  await expect(waiting).rejects.toThrow('Task 1 has just changed, so no agent was started.')
  expect([names(host), fileOf(sandbox, 1).owner]).toEqual([['project'], undefined])
})

test('an agent that cannot be opened keeps no claim', async ({ host, sandbox }) => {
  needs.posix()
  sandbox.writeTask('shared', 1, 'Dig', { owner: 'ann' })
  const folder = sandbox.makeFolder('brief')
  const { agent, startOn } = await steer(host, undefined, { folder })
  await expect.poll(agent.tasks).toHaveLength(1)
  await agent.turn('hello')
  const seen = { owner: 'ann', status: 'pending' }
  rmSync(folder, { recursive: true })
  await expect(startOn(1, seen)).rejects.toThrow('An agent cannot start in')
  expect([names(host), fileOf(sandbox, 1).owner]).toEqual([['brief'], 'ann'])

  mkdirSync(folder)
  const lock = join(folderOf(sandbox), '1.json.lock')
  mkdirSync(lock)
  const waiting = startOn(1, seen)
  await expect.poll(() => existsSync(join(folderOf(sandbox), '.lock.lock'))).toBe(true)
  await host.shutDown()
  rmdirSync(lock)
  await expect(waiting).rejects.toThrow('Taskdeck is quitting.')
  expect(fileOf(sandbox, 1).owner).toBe('ann')
})

test('closing an agent that never ran gives its task back, after a restart too', async ({ host, sandbox }) => {
  const { add, agent, startOn } = await steer(host)
  await agent.turn('hello')
  await add('Dig')
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: sandbox.marking('hook') }] }] }
  sandbox.write('project/.claude/settings.json', { hooks })
  await host.agent((await startOn(1)).agentId).reaches('needs-you')
  const { agents } = await restart(sandbox, host)
  expect(fileOf(sandbox, 1).owner).toBe('1 Dig')
  await agents[1].ask('close')
  expect(fileOf(sandbox, 1).owner).toBeUndefined()
})

test('the agent that had the task is told, and the new one takes its work over', async ({ host, model }) => {
  model.on('job', create('Dig'), begin(1))
  const takingOver = gate()
  model.on('Work on task #1', [takingOver, begin(1)], gate())
  const { agent, startOn } = await steer(host, 'job')
  await agent.reaches('idle')
  await expect(startOn(1)).rejects.toThrow('no agent was started')
  expect((await startOn(1, { status: 'in_progress' })).note).toBe('project has been sent a message.')
  await expect.poll(() => model.saw('I have given it to "1 Dig"')).toBe(true)
  await agent.reaches('idle')
  takingOver.open()
  await expect.poll(() => agent.lists()[0].tasks[0].claim?.agentName).toBe('1 Dig')
})

test('on a list with no name, the refusal says what to do', async ({ host, model }) => {
  model.on('alone', create('Mine'))
  const alone = await host.start('alone')
  await expect.poll(alone.tasks).toEqual(['- Mine'])
  await expect(editsOf(alone).startOn(1)).rejects.toThrow(/a list that has a name.*--list NAME/)
})

// What was assigned to a tab stays its own under any name.
import { expect } from 'vitest'
import { holdupsOf } from '../../src/core/steering/holdups.ts'
import { standingsOf } from '../../src/core/tasks/standing.ts'
import { restart, test } from '../support/host.js'
import { gate } from '../support/scripted-model.js'
import { editsOf, fileOf, steer } from '../support/steering.js'
import { create, update } from '../support/task-calls.js'

const owners = (agent) => () => standingsOf(agent.lists()[0]).map(({ task, state }) => `${task.owner} ${state}`)

test('a renamed tab keeps its tasks, in every tab and over a restart', async ({ host, model, sandbox }) => {
  sandbox.writeTask('shared', 1, 'Dig', { owner: 'ann', status: 'in_progress' })
  model.on('keep busy', gate())
  const { agent: ann } = await steer(host, undefined, { folder: sandbox.makeFolder('ann') })
  const { agent: bob } = await steer(host, 'keep busy', { folder: sandbox.makeFolder('bob') })
  await expect.poll(bob.tasks).toEqual(['> Dig'])
  await bob.reaches('working')

  for (const name of ['digger', 'miner']) await ann.ask('rename', { name })
  for (const agent of [ann, bob]) await expect.poll(owners(agent)).toEqual(['miner stalled'])
  expect(holdupsOf(bob.info(), bob.lists()[0])).toMatchObject([{ text: 'miner finished its turn with task 1 open.' }])
  expect(await bob.goTo(1)).toEqual({ agentId: ann.info().id })
  expect(fileOf(sandbox, 1).owner).toBe('ann')

  for (const name of ['miner', 'ann']) {
    await bob.ask('rename', { name })
    expect([bob.info().name, owners(bob)()]).toEqual([`${name} (2)`, ['miner stalled']])
  }
  // No task bears this name, so it is free.
  await bob.ask('rename', { name: 'digger' })
  expect(bob.info().name).toBe('digger')

  const again = await restart(sandbox, host)
  await expect.poll(owners(again.agents[1])).toEqual(['miner stalled'])
  expect(await again.agents[1].goTo(1)).toEqual({ agentId: ann.info().id })
  expect((await again.host.start(undefined, { folder: sandbox.makeFolder('ann') })).info().name).toBe('ann (2)')
  await editsOf(again.agent).assign(1, 'digger')
  expect(await again.agent.goTo(1)).toEqual({ agentId: bob.info().id })
})

test('on a list of its own too, and it can take its old name back', async ({ host, model }) => {
  model.on('job', create('Dig'), update(1, { owner: 'project' }))
  const agent = await host.start('job')
  await agent.reaches('idle')
  for (const name of ['digger', 'project']) {
    await agent.ask('rename', { name })
    await expect.poll(owners(agent)).toEqual([`${name} pending`])
  }
})

import { readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { expect } from 'vitest'
import { agentCommand } from '../support/command.js'
import { withFarMachine } from '../support/far.js'
import { test as base } from '../support/host.js'
import { processesIn } from '../support/processes.js'
import { call, gate } from '../support/scripted-model.js'
import { asLines, twoTasks } from '../support/task-calls.js'

const test = withFarMachine(base).extend({
  agent: async ({ sandbox, far }, use) => {
    await far.listen()
    await use(agentCommand(sandbox, '--host', 'far'))
  },
})

test('a script drives an agent on another machine, through a link that is cut in mid-turn', async ({
  agent,
  sandbox,
  far,
}) => {
  const held = gate()
  far.model.on('garden', ...twoTasks(held))
  const id = await agent.printed('start', basename(far.project), '--prompt', 'garden')
  await held.reached
  await expect.poll(far.relays).toEqual([])
  const [waiting, following] = [agent('wait', id), agent('log', id, '--follow')]
  await expect.poll(() => following.output.stdout).toContain('> garden')
  await expect.poll(far.relays).toHaveLength(2)
  expect(await agent.list()).toMatchObject([{ status: 'working', kept: true }])

  far.link.cut()
  await expect.poll(() => following.output.stderr).toContain('The link to far broke')
  held.open()
  await expect.poll(() => far.model.requests.filter(({ tools }) => tools?.length).length).toBe(5)
  far.link.mend()
  expect(await waiting).toEqual({
    status: 0,
    stdout: 'idle\n',
    stderr: 'taskdeck: The link to far broke. Reconnecting.\n',
  })
  await expect.poll(() => following.output.stdout).toContain('All planted.')

  const [{ folder, lists }] = await agent.list()
  expect([folder, asLines(lists[0].tasks)]).toEqual([far.project, ['x Dig', 'x Plant']])
  const sorted = (text) => text.trim().split('\n').sort()
  expect(sorted(following.output.stdout)).toEqual(sorted(await agent.printed('log', id)))
  expect((await agentCommand(sandbox)('list')).stderr).toContain('There are agents on far too')
  await agent.printed('stop', '--all')
  expect((await following).status).toBe(0)
  await expect.poll(() => [...processesIn(far), ...processesIn(sandbox)]).toEqual([])
})

test('an agent there gets that machine’s environment, and nothing of ours', async ({ agent, sandbox, far }) => {
  Object.assign(sandbox.env, { OUR_SECRET: 'ours', ANTHROPIC_API_KEY: 'our-own-key' })
  far.env.THEIR_NAME = 'theirs'
  far.model.on('look', call('Bash', { command: 'env > seen' }))
  const id = await agent.printed('start', far.project, '--prompt', 'look')
  await agent('wait', id)
  await agent.printed('answer', id, 'allow')
  await agent.printed('wait', id)
  const seen = readFileSync(join(far.project, 'seen'), 'utf8')
  expect(seen).toContain('THEIR_NAME=theirs')
  expect(seen).not.toMatch(new RegExp(`OUR_SECRET|our-own-key|${sandbox.home}`))
  expect(sandbox.model.requests).toEqual([])
})

test('a Terminal runs there, on the copied PTY', async ({ agent, far }) => {
  far.prepareTerminal()
  far.model.on('garden', ...twoTasks())
  const id = await agent.printed('start', far.project, '--terminal', '--prompt', 'garden')
  await agent.printed('wait', id)
  expect(asLines((await agent.list())[0].lists[0].tasks)).toEqual(['x Dig', 'x Plant'])
})

test('a missing Claude Code and a dead machine are named', async ({ agent, far }) => {
  far.env.TASKDECK_CLAUDE = '/no/claude'
  expect(await agent('start')).toMatchObject({ status: 1, stderr: expect.stringMatching(/far: .*no.claude/) })
  far.link.cut()
  expect(await agent('list')).toMatchObject({ status: 1, stderr: expect.stringContaining('far') })
})

// A real terminal moves between sessions, and the right list has to stay under it.
import { beforeEach, expect } from 'vitest'
import { restart, test } from '../support/host.js'
import { hasSaved } from '../support/sandbox.js'
import { say } from '../support/scripted-model.js'
import { begin, complete, create } from '../support/task-calls.js'

beforeEach(({ sandbox }) => sandbox.prepareTerminal())

async function terminalWithTasks(host, sandbox, options) {
  sandbox.model.on('first job', create('A'), create('B'), begin(1), complete(1), say('Half done'))
  const agent = await host.start('first job', { kind: 'terminal', ...options })
  await expect.poll(() => agent.entries('text')).toMatchObject([{ text: 'Half done' }])
  await agent.reaches('idle')
  await expect.poll(agent.tasks).toEqual(['x A', '- B'])
  return agent
}

async function moveWith(agent, command) {
  const { sessionId } = agent.info()
  await agent.type(command)
  await expect.poll(() => agent.info().sessionId !== sessionId && !agent.info().isLoading).toBe(true)
}

test("a branch starts empty, and its tasks inherit nothing from its parent's", async ({ host, sandbox, model }) => {
  const agent = await terminalWithTasks(host, sandbox)
  await moveWith(agent, '/branch')
  await expect.poll(agent.tasks).toEqual([])
  expect(agent.earlier()).toEqual([['x A', '- B']])

  model.on('second job', create('C'))
  await agent.type('second job')
  await expect.poll(agent.tasks).toEqual(['- C'])
  expect(Object.keys(agent.lists().at(-1).tasks[0])).not.toContain('beganAtCall')
  expect(agent.earlier()).toEqual([['x A', '- B']])
})

test('a branch leaves a shared list exactly as it was', async ({ host, sandbox }) => {
  const agent = await terminalWithTasks(host, sandbox, { listName: 'garden' })
  await expect.poll(() => agent.lists()[0].tasks[0].beganAtCall).toBeDefined()
  const [{ tasks }] = agent.lists()
  await moveWith(agent, '/branch')
  expect(agent.lists()).toMatchObject([{ current: true, tasks }])
})

test('/resume brings the list of that session, and a stopped tab keeps its own', async ({ sandbox, model }) => {
  model.on('other job', create('Other'), say('Made it'))
  const first = (await restart(sandbox)).host
  await (await first.start('other job')).reaches('idle')
  await expect.poll(() => hasSaved(sandbox, 'Made it')).toBe(true)
  const { host, agent: stopped } = await restart(sandbox, first)
  const agent = await terminalWithTasks(host, sandbox)
  const [own, other] = [agent, stopped].map((each) => each.info().sessionId)

  await moveWith(agent, `/resume ${other}`)
  await expect.poll(agent.tasks).toEqual(['- Other'])
  await expect.poll(() => stopped.info().cannotResume).toContain('has this session open')
  await moveWith(agent, `/resume ${own}`)
  await expect.poll(agent.tasks).toEqual(['x A', '- B'])
  await stopped.reaches('ended')
  expect([stopped.info().sessionId, stopped.tasks()]).toEqual([other, ['- Other']])
})

test("a past lead is resumed as a terminal, on its team's list", async ({ host, sandbox, model }) => {
  sandbox.env.CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS = '1'
  const lead = await terminalWithTasks(host, sandbox)
  const { sessionId } = lead.info()
  await host.inner.tabs.all[0].source.close()
  await lead.ask('close')
  delete sandbox.env.CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS

  const resumed = await host.open(sessionId, 'conversation')
  expect(resumed.info().kind).toBe('terminal')
  await expect.poll(resumed.screen).toMatch(/Half done[^]*❯/)
  model.on('finish it', complete(2))
  await resumed.type('finish it')
  await expect.poll(resumed.tasks).toEqual(['x A', 'x B'])
})

test('a terminal that asks before it starts needs you, and keeps its prompt for a resume', async ({
  host,
  sandbox,
  model,
}) => {
  const folder = sandbox.makeFolder('untrusted')
  const agent = await host.start('remember walnut', { kind: 'terminal', folder })
  await agent.reaches('needs-you')
  await agent.ask('write-terminal', { data: '\r' })
  await agent.reaches('failed')

  sandbox.prepareTerminal(folder)
  await agent.ask('resume')
  await expect.poll(() => model.saw('remember walnut')).toBe(true)
})

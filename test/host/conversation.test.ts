import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { LIST_REQUEST } from '../../src/core/launch/arguments'
import { test } from '../support/host.js'
import { call, gate, httpError, say } from '../support/scripted-model.js'
import { begin, complete, create, delegate, proposePlan, todos } from '../support/task-calls.js'

test("the user's own settings choose the model and the mode", async ({ host, model, sandbox }) => {
  const settings = { model: 'claude-haiku-4-5', permissions: { defaultMode: 'acceptEdits' } }
  writeFileSync(join(sandbox.env.CLAUDE_CONFIG_DIR, 'settings.json'), JSON.stringify(settings))
  const agent = await host.start('job')
  await agent.reaches('idle')
  expect(model.requests.at(-1).model).toBe('claude-haiku-4-5')
  expect(agent.info().mode).toBe('acceptEdits')
})

test('with our additions off there are no task tools, until the person asks for a list', async ({ host, model }) => {
  model.on('keep a task list for this work', create('One'))
  const agent = await host.start('remember walnut', { taskTools: 'unchanged', askForList: false })
  await agent.reaches('idle')
  expect(agent.info().taskTools).toBe('none')
  expect(model.saw(LIST_REQUEST)).toBe(false)

  await agent.ask('ask-for-list')
  await expect.poll(agent.tasks).toEqual(['- One'])
  expect(JSON.stringify(model.requests.at(-1))).toContain('remember walnut')
})

test('a background agent keeps the tab working, and has a list of its own', async ({ host, model }) => {
  const midway = gate()
  model.on('main job', todos('> Delegate'), delegate('Helper', 'inner work', true), say('Handed over'))
  model.on('inner work', todos('> Inner'), [midway, todos('x Inner')])
  const agent = await host.start('main job', { taskTools: 'todos' })
  await midway.reached
  await expect.poll(() => agent.info().costUsd).toBeGreaterThan(0)
  expect(agent.info()).toMatchObject({ status: 'working', backgroundWork: '1 background agent' })
  expect(agent.entries('tool').find(({ name }) => name === 'Agent').state).toBe('running')
  expect(agent.lists()).toMatchObject([{ working: true }, { working: true, subagent: { description: 'Helper' } }])

  midway.open()
  await agent.reaches('idle')
  expect(agent.tasks()).toEqual(['> Delegate'])
  expect(agent.entries('tool').find(({ name }) => name === 'Agent').state).toBe('done')
})

test('"always" states its reach, and does just that', async ({ host, model, sandbox }) => {
  model.on('job', call('Bash', { command: 'npm run absent' }), call('Bash', { command: 'npm run absent' }))
  const agent = await host.start('job')
  await agent.reaches('needs-you')
  const { grants } = agent.info().requests[0]
  const grant = grants.findIndex(({ reach }) =>
    /^adds the rule Bash\(npm run.* to this project's \.claude\/settings\.local\.json$/.test(reach),
  )
  await agent.answer({ type: 'allow', grant })
  await agent.reaches('idle')
  expect(readFileSync(join(sandbox.project, '.claude', 'settings.local.json'), 'utf8')).toContain('Bash(npm run')
  expect(agent.info().mode).toBe('default')
})

test('an approved plan can switch to accepting edits', async ({ host, model, sandbox }) => {
  const file_path = join(sandbox.project, 'made.txt')
  model.on('job', ...proposePlan('# The plan'), call('Write', { file_path, content: 'hello\n' }))
  const agent = await host.start('job', { mode: 'plan' })
  await agent.reaches('needs-you')
  expect(agent.info().requests[0].kind).toBe('plan')
  await agent.answer({ type: 'allow', grant: 0 })
  await agent.reaches('idle')
  expect(existsSync(file_path)).toBe(true)
  expect(agent.info().mode).toBe('acceptEdits')
})

test('retries share one line, and the failure names its status', async ({ host, model, sandbox }) => {
  sandbox.env.CLAUDE_CODE_MAX_RETRIES = '2'
  model.on('job', httpError(500, 'api_error', 'Out of order'))
  const agent = await host.start('job')
  await agent.reaches('failed')
  expect(agent.entries('notice')).toMatchObject([{ text: expect.stringMatching(/HTTP 500.*2 of 2/) }])
  expect(agent.info().problem.cause).toContain('HTTP 500')
})

test('a request, a finished list and a failure each call for attention once', async ({ host, model }) => {
  const failure = httpError(400, 'invalid_request_error', 'No')
  model.on('job', create('One'), call('Bash', { command: 'touch a' }), complete(1))
  model.on('fail now', failure)
  const agent = await host.start('job')
  await agent.reaches('needs-you')
  await agent.answer({ type: 'allow' })
  await expect.poll(agent.tasks).toEqual(['x One'])
  await agent.reaches('idle')
  await agent.turn('fail now', 'failed')
  expect(host.attentions.map(({ title }) => title)).toEqual(['job needs you', 'job finished its list', 'job failed'])
})

test("one task's change sends that task alone", async ({ host, model }) => {
  model.on('make', create('One'), create('Two'), create('Three'))
  model.on('go on', begin(2))
  const agent = await host.start('make')
  await agent.reaches('idle')
  await expect.poll(agent.tasks).toHaveLength(3)
  const sentBefore = host.batches.length
  await agent.turn('go on')
  await expect.poll(agent.tasks).toContain('> Two')
  const changes = host.batches
    .slice(sentBefore)
    .flatMap((batch) => batch.changes.flatMap((change) => change.changes ?? []))
  expect(new Set(changes.flatMap(({ tasks = [] }) => tasks.map(({ id }) => id)))).toEqual(new Set(['2']))
})

test('a background command is shown, and keeps its task from stalling', async ({ host, model, sandbox }) => {
  const command = 'until [ -e stop ]; do sleep 0.1; done'
  model.on('job', todos('> Serve'), call('Bash', { command, run_in_background: true }))
  writeFileSync(join(sandbox.env.CLAUDE_CONFIG_DIR, 'settings.json'), '{"permissions":{"allow":["Bash"]}}')
  const agent = await host.start('job', { taskTools: 'todos' })
  await expect.poll(() => agent.entries('text')).toHaveLength(1)
  await expect.poll(agent.info).toMatchObject({ status: 'working', endedByInterrupt: '1 background command' })
  expect(agent.info().backgroundWork).toBe('1 background command')
  expect(agent.lists()[0].working).toBe(true)

  writeFileSync(join(sandbox.project, 'stop'), '')
  await expect.poll(() => [agent.info().backgroundWork, agent.lists()[0].working]).toEqual([undefined, false])
})

test('a sub-agent that is woken again runs under its first call', async ({ host, model }) => {
  const wake = (conversation) =>
    call('SendMessage', { to: /agentId: (\w+)/.exec(conversation)[1], summary: 'More', message: 'more work' })
  model.on('main job', delegate('Helper', 'inner work'), wake)
  model.on('more work', todos('> Again'), gate())
  const agent = await host.start('main job', { taskTools: 'todos' })
  await expect.poll(agent.lists).toMatchObject([{ subagent: { description: 'Helper' }, working: true }])
  expect(agent.entries('tool')[0]).toMatchObject({ name: 'Agent', state: 'running' })
})

test('a failed turn shows even while a background agent works', async ({ host, model }) => {
  model.on('main job', delegate('Helper', 'inner work', true), httpError(400, 'invalid_request_error', 'No'))
  model.on('inner work', gate())
  const agent = await host.start('main job')
  await agent.reaches('failed')
  expect(agent.info().backgroundWork).toBe('1 background agent')
})

import { spawn } from 'node:child_process'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { restart, test } from '../support/host.js'
import { CLAUDE, hasSaved, hasStored } from '../support/sandbox.js'
import { say } from '../support/scripted-model.js'
import { begin, complete, create, delegate, todos } from '../support/task-calls.js'

test.for(Object.keys(CLAUDE))('a restart changes nothing in the lists of %s', async (version, { sandbox, model }) => {
  sandbox.env.TASKDECK_CLAUDE = CLAUDE[version]
  const helper = { ...delegate('Helper', 'inner work'), name: version === '2.0.76' ? 'Task' : 'Agent' }
  model.on(
    'main job',
    todos('> Old'),
    todos('x Old'),
    todos('> A', '- B'),
    helper,
    todos('x A', '> B'),
    say('Last words'),
  )
  model.on('inner work', todos('> Inner'), todos('x Inner'), say('Inner words'))
  const first = (await restart(sandbox)).host
  const before = await first.start('main job', { taskTools: 'todos' })
  await before.reaches('idle')
  await expect.poll(() => hasSaved(sandbox, 'Last words') && hasSaved(sandbox, 'Inner words')).toBe(true)
  const shown = (agent) => agent.lists().map((list) => ({ ...list, revision: undefined }))
  const [lists, calls] = [
    shown(before),
    before.entries('tool').map(({ callId, parentCallId }) => [callId, parentCallId]),
  ]

  const { agent } = await restart(sandbox, (await restart(sandbox, first)).host)
  expect(shown(agent)).toEqual(lists)
  expect(agent.entries('tool').map(({ callId, parentCallId }) => [callId, parentCallId])).toEqual(calls)
  expect(agent.entries('prompt')).toMatchObject([{ text: 'main job' }])
})

test('what happened while Taskdeck was closed is caught up with, a wipe included', async ({ sandbox, model }) => {
  model.on('first job', create('One'), create('Two'), begin(1))
  model.on('finish', complete(1), complete(2))
  const { host } = await restart(sandbox)
  const before = await host.start('first job')
  await before.reaches('idle')
  await expect.poll(before.tasks).toEqual(['> One', '- Two'])
  const { sessionId } = before.info()
  await host.shutDown()

  const env = { ...sandbox.env, CLAUDE_CODE_ENABLE_TODO_TOOLS: '1' }
  const outside = spawn(CLAUDE.current, ['-p', 'finish', '--resume', sessionId], {
    cwd: sandbox.project,
    env,
    stdio: 'ignore',
  })
  await new Promise((resolve) => outside.on('exit', resolve))
  for (const id of [1, 2]) rmSync(join(env.CLAUDE_CONFIG_DIR, 'tasks', sessionId, `${id}.json`))
  sandbox.write(`claude-config/tasks/${sessionId}/.highwatermark`, '2')

  const { agent, host: again } = await restart(sandbox)
  expect(agent.tasks()).toEqual(['x One', 'x Two'])
  expect(again.attentions).toEqual([])
})

test('a session that another process holds is never resumed', async ({ sandbox, model }) => {
  model.on('job', say('Held'))
  const outside = sandbox.startOutside('job')
  await expect.poll(() => hasSaved(sandbox, 'Held')).toBe(true)
  const { host } = await restart(sandbox)
  const resume = host.ask({ type: 'open-session', sessionId: outside.sessionId, resumeAs: 'conversation' })
  await expect(resume).rejects.toThrow('has this session open')
  expect(host.agent(host.state.selectedId).info()).toMatchObject({ kind: 'watched', isConnected: false })
})

test('a list id from the environment is kept, and nothing else of it', async ({ sandbox, model }) => {
  Object.assign(sandbox.env, { CLAUDE_CODE_TASK_LIST_ID: 'garden', SOME_SECRET: 'hunter2' })
  model.on('job', create('Dig'))
  const { host } = await restart(sandbox)
  await (await host.start('job')).reaches('idle')
  await host.shutDown()
  expect(hasStored(sandbox, 'hunter2')).toBe(false)

  delete sandbox.env.CLAUDE_CODE_TASK_LIST_ID
  const { agent } = await restart(sandbox)
  await agent.turn('another job')
  await expect.poll(agent.tasks).toEqual(['- Dig', '- Dig'])
})

test('a closed tab, and the demo, do not come back', async ({ sandbox }) => {
  const { host } = await restart(sandbox)
  const closed = await host.start()
  await expect.poll(() => hasStored(sandbox, closed.info().id)).toBe(true)
  await closed.ask('close')
  await host.ask({ type: 'start-demo' })
  expect((await restart(sandbox, host)).agents).toEqual([])
})

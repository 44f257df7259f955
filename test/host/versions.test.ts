// What must work alike on every supported version of the real CLI.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, describe, expect } from 'vitest'
import { LIST_REQUEST } from '../../src/core/launch/arguments'
import { test } from '../support/host.js'
import { needs } from '../support/needs.js'
import { claudesIn } from '../support/processes.js'
import { CLAUDE, hasSaved } from '../support/sandbox.js'
import { call, gate, httpError, say } from '../support/scripted-model.js'
import { begin, complete, create, delegate, todos } from '../support/task-calls.js'

describe.each(Object.keys(CLAUDE))('Claude Code %s', (version) => {
  beforeEach(({ sandbox }) => {
    sandbox.env.TASKDECK_CLAUDE = CLAUDE[version]
    sandbox.env.CLAUDECODE = '1'
  })

  test('keeps a todo list, and starts a new one at /clear', async ({ host, model }) => {
    model.on('first job', todos('> One', '- Two'), todos('x One', '> Two'))
    model.on('second job', todos('- Three'))
    const agent = await host.start('first job', { taskTools: 'todos' })
    await agent.reaches('idle')
    expect(agent.tasks()).toEqual(['x One', '> Two'])
    expect(agent.info()).toMatchObject({ taskTools: 'todos', contextTokens: 20_040 })
    expect(agent.info().costUsd).toBeGreaterThan(0)
    expect(model.saw(LIST_REQUEST)).toBe(true)

    await agent.turn('/clear')
    expect(agent.tasks()).toEqual([])
    await agent.turn('second job')
    expect(agent.tasks()).toEqual(['- Three'])
    expect(agent.lists().map(({ current }) => current)).toEqual([false, true])
    expect(JSON.stringify(model.requests.at(-1))).not.toContain('first job')
  })

  test.skipIf(version === '2.0.76')('keeps a Task list', async ({ host, model }) => {
    model.on('job', create('One'), create('Two'), begin(1), complete(1), begin(2))
    const agent = await host.start('job')
    await agent.reaches('idle')
    await expect.poll(agent.tasks).toEqual(['x One', '> Two'])
    expect(agent.info().taskTools).toBe('tasks')
  })

  test('runs an allowed command, and tells the model why another was denied', async ({ host, model, sandbox }) => {
    model.on('job', call('Bash', { command: 'touch allowed' }), call('Bash', { command: 'touch denied' }))
    const agent = await host.start('job')
    await agent.reaches('needs-you')
    await agent.answer({ type: 'allow' })
    await expect.poll(() => agent.info().requests[0]?.target).toBe('touch denied')
    await agent.answer({ type: 'deny', reason: 'Not that one' })
    await agent.reaches('idle')

    expect(['allowed', 'denied'].map((name) => existsSync(join(sandbox.project, name)))).toEqual([true, false])
    expect(agent.entries('tool').map(({ state }) => state)).toEqual(['done', 'denied'])
    expect(model.saw('Not that one')).toBe(true)
  })

  test('takes an interrupt for no failure, and keeps what was said', async ({ host, model }) => {
    model.on('job', [say('Half a thought'), gate()])
    const agent = await host.start('job')
    await expect.poll(() => agent.entries('text')).toMatchObject([{ text: 'Half a thought', streaming: true }])
    await agent.ask('interrupt')
    await agent.reaches('idle')
    expect(agent.entries('text')).toMatchObject([{ text: 'Half a thought', streaming: false }])
    expect(agent.entries('notice')).toMatchObject([{ text: 'Interrupted.' }])
  })

  test('withdraws a request at an interrupt', async ({ host, model }) => {
    model.on('job', call('Bash', { command: 'touch never' }))
    const agent = await host.start('job')
    await agent.reaches('needs-you')
    await agent.ask('interrupt')
    await agent.reaches('idle')
    expect(agent.info().requests).toEqual([])
    expect(agent.entries('tool')).toMatchObject([{ state: 'stopped' }])
  })

  test.skipIf(version === '2.0.76')('ends background agents at an interrupt', async ({ host, model }) => {
    model.on('main job', delegate('Helper', 'inner work', true), say('Handed over'))
    model.on('inner work', gate())
    const agent = await host.start('main job')
    await expect.poll(() => agent.entries('text')).toMatchObject([{ text: 'Handed over' }])
    expect(agent.info().backgroundWork).toBe('1 background agent')
    await agent.ask('interrupt')
    await agent.reaches('idle')
  })

  test.runIf(version === '2.0.76')('says that it cannot follow a background agent', async ({ host, model }) => {
    model.on('main job', { ...delegate('Helper', 'inner work', true), name: 'Task' })
    model.on('inner work', gate())
    const agent = await host.start('main job')
    await agent.reaches('idle')
    expect(agent.info().backgroundWork).toBe('1 background agent that may have finished')
  })

  test('names an API error, and goes on after it', async ({ host, model }) => {
    model.on('bad job', httpError(400, 'invalid_request_error', 'The moon is wrong'))
    model.on('good job', say('Fine'))
    const agent = await host.start('bad job')
    await agent.reaches('failed')
    expect(agent.entries('problem')).toMatchObject([
      { problem: { detail: expect.stringContaining('The moon is wrong') } },
    ])
    await agent.turn('good job')
    expect(agent.info().problem).toBeUndefined()
  })

  test('says when it is logged out', async ({ host, sandbox }) => {
    delete sandbox.env.ANTHROPIC_API_KEY
    const agent = await host.start('job')
    await agent.reaches('failed')
    expect(agent.info().problem).toMatchObject({ kind: 'logged-out', nextStep: expect.stringContaining('/login') })
  })

  test('resumes after a kill with its memory, model and mode', async ({ host, model, sandbox }) => {
    needs.posix()
    model.on('remember walnut', todos('> One'))
    const agent = await host.start('remember walnut', { taskTools: 'todos' })
    await agent.reaches('idle')
    await agent.ask('send', { text: '/model claude-haiku-4-5' })
    await agent.ask('set-mode', { mode: 'acceptEdits' })
    await expect.poll(() => agent.info().mode).toBe('acceptEdits')
    await agent.turn('one more turn')
    await expect.poll(() => hasSaved(sandbox, 'one more turn')).toBe(true)

    process.kill(claudesIn(sandbox)[0].pid, 'SIGKILL')
    await agent.reaches('failed')
    expect(agent.info().problem.cause).toBe('Claude Code was ended by SIGKILL.')

    const { costUsd } = agent.info()
    await agent.turn('after the crash')
    expect(agent.info().costUsd).toBeGreaterThan(costUsd)
    const request = model.requests.findLast(
      (body) => body.tools?.length && JSON.stringify(body).includes('after the crash'),
    )
    expect(JSON.stringify(request)).toContain('remember walnut')
    expect(request.model).toContain('claude-haiku-4-5')
    expect(agent.info().mode).toBe('acceptEdits')
    expect(agent.tasks()).toEqual(['> One'])
  })
})

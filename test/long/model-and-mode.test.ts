// What the footer shows must be what is in force. The model's requests, and what may run unasked, are the evidence.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, describe, expect } from 'vitest'
import { LIST_REQUEST } from '../../src/core/launch/arguments'
import { restart, test } from '../support/host.js'
import { CLAUDE, hasSaved } from '../support/sandbox.js'
import { call, gate, say } from '../support/scripted-model.js'

const footer = (agent) => [agent.info().model, agent.info().mode]
const HAIKU = expect.stringContaining('haiku')
const lastRequest = (model, text) =>
  model.requests.findLast((body) => body.tools?.length && JSON.stringify(body).includes(text))

/** Has the agent write a file. Resolves to the model that was asked, and whether the edit went unasked. */
async function tryEdit(agent, sandbox, name) {
  const file_path = join(sandbox.project, name)
  sandbox.model.on(`write ${name}`, call('Write', { file_path, content: 'x' }), say(`Tried ${name}`))
  await agent.ask('send', { text: `write ${name}` })
  await expect.poll(() => agent.info().status).toMatch(/idle|needs-you/)
  if (agent.info().requests.length > 0) await agent.answer({ type: 'deny', reason: '' })
  await agent.reaches('idle')
  await expect.poll(() => hasSaved(sandbox, `Tried ${name}`)).toBe(true)
  return [lastRequest(sandbox.model, `write ${name}`).model, existsSync(file_path)]
}

describe.each(Object.keys(CLAUDE))('Claude Code %s', (version) => {
  beforeEach(({ sandbox }) => void (sandbox.env.TASKDECK_CLAUDE = CLAUDE[version]))

  test('keeps both over /clear and a restart, though the settings change, and takes a change while stopped', async ({
    sandbox,
  }) => {
    sandbox.write('claude-config/settings.json', { model: 'haiku', permissions: { defaultMode: 'acceptEdits' } })
    const first = (await restart(sandbox)).host
    // Over pipes, that version ignores the model in the settings.
    const started = await first.start(undefined, version === '2.0.76' ? { model: 'haiku' } : {})
    expect(await tryEdit(started, sandbox, 'a')).toEqual([HAIKU, true])
    const shown = footer(started)
    sandbox.write('claude-config/settings.json', {})
    await started.turn('/clear')
    expect(footer(started)).toEqual(shown)

    const second = await restart(sandbox, first)
    expect(footer(second.agent)).toEqual(shown)
    expect(await tryEdit(second.agent, sandbox, 'b')).toEqual([shown[0], true])
    // The transcript has no trace of a change that no message follows.
    await second.agent.ask('set-mode', { mode: 'plan' })

    const { agent } = await restart(sandbox, second.host)
    expect(footer(agent)).toEqual([shown[0], 'plan'])
    await agent.ask('set-mode', { mode: 'default' })
    await agent.ask('set-model', { model: 'sonnet' })
    expect([...footer(agent), agent.info().isConnected]).toEqual(['sonnet', 'default', false])
    expect(await tryEdit(agent, sandbox, 'c')).toEqual([expect.stringContaining('sonnet'), false])
    expect(footer(agent)).toEqual([lastRequest(sandbox.model, 'write c').model, 'default'])
  })

  test('shows the mode that an answer has set', async ({ host, model, sandbox }) => {
    model.on('job', call('Write', { file_path: join(sandbox.project, 'a'), content: 'x' }))
    const agent = await host.start('job')
    await agent.reaches('needs-you')
    await agent.answer({ type: 'allow', grant: 0 })
    await agent.reaches('idle')
    expect(agent.info().mode).toBe('acceptEdits')
  })
})

test.for([
  ['current', 'acceptEdits', 'acceptEdits'],
  ['2.1.63', 'acceptEdits', 'acceptEdits'],
  ['current', 'bypassPermissions', 'default'],
])(
  'on %s, a session from elsewhere in %s goes on in %s, with its model and our prompt',
  async ([version, was, is], { sandbox, model }) => {
    // Claude Code lets root bypass permissions only in a sandbox.
    sandbox.env.IS_SANDBOX = '1'
    const outside = sandbox.startOutside('job', {}, ['--model', 'haiku', '--permission-mode', was])
    await outside.end()
    sandbox.env.TASKDECK_CLAUDE = CLAUDE[version]
    const first = (await restart(sandbox)).host
    expect(footer(await first.open(outside.sessionId))).toEqual([HAIKU, is])
    const agent = await first.open(outside.sessionId, 'conversation')
    expect(await tryEdit(agent, sandbox, 'a')).toEqual([HAIKU, is === 'acceptEdits'])
    expect(footer(agent)).toEqual([HAIKU, is])
    expect(agent.notices()).toEqual(
      was === is ? [] : [expect.stringContaining('last ran with all permissions bypassed')],
    )

    await tryEdit((await restart(sandbox, first)).agent, sandbox, 'b')
    for (const text of ['write a', 'write b']) expect(JSON.stringify(lastRequest(model, text))).toContain(LIST_REQUEST)
  },
)

test.for([true, false])(
  'a switch away from bypassing beats the extra arguments, after a turn: %s',
  async (hasTurn, { sandbox }) => {
    sandbox.env.IS_SANDBOX = '1'
    const { host } = await restart(sandbox)
    const started = await host.start(undefined, { extraArguments: '--dangerously-skip-permissions' })
    if (hasTurn) expect((await tryEdit(started, sandbox, 'a'))[1]).toBe(true)
    await expect.poll(() => started.info().mode).toBe('bypassPermissions')
    await started.ask('set-mode', { mode: 'default' })
    const { agent } = await restart(sandbox, host)
    await expect(agent.ask('set-mode', { mode: 'bypassPermissions' })).rejects.toThrow(
      'only by an agent that was started that way',
    )
    expect([(await tryEdit(agent, sandbox, 'b'))[1], agent.info().mode]).toEqual([false, 'default'])
  },
)

test('both follow an agent from a Conversation to a Terminal and back', async ({ host, model, sandbox }) => {
  sandbox.prepareTerminal()
  const agent = await host.start(undefined, { model: 'haiku' })
  await tryEdit(agent, sandbox, 'a')
  await agent.ask('set-mode', { mode: 'acceptEdits' })
  await agent.ask('reopen', { kind: 'terminal' })
  await expect.poll(agent.screen).toContain('accept edits on')
  expect(footer(agent)).toEqual([HAIKU, 'acceptEdits'])

  await agent.ask('write-terminal', { data: '\x1b[Z' })
  await expect.poll(agent.screen).toContain('plan mode on')
  model.on('walnut', say('Cracked'))
  await agent.type('walnut')
  await expect.poll(() => agent.entries('text').at(-1).text).toBe('Cracked')
  await agent.reaches('idle')
  await agent.ask('reopen', { kind: 'conversation' })
  await agent.turn('more')
  expect(footer(agent)).toEqual([HAIKU, 'plan'])
})

test('a model that Claude Code puts in for planning is shown for its turn, and not kept', async ({ host, model }) => {
  model.on('job', call('Bash', { command: 'echo 1' }), gate())
  const agent = await host.start('job', { model: 'haiku', mode: 'plan' })
  await expect.poll(() => agent.info().fallbackModel).toContain('sonnet')
  expect(model.requests.at(-1).model).toBe(agent.info().fallbackModel)
  await agent.ask('interrupt')
  await agent.reaches('idle')
  expect([agent.info().model, agent.info().fallbackModel]).toEqual([HAIKU, undefined])
})

test("a slash command's own model is not kept, live or from the transcript", async ({ model, sandbox }) => {
  sandbox.write('claude-config/commands/quick.md', '---\nmodel: claude-haiku-4-5\n---\nBe quick')
  const first = (await restart(sandbox)).host
  const started = await first.start('job')
  await started.reaches('idle')
  const shown = footer(started)
  await started.turn('/quick')
  expect([lastRequest(model, 'Be quick').model, footer(started)]).toEqual([HAIKU, shown])

  const { host, agent } = await restart(sandbox, first)
  const { sessionId } = agent.info()
  expect(footer(agent)).toEqual(shown)
  await agent.ask('close')
  expect(footer(await host.open(sessionId))).toEqual(shown)
})

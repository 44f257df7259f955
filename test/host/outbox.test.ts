import { existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, describe, expect } from 'vitest'
import { restart, test } from '../support/host.js'
import { needs } from '../support/needs.js'
import { claudesIn } from '../support/processes.js'
import { CLAUDE, hasSaved } from '../support/sandbox.js'
import { gate, say } from '../support/scripted-model.js'
import { hooks } from '../support/settings.js'
import { create } from '../support/task-calls.js'

const PIXEL = {
  mediaType: 'image/png',
  base64: 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==',
}

const prompts = (agent) => agent.entries('prompt').map(({ text }) => text)
const idOf = (agent, index = 0) => ({ messageId: agent.info().outbox[index].id })

async function startHeld(host, model, ...after) {
  const midway = gate()
  model.on('long job', [say('Working'), midway, ...after])
  const agent = await host.start('long job')
  await expect.poll(() => agent.entries('text')).toHaveLength(1)
  return { agent, midway }
}

describe.each(Object.keys(CLAUDE))('Claude Code %s', (version) => {
  beforeEach(({ sandbox }) => void (sandbox.env.TASKDECK_CLAUDE = CLAUDE[version]))

  test('a queued message can be taken back, and an interrupt gives back the rest', async ({ host, model }) => {
    const { agent } = await startHeld(host, model)
    for (const text of ['pear', 'plum', 'quince']) await agent.ask('send', { text, images: [PIXEL] })
    expect(agent.outbox()).toEqual(['queued: pear', 'queued: plum', 'queued: quince'])
    expect(await agent.ask('take-back', idOf(agent, 1))).toMatchObject({ text: 'plum', images: [PIXEL] })
    expect(await agent.ask('interrupt')).toMatchObject([{ text: 'pear' }, { text: 'quince' }])
    await agent.reaches('idle')
    model.on('fig', say('Ripe'))
    await agent.turn('fig')
    expect([agent.outbox(), prompts(agent)]).toEqual([[], ['long job', 'fig']])
    expect(model.saw('fig')).toBe(true)
    expect(JSON.stringify(model.requests.map(({ messages }) => messages))).not.toMatch(/"(pear|plum|quince)/)
  })

  test('a queued message that is left alone is taken once', async ({ host, model }) => {
    const { agent, midway } = await startHeld(host, model, create('One'))
    await agent.ask('send', { text: 'walnut' })
    const queued = idOf(agent)
    midway.open()
    await agent.reaches('idle')
    expect([agent.outbox(), prompts(agent), model.saw('walnut')]).toEqual([[], ['long job', 'walnut'], true])
    await expect(agent.ask('take-back', queued)).rejects.toThrow('has taken that message already')
  })
})

test('one that is queued at a quit comes back with its image, and goes only when sent again', async ({
  model,
  sandbox,
}) => {
  const first = (await restart(sandbox)).host
  const before = (await startHeld(first, model)).agent
  await before.ask('send', { text: 'walnut', images: [PIXEL] })
  await before.ask('save-draft', { images: [PIXEL] })
  await expect.poll(() => hasSaved(sandbox, 'long job')).toBe(true)

  const { host, agent } = await restart(sandbox, first)
  expect(agent.info().outbox).toMatchObject([{ text: 'walnut', imageCount: 1, state: 'not-sent' }])
  expect(host.state.agents[agent.info().id].draftImages).toEqual([PIXEL])
  model.on('walnut', say('Cracked'))
  await agent.ask('resume')
  await agent.reaches('idle')
  expect(agent.outbox()).toEqual(['not-sent: walnut'])

  const again = idOf(agent)
  await Promise.all([agent.ask('send-again', again), agent.ask('send-again', again)])
  await agent.reaches('idle')
  expect([agent.outbox(), prompts(agent)]).toEqual([[], ['long job', '[image]\nwalnut']])
  expect(model.requests.at(-1).messages.flatMap(({ content }) => content)).toContainEqual(
    expect.objectContaining({ type: 'image' }),
  )
  await agent.ask('close')
  await expect.poll(() => readdirSync(join(sandbox.env.TASKDECK_HOME, 'unsent'))).toEqual([])
})

test.for(['conversation', 'terminal'])(
  'with Claude Code missing, the message to a %s is kept',
  async (kind, { model, sandbox }) => {
    needs.posix()
    sandbox.prepareTerminal()
    const program = (sandbox.env.TASKDECK_CLAUDE = join(sandbox.home, 'claude'))
    const first = (await restart(sandbox)).host
    const before = await first.start('remember walnut', { kind })
    await before.reaches('failed')
    expect([before.outbox(), prompts(before)]).toEqual([['not-sent: remember walnut'], []])

    const { agent } = await restart(sandbox, first)
    symlinkSync(CLAUDE.current, program)
    await agent.ask('send-again', idOf(agent))
    await expect.poll(() => [model.saw('remember walnut'), agent.outbox()]).toEqual([true, []])
  },
)

test('with its folder gone, the message is not sent', async ({ sandbox }) => {
  const first = (await restart(sandbox)).host
  await (await first.start('job')).reaches('idle')
  const { agent } = await restart(sandbox, first)
  rmSync(sandbox.project, { recursive: true })
  await agent.turn('walnut', 'failed')
  expect([agent.info().problem.kind, agent.outbox()]).toEqual(['bad-folder', ['not-sent: walnut']])
})

test.for(['SessionStart', 'UserPromptSubmit'])(
  'killed during its %s hook, the agent has not taken the message',
  async (event, { host, sandbox }) => {
    needs.posix()
    sandbox.write('claude-config/settings.json', hooks({ [event]: `${sandbox.marking('began')}; sleep 600` }))
    const agent = await host.start('walnut')
    await expect.poll(sandbox.marks).toEqual(['began'])
    process.kill(claudesIn(sandbox)[0].pid, 'SIGKILL')
    await agent.reaches('failed')
    expect([agent.outbox(), prompts(agent)]).toEqual([['not-sent: walnut'], []])
  },
)

test('a message that was stored as unsent, but is in the transcript, is not offered again', async ({
  model,
  sandbox,
}) => {
  const first = (await restart(sandbox)).host
  const { agent: before, midway } = await startHeld(first, model, create('One'))
  await before.ask('send', { text: 'walnut' })
  const { id, outbox } = before.info()
  midway.open()
  await before.reaches('idle')
  await first.shutDown()
  expect(existsSync(join(sandbox.env.TASKDECK_HOME, 'unsent', `${id}.json`))).toBe(false)

  sandbox.write(`taskdeck/unsent/${id}.json`, { version: 1, messages: outbox, draftImages: [] })
  const { agent } = await restart(sandbox)
  expect([agent.outbox(), prompts(agent)]).toEqual([[], ['long job', 'walnut']])
})

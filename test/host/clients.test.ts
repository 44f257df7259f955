// One host, and two clients that each have a view and terminals of their own.
import { readFileSync } from 'node:fs'
import { expect, vi } from 'vitest'
import { PROTOCOL_VERSION } from '../../src/core/protocol/messages'
import { connect } from '../../src/host/server/connect'
import { connectTo, restart, test as base } from '../support/host.js'
import { call, say } from '../support/scripted-model.js'
import { complete, create } from '../support/task-calls.js'

const test = base.extend({ other: async ({ host, sandbox }, use) => use(await connectTo(host.inner, sandbox)) })

const printed = ({ terminalOutputs }) => terminalOutputs.map(({ data }) => data).join('')

test('one client starts an agent, the other answers it, and both see the same', async ({ host, other, model }) => {
  model.on('job', create('One'), call('Bash', { command: 'touch a' }), complete(1), say('Done'))
  const mine = await host.start('job')
  const theirs = other.agent(mine.info().id)
  await theirs.reaches('needs-you')
  const [{ id: requestId }] = mine.info().requests
  await theirs.answer({ type: 'allow' })
  // The first answer stands.
  await mine.ask('answer', { requestId, answer: { type: 'deny', reason: '' } })
  await expect.poll(mine.tasks).toEqual(['x One'])
  await mine.reaches('idle')

  expect(other.state.agents).toEqual(host.state.agents)
  expect(theirs.entries('tool').map(({ state }) => state)).toEqual(['done', 'done', 'done'])
  for (const { attentions, batches } of [host, other]) {
    expect(attentions.map(({ kind }) => kind)).toEqual(['needsYou', 'finished'])
    expect(batches.map(({ number }) => number)).toEqual(batches.map((_, index) => index + 1))
  }
})

test('each client has its own agent in view, and a new one starts at the last chosen', async ({
  host,
  other,
  sandbox,
}) => {
  const ids = []
  for (const command of ['true 1', 'true 2', 'true 3']) {
    await host.ask({ type: 'start-command', folder: sandbox.project, command })
    ids.push(host.state.selectedId)
  }
  const inView = () => [host, other].map(({ state }) => ids.indexOf(state.selectedId))
  await host.ask({ type: 'move', agentId: ids[0], index: 1 })
  expect(inView()).toEqual([2, 0])
  await host.ask({ type: 'move', agentId: ids[0], index: 0 })
  await other.ask({ type: 'select', agentId: ids[1] })
  expect(inView()).toEqual([2, 1])
  expect((await connectTo(host.inner, sandbox)).state.selectedId).toBe(ids[1])

  await host.ask({ type: 'move', agentId: ids[2], index: 0 })
  await other.ask({ type: 'close', agentId: ids[2] })
  expect(inView()).toEqual([0, 1])
  await other.ask({ type: 'select', agentId: ids[1] })
  expect((await restart(sandbox, host)).host.state.selectedId).toBe(ids[1])
})

test("one client's snapshot, or its leaving, does not detach the other's terminal", async ({
  host,
  other,
  sandbox,
}) => {
  sandbox.prepareTerminal()
  const mine = await host.start(undefined, { kind: 'terminal' })
  const theirs = other.agent(mine.info().id)
  await expect.poll(mine.screen).toContain('❯')
  const typeAndSee = async (word, ...clients) => {
    await mine.ask('write-terminal', { data: word })
    for (const client of clients) await expect.poll(() => printed(client)).toContain(word)
  }
  for (const agent of [mine, theirs]) await agent.ask('attach-terminal')
  await typeAndSee('ααα', host, other)

  await other.ask({ type: 'snapshot' })
  await typeAndSee('βββ', host)
  expect(printed(other)).not.toContain('βββ')

  await theirs.ask('attach-terminal')
  await expect.poll(() => printed(other)).toContain('βββ')
  other.disconnect()
  await typeAndSee('γγγ', host)
  expect(printed(other)).not.toContain('γγγ')
})

test('a client must speak this version of the protocol, and gets agents only once it asks', async ({
  host,
  sandbox,
}) => {
  const changes = []
  const { request } = connect(host.inner, ({ batch }) => changes.push(...(batch?.changes ?? [])))
  expect(await request({ type: 'snapshot' })).toEqual({ error: 'A client must say hello first.' })
  const { error } = await request({ type: 'hello', version: PROTOCOL_VERSION + 1 })
  expect(error).toContain(
    `version ${PROTOCOL_VERSION} of the protocol, and this client version ${PROTOCOL_VERSION + 1}`,
  )
  expect(changes).toEqual([])

  await request({ type: 'hello', version: PROTOCOL_VERSION })
  await host.ask({ type: 'start-command', folder: sandbox.project, command: 'true' })
  expect(new Set(changes.map(({ type }) => type))).toEqual(new Set(['host-changed']))
})

test.for([
  [null, 'no such request'],
  [{ type: 'constructor' }, 'no such request'],
  [{ type: 'rename', agentId: 'a', name: ' ' }, 'Invalid name: must not be empty.'],
  [{ type: 'start-command', folder: '.', command: ' ' }, 'Invalid command: must not be empty.'],
  [{ type: 'select', agentId: 'gone' }, 'That agent has been closed.'],
])('%j is refused with its cause', ([request, cause], { host }) => expect(host.ask(request)).rejects.toThrow(cause))

test('a source has only the parts that it can fill, and a request for another is refused', async ({
  host,
  sandbox,
}) => {
  sandbox.write('run.jsonl', '')
  await host.ask({ type: 'open-log', path: `${sandbox.home}/run.jsonl` })
  const agentId = host.state.selectedId
  for (const part of ['session', 'controls', 'command', 'team'])
    expect(host.state.agents[agentId].info).not.toHaveProperty(part)
  for (const request of [{ type: 'send', text: 'Hello' }, { type: 'resume' }, { type: 'pick-list', listName: 'a' }])
    await expect(host.ask({ ...request, agentId })).rejects.toThrow(
      'run.jsonl takes no messages or edits. This is a log',
    )
})

test('a fault in sending to one client, or in the feed, is logged and stops no other', async ({ host, sandbox }) => {
  const broken = connect(host.inner, () => {
    throw new TypeError('No window')
  })
  await broken.request({ type: 'hello', version: PROTOCOL_VERSION })
  const later = await connectTo(host.inner, sandbox)
  await later.ask({ type: 'add-notice', text: 'Heard' })
  expect(later.state.notices).toEqual(['Heard'])

  vi.spyOn(host.inner.feed, 'flush').mockImplementationOnce(() => {
    throw new TypeError('No info')
  })
  const log = await later.ask({ type: 'find-error-log' })
  expect(readFileSync(log, 'utf8')).toMatch(/In sending to a client: TypeError[^]*In the feed: TypeError/)
})

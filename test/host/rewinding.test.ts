// The user goes back to one of their messages, and the real CLI goes on from there.
import { randomUUID } from 'node:crypto'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { restart, test } from '../support/host.js'
import { CLAUDE, hasSaved } from '../support/sandbox.js'
import { call, gate, say } from '../support/scripted-model.js'
import { begin, complete, create, todos, update } from '../support/task-calls.js'

const promptsOf = (agent) =>
  agent
    .entries('prompt')
    .map(({ text, abandonedWith }) => (abandonedWith === undefined ? text : `(${text})`))
    .join(', ')
const reading = (agent) => [promptsOf(agent), agent.tasks(), agent.earlier()]
const preview = (agent, said) =>
  agent.ask('preview-rewind', { entryId: agent.entries('prompt').findLast(({ text }) => text === said).id })
const lastSeenBy = ({ requests }) => JSON.stringify(requests.findLast(({ tools }) => tools?.length).messages)

async function hasAnswered(agent) {
  await expect.poll(() => agent.entries().findLast(({ kind }) => kind !== 'notice')).toMatchObject({ kind: 'text' })
  await expect.poll(() => agent.entries('text').at(-1).abandonedWith).toBeUndefined()
  await agent.reaches('idle')
  await agent.settled()
}

async function goBack(agent, said, text, more) {
  await agent.ask('rewind', { turnId: (await preview(agent, said)).turnId, text, ...more })
  await hasAnswered(agent)
}

/** What the model's last `TaskList` call gave. */
const listedTo = (agent) => agent.entries('tool').findLast(({ name }) => name === 'TaskList').result

async function garden(host, model, options) {
  model.on('plan beds', create('Dig'), create('Sow'), begin(1))
  model.on('add a pond', complete(1), create('Fill'), update(2, { addBlockedBy: ['3'], subject: 'Sow reeds' }), begin(3))
  model.on('look over it', call('TaskList', {}))
  model.on('add shade', create('Shade'), call('TaskList', {}))
  const agent = await host.start('plan beds', options)
  await hasAnswered(agent)
  if (options?.kind === 'terminal') await agent.type('add a pond')
  else await agent.turn('add a pond')
  await expect.poll(agent.tasks).toEqual(['x Dig', '- Sow reeds', '> Fill'])
  await hasAnswered(agent)
  return agent
}

test.for(['conversation', 'terminal'])('a %s goes back with its Task list', async (kind, { sandbox, model }) => {
  sandbox.prepareTerminal()
  const { host } = await restart(sandbox)
  const agent = await garden(host, model, { kind })
  const [{ id: listId }] = agent.lists()
  expect(await preview(agent, 'add a pond')).toMatchObject({
    messageCount: 1,
    tasks: { dropped: ['Fill'], reset: ['Dig', 'Sow'], staying: [] },
  })
  await goBack(agent, 'add a pond', 'add shade')
  const expected = ['plan beds, (add a pond), add shade', ['> Dig', '- Sow', '- Shade'], [['> Fill']]]
  expect(reading(agent)).toEqual(expected)
  expect(listedTo(agent)).toBe('#1 [in_progress] Dig\n#2 [pending] Sow\n#4 [pending] Shade')
  expect(lastSeenBy(model)).toContain('plan beds')
  expect(lastSeenBy(model)).not.toMatch(/add a pond|Estimated cost/)
  expect(agent.lists().find(({ current }) => current).id).toBe(listId)

  const again = (await restart(sandbox, host)).agent
  expect(reading(again)).toEqual(expected)
  await goBack(again, 'plan beds', 'look over it')
  expect(reading(again).slice(0, 2)).toEqual(['(plan beds), (add a pond), (add shade), look over it', []])
  expect(listedTo(again)).toBe('No tasks found')
  expect(lastSeenBy(model)).not.toContain('plan beds')
})

test('a TodoWrite list goes back, and no id is given twice', async ({ sandbox, model }) => {
  model.on('plan beds', todos('> Dig', '- Sow'))
  model.on('add a pond', todos('x Dig', '- Sow', '> Fill'))
  model.on('add shade', todos('> Dig', '- Sow', '- Shade'))
  model.on('add fish', todos('> Dig', '- Sow', '- Shade', '- Fish'))
  const { host } = await restart(sandbox)
  const agent = await host.start('plan beds', { taskTools: 'todos' })
  const idsOf = (some) => some.lists().flatMap(({ id, current, tasks }) => (current ? [id, ...tasks.map(({ id }) => id)] : []))
  await hasAnswered(agent)
  await agent.turn('add a pond')
  const [listId] = idsOf(agent)
  expect((await preview(agent, 'add a pond')).tasks).toEqual({ dropped: ['Fill'], reset: ['Dig'], staying: [] })
  await goBack(agent, 'add a pond', 'add shade')
  await agent.turn('add fish')
  await goBack(agent, 'add fish', 'wait')
  const expected = ['plan beds, (add a pond), add shade, (add fish), wait', ['> Dig', '- Sow', '- Shade'], [['> Fill'], ['- Fish']]]
  expect([reading(agent), idsOf(agent)]).toEqual([expected, [listId, '1', '2', '4']])

  const again = (await restart(sandbox, host)).agent
  expect([reading(again), idsOf(again)]).toEqual([expected, [listId, '1', '2', '4']])
  await goBack(again, 'plan beds', 'add shade')
  expect(idsOf(again)).toEqual([listId, '6', '7', '8'])
})

test("on a shared list, the user's and other agents' work stays", async ({ host, sandbox, model }) => {
  const agent = await garden(host, model, { listName: 'garden' })
  sandbox.writeTask('garden', 3, 'Fill', { description: 'About Fill', status: 'in_progress', owner: 'ann' })
  sandbox.writeTask('garden', 4, 'Mow')
  await agent.settled()
  const edit = { type: 'change', id: '1', fields: { subject: 'Dig deep' }, block: [], unblock: [] }
  await agent.ask('edit-task', { listId: agent.lists()[0].id, edit })
  expect(await preview(agent, 'add a pond')).toMatchObject({ isShared: true, tasks: { dropped: [], staying: ['Fill'] } })
  await goBack(agent, 'add a pond', 'look over it')
  expect(listedTo(agent)).toBe('#1 [in_progress] Dig deep\n#2 [pending] Sow\n#3 [in_progress] Fill (ann)\n#4 [pending] Mow')
})

test.for([
  ['conversation', undefined],
  ['terminal', 'garden'],
])('the fork of a %s has its own list, and leaves its parent alone', async ([kind, listName], { sandbox, model }) => {
  sandbox.prepareTerminal()
  const { host } = await restart(sandbox)
  const agent = await garden(host, model, { kind, listName })
  const before = reading(agent)
  const wanted = { turnId: (await preview(agent, 'add a pond')).turnId, text: 'add shade', messageId: randomUUID() }
  const [forkId, sameId] = await Promise.all([agent.ask('fork', wanted), agent.ask('fork', wanted)])
  expect([sameId, host.state.selectedId, host.state.order.length]).toEqual([forkId, forkId, 2])
  const fork = host.agent(forkId)
  await hasAnswered(fork)
  const expected = ['plan beds, (add a pond), add shade', ['> Dig', '- Sow', '- Shade'], [['> Fill']]]
  expect([fork.info().kind, reading(fork)]).toEqual([kind, expected])
  expect(listedTo(fork)).toBe('#1 [in_progress] Dig\n#2 [pending] Sow\n#4 [pending] Shade')
  await agent.settled()
  expect([agent.info().status, reading(agent)]).toEqual(['idle', before])
  expect((await restart(sandbox, host)).agents.map(reading)).toEqual([before, expected])
})

test('a rewind that Taskdeck quits in the middle of is finished at the next start', async ({ sandbox, model }) => {
  const { host } = await restart(sandbox)
  const agent = await garden(host, model)
  const { turnId } = await preview(agent, 'add a pond')
  agent.ask('rewind', { turnId, text: 'add shade' }).catch(() => {})
  await expect.poll(() => host.inner.tabs.all[0].rewinding, { interval: 5 }).toBe(turnId)
  const again = (await restart(sandbox, host)).agent
  await expect.poll(() => reading(again)).toEqual(['plan beds, (add a pond)', ['> Dig', '- Sow'], [['> Fill']]])
  await expect.poll(again.outbox).toEqual(['not-sent: add shade'])
  await again.turn('look over it')
  expect(lastSeenBy(model)).not.toContain('add a pond')
})

test('a message keeps its images, and a command that reaches the model can be gone back to', async ({ host, sandbox, model }) => {
  const base64 = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=='
  sandbox.write('claude-config/commands/water.md', 'Water the $ARGUMENTS')
  const agent = await host.start('/water roses')
  await hasAnswered(agent)
  await agent.ask('send', { text: 'like this', images: [{ mediaType: 'image/png', base64 }] })
  await hasAnswered(agent)
  expect(await preview(agent, 'like this')).toMatchObject({ imageCount: 1 })
  await goBack(agent, 'like this', 'not like this', { keepsImages: true })
  expect(lastSeenBy(model)).toContain('image/png')
  await goBack(agent, '/water roses', '/water beans')
  expect(lastSeenBy(model)).toContain('Water the beans')
  expect(lastSeenBy(model)).not.toContain('roses')
})

test('it is refused, with the reason, where it cannot work', async ({ sandbox, model }) => {
  const midway = gate()
  model.on('slow job', [midway, create('One')])
  const { host } = await restart(sandbox)
  const agent = await host.start('before clear')
  await agent.reaches('idle')
  for (const text of ['/clear', 'before compact', '/compact', 'kept', '/cost']) await agent.turn(text)
  const { turnId } = await preview(agent, 'kept')
  await agent.ask('send', { text: 'slow job' })
  await midway.reached
  await agent.ask('send', { text: 'queued' })
  for (const type of ['rewind', 'fork']) await expect(agent.ask(type, { turnId, text: 'x' })).rejects.toThrow('is at work')
  midway.open()
  await hasAnswered(agent)

  for (const some of [agent, undefined]) {
    const shown = some ?? (await restart(sandbox, host)).agent
    expect(shown.info().returnPoints.map((id) => shown.entries()[id].text)).toEqual(['kept', 'slow job'])
    await expect(preview(shown, 'before clear')).rejects.toThrow(/has been (cleared|compacted) since/)
    await expect(preview(shown, 'before compact')).rejects.toThrow('has been compacted since')
    await expect(preview(shown, 'queued')).rejects.toThrow('joined a turn that was under way')
    await expect(shown.ask('rewind', { turnId: 'unknown', text: 'x' })).rejects.toThrow('no longer has that message')
    await expect(shown.ask('rewind', { turnId, text: ' ' })).rejects.toThrow('must not be empty')
    if (some) continue
    await goBack(shown, 'kept', 'after all')
    expect(lastSeenBy(model)).not.toMatch(/slow job|queued/)
  }
})

test.for(['2.1.63', '2.0.76'])('Claude Code %s is offered no rewind', async (version, { host, sandbox }) => {
  sandbox.env.TASKDECK_CLAUDE = CLAUDE[version]
  const agent = await host.start('plan beds')
  await agent.reaches('idle')
  expect(agent.info().returnPoints).toBeUndefined()
  await expect(preview(agent, 'plan beds')).rejects.toThrow(`Claude Code ${version} cannot go back`)
})

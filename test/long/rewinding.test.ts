// The user goes back to one of their messages, and the real CLI goes on from there.
import { randomUUID } from 'node:crypto'
import { expect } from 'vitest'
import { taskScope } from '../../src/core/changes/scopes.ts'
import { wordsOf } from '../../src/core/conversation/rewind.ts'
import { changesOf, contentOf, numbered, prepareRepository, settingLine, shell } from '../support/changes.js'
import { withFarMachine } from '../support/far.js'
import { restart, test as base } from '../support/host.js'
import { openHub } from '../support/hub.js'
import { CLAUDE } from '../support/sandbox.js'
import { call, gate } from '../support/scripted-model.js'
import { begin, complete, create, todos, update } from '../support/task-calls.js'

const test = withFarMachine(base)

const promptsOf = (agent) =>
  agent
    .entries('prompt')
    .map(({ text, abandonedWith }) => (abandonedWith === undefined ? text : `(${text})`))
    .join(', ')
const reading = (agent) => [promptsOf(agent), agent.tasks(), agent.earlier()]
const preview = (agent, said) =>
  agent.ask('preview-rewind', { entryId: agent.entries('prompt').findLast(({ text }) => wordsOf(text) === said).id })
const lastSeenBy = ({ requests }) => JSON.stringify(requests.findLast(({ tools }) => tools?.length).messages)

async function hasAnswered(agent) {
  await expect.poll(agent.outbox).toEqual([])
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
  model.on(
    'add a pond',
    complete(1),
    create('Fill'),
    update(2, { addBlockedBy: ['3'], subject: 'Sow reeds' }),
    begin(3),
  )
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
  const idsOf = (some) =>
    some.lists().flatMap(({ id, current, tasks }) => (current ? [id, ...tasks.map(({ id }) => id)] : []))
  await hasAnswered(agent)
  await agent.turn('add a pond')
  const [listId] = idsOf(agent)
  expect((await preview(agent, 'add a pond')).tasks).toEqual({ dropped: ['Fill'], reset: ['Dig'], staying: [] })
  await goBack(agent, 'add a pond', 'add shade')
  await agent.turn('add fish')
  await goBack(agent, 'add fish', 'wait')
  const expected = [
    'plan beds, (add a pond), add shade, (add fish), wait',
    ['> Dig', '- Sow', '- Shade'],
    [['> Fill'], ['- Fish']],
  ]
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
  expect(await preview(agent, 'add a pond')).toMatchObject({
    isShared: true,
    tasks: { dropped: [], staying: ['Fill'] },
  })
  await goBack(agent, 'add a pond', 'look over it')
  expect(listedTo(agent)).toBe(
    '#1 [in_progress] Dig deep\n#2 [pending] Sow\n#3 [in_progress] Fill (ann)\n#4 [pending] Mow',
  )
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

test('a message keeps its images, and a command that reaches the model can be gone back to', async ({
  host,
  sandbox,
  model,
}) => {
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
  for (const type of ['rewind', 'fork'])
    await expect(agent.ask(type, { turnId, text: 'x' })).rejects.toThrow('is at work')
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

test('an older Claude Code is refused by its version', async ({ host, sandbox }) => {
  const version = '2.1.63'
  sandbox.env.TASKDECK_CLAUDE = CLAUDE[version]
  const agent = await host.start('plan beds')
  await agent.reaches('idle')
  expect(agent.info().returnPoints).toBeUndefined()
  await expect(preview(agent, 'plan beds')).rejects.toThrow(`Claude Code ${version} cannot go back`)
})

/** Each task of each list, with its counts, which must agree with its diff. */
async function diffsOf(agent) {
  const changes = changesOf(agent)
  await changes.rested()
  const tasks = agent.lists().flatMap(({ id, tasks }) => tasks.map((task) => [task.content, taskScope(id, task.id)]))
  const diffs = {}
  for (const [title, scope] of [...tasks, ['outside', 'outside']]) {
    const files = await changes.files(scope)
    expect(changes.summary(scope)?.files ?? 0, title).toBe(files.length)
    if (files.length > 0) diffs[title] = files.join(', ')
  }
  return diffs
}

const MOVES = {
  tasks: {
    plan: [create('Dig'), create('Sow'), begin(1)],
    pond: [complete(1), create('Fill'), begin(3)],
    shade: [create('Shade'), complete(1), begin(4)],
  },
  todos: {
    plan: [todos('> Dig', '- Sow')],
    pond: [todos('x Dig', '- Sow', '> Fill')],
    shade: [todos('x Dig', '- Sow', '> Shade')],
  },
}

/** Two turns that change files, the first of which leaves a task in progress. */
async function dugGarden({ host, sandbox, model }, { taskTools = 'tasks', kind } = {}) {
  const { plan, pond, shade } = MOVES[taskTools]
  sandbox.prepareTerminal()
  prepareRepository(sandbox)
  model.on('plan beds', plan, shell('echo bed > bed.txt'))
  model.on('add a pond', shell(settingLine(2, 'hole')), pond, shell('echo water > pond.txt'))
  model.on('add shade', shell('echo post > post.txt'), shade, shell('echo oak > tree.txt'))
  const agent = await host.start('plan beds', { taskTools, kind })
  await hasAnswered(agent)
  if (kind === 'terminal') await agent.type('add a pond')
  else await agent.turn('add a pond')
  await expect.poll(() => agent.entries('text').length).toBe(2)
  await hasAnswered(agent)
  expect(await diffsOf(agent)).toEqual({ Dig: 'a.txt +1 -1, bed.txt +1 -0', Fill: 'pond.txt +1 -0' })
  return agent
}

const since = (agent, said) => `since ${agent.entries('prompt').findLast(({ text }) => wordsOf(text) === said).id}`

test.for([
  ['conversation', 'tasks'],
  ['terminal', 'todos'],
])(
  'in a %s with %s, files that stay are still their tasks’, and can go back later',
  async ([kind, taskTools], { sandbox, model }) => {
    const { host } = await restart(sandbox)
    const first = await dugGarden({ host, sandbox, model }, { kind, taskTools })
    await goBack(first, 'add a pond', 'add shade')
    const expected = {
      Dig: 'a.txt +1 -1, bed.txt +1 -0, post.txt +1 -0',
      Fill: 'pond.txt +1 -0',
      Shade: 'tree.txt +1 -0',
    }
    expect(await diffsOf(first)).toEqual(expected)
    expect(lastSeenBy(model)).toContain('still on disk in: a.txt, pond.txt.')

    const { agent } = await restart(sandbox, host)
    expect(await diffsOf(agent)).toEqual(expected)
    await goBack(agent, 'add shade', 'wait', { files: {} })
    expect(await diffsOf(agent)).toEqual({ Dig: 'a.txt +1 -1, bed.txt +1 -0', Fill: 'pond.txt +1 -0' })
    expect(lastSeenBy(model)).toContain('still on disk in: a.txt, pond.txt.')
    await goBack(agent, 'plan beds', 'wait', { files: {} })
    expect([await diffsOf(agent), sandbox.git('status', '--short')]).toEqual([{}, ''])
    expect(lastSeenBy(model)).not.toContain('The user has')
  },
)

test("putting files back keeps the user's edits and another agent's work, or does nothing", async ({
  host,
  sandbox,
  model,
}) => {
  const agent = await dugGarden({ host, sandbox, model })
  const changes = changesOf(agent)
  model.on('mow', shell('echo short > lawn.txt'))
  await hasAnswered(await host.start('mow'))
  const before = reading(agent)
  sandbox.write('project/a.txt', numbered(30).replace('line 2\n', 'my hole\n'))
  await expect(goBack(agent, 'add a pond', 'wait', { files: {} })).rejects.toThrow(
    'the same lines of a.txt have been changed',
  )
  expect([reading(agent), agent.outbox(), contentOf(sandbox, 'pond.txt')]).toEqual([before, [], 'water\n'])

  const mine = numbered(30).replace('line 20', 'mine')
  sandbox.write('project/a.txt', mine.replace('line 2\n', 'hole\n'))
  const { id: previewId } = await changes.ask('preview-undo', since(agent, 'add a pond'))
  await goBack(agent, 'add a pond', 'wait', { files: { previewId } })
  expect([contentOf(sandbox, 'a.txt'), sandbox.git('status', '--short')]).toEqual([
    mine,
    ' M a.txt\n?? bed.txt\n?? lawn.txt\n',
  ])
  expect([await diffsOf(agent), agent.tasks()]).toEqual([{ Dig: 'bed.txt +1 -0' }, ['> Dig', '- Sow']])

  const [{ scope, title }] = changes.info().undos
  expect(title).toBe('The changes since "add a pond"')
  await changes.ask('undo', scope)
  expect(await diffsOf(agent)).toEqual({ Dig: 'a.txt +1 -1, bed.txt +1 -0', Fill: 'pond.txt +1 -0' })

  // The agent hears of an undo with a message, and so again with the one that replaces it.
  await changes.ask('undo', 1, { path: 'bed.txt' })
  await agent.turn('first try')
  await goBack(agent, 'first try', 'second try')
  expect(lastSeenBy(model).match(/The user has undone bed.txt/g)).toHaveLength(1)
})

test('a fork counts its own changes, and says that it did not see its parent’s', async ({ host, sandbox, model }) => {
  const agent = await dugGarden({ host, sandbox, model })
  const before = await diffsOf(agent)
  const fork = host.agent(
    await agent.ask('fork', { turnId: (await preview(agent, 'add a pond')).turnId, text: 'add shade' }),
  )
  await hasAnswered(fork)
  expect(lastSeenBy(model)).toContain('still on disk in: a.txt, pond.txt.')
  expect([await diffsOf(agent), await diffsOf(fork)]).toEqual([
    before,
    { Dig: 'post.txt +1 -0', Shade: 'tree.txt +1 -0' },
  ])
  const changes = changesOf(fork)
  expect([1, 4].map((id) => changes.summary(id).isIncomplete)).toEqual([true, undefined])
  const { notes } = await changes.ask('preview-undo', since(fork, 'plan beds'))
  expect(notes).toEqual(['No checkpoint saw some of this work, so that part stays.'])
})

test('an agent on another machine goes back with its files, and forks there', async ({ sandbox, far }) => {
  far.project = far.makeFolder('project')
  prepareRepository(far)
  far.model.on('add a pond', create('Fill'), begin(1), shell('echo water > pond.txt'))
  await far.listen()
  const window = await openHub(sandbox)
  const agent = await window.start(far.project, { machine: 'far', prompt: 'add a pond' })
  const goOn = async (type, fields) => {
    await agent.ask('wait-for-agent')
    await expect.poll(() => agent.info().returnPoints).toHaveLength(1)
    const { turnId } = await agent.ask('preview-rewind', { entryId: agent.info().returnPoints[0] })
    return agent.ask(type, { turnId, ...fields })
  }
  const fork = window.agent(await goOn('fork', { text: 'in a fork' }))
  await fork.ask('wait-for-agent')
  expect([window.state.selectedId, fork.info().machine, fork.tasks(), agent.tasks()]).toEqual([
    fork.id,
    'far',
    [],
    ['> Fill'],
  ])
  expect([lastSeenBy(far.model), far.git('status', '--short')]).toEqual([
    expect.stringContaining('in a fork'),
    '?? pond.txt\n',
  ])
  await goOn('rewind', { text: 'no pond', files: {} })
  await agent.ask('wait-for-agent')
  expect([lastSeenBy(far.model), agent.tasks(), far.git('status', '--short')]).toEqual([
    expect.stringContaining('no pond'),
    [],
    '',
  ])
})

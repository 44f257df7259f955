import { join } from 'node:path'
import { expect } from 'vitest'
import { holdupsOf } from '../../src/core/steering/holdups.ts'
import { standingsOf } from '../../src/core/tasks/standing.ts'
import { restart, test } from '../support/host.js'
import { needs } from '../support/needs.js'
import { CLAUDE, hasSaved } from '../support/sandbox.js'
import { call, gate, say } from '../support/scripted-model.js'
import { asLines, begin, complete, create, delegate, ownList, update } from '../support/task-calls.js'

const texts = (agent) => agent.entries('text').map(({ text }) => text)

test('on a shared list, the owner is whoever set the task in progress', async ({ host, model, sandbox }) => {
  needs.posix()
  model.on(
    'make the list',
    create('Dig'),
    create('Plant'),
    create('Water'),
    create('Rest'),
    update(4, { owner: 'ghost' }),
  )
  model.on('dig', begin(1), say('Digging here'))
  model.on('plant', begin(2), begin(1), say('Planting outside'))
  const planner = await host.start('make the list', { listName: 'garden' })
  await planner.reaches('idle')
  const digger = await host.start('dig', { listName: 'garden', folder: sandbox.makeFolder('digger') })
  await digger.reaches('idle')
  const outside = sandbox.startOutside('plant', { CLAUDE_CODE_TASK_LIST_ID: 'garden' })
  const owners = () => planner.lists()[0].tasks.map(({ claim }) => claim?.agentName)
  await expect.poll(owners).toEqual(['digger', 'project (started elsewhere)', undefined, undefined])
  await expect.poll(() => hasSaved(sandbox, 'Planting outside')).toBe(true)
  await outside.end()
  await expect
    .poll(() => holdupsOf(planner.info(), planner.lists()[0]).map(({ text }) => text))
    .toContain('project (started elsewhere) has ended, and left task 2 in progress.')

  const [{ callId: firstCallId, id: entryId }] = digger.entries('tool')
  expect(await planner.goTo(1)).toEqual({ agentId: digger.info().id, callId: firstCallId, entryId })
  expect(await planner.goTo(3)).toEqual({ note: 'Not started yet' })
  expect(await planner.goTo(4)).toEqual({ note: expect.stringContaining('ghost cannot be found') })

  const again = await restart(sandbox, host)
  const { agentId, callId } = await again.agent.goTo(2)
  const watched = again.host.agent(agentId)
  expect(watched.info()).toMatchObject({
    kind: 'watched',
    name: 'project (started elsewhere)',
    sessionId: outside.sessionId,
  })
  expect(watched.entries('tool')[0]).toMatchObject({ callId, target: '#2 in_progress' })
})

test('a task has the files and tokens of the time when it was the only one in hand', async ({
  host,
  model,
  sandbox,
}) => {
  const write = (name) => call('Write', { file_path: join(sandbox.project, name), content: name })
  model.on(
    'job',
    create('A'),
    create('B'),
    begin(1),
    write('a'),
    begin(2),
    write('both'),
    complete(1),
    write('b'),
    complete(2),
    write('none'),
  )
  const agent = await host.start('job', { mode: 'acceptEdits' })
  await agent.reaches('idle')
  // Two model calls each, of 20,040 tokens.
  const efforts = ['a', 'b'].map((name) => ({ tokens: 40_080, files: [join(sandbox.project, name)] }))
  await expect.poll(() => agent.lists()[0].tasks.map(({ effort }) => effort)).toEqual(efforts)

  await expect.poll(() => hasSaved(sandbox, 'Done.')).toBe(true)
  const again = await restart(sandbox, host)
  expect(again.agent.lists()[0].tasks.map(({ effort }) => effort)).toEqual(efforts)
  const { sessionId } = again.agent.info()
  await again.agent.ask('close')
  expect((await again.host.open(sessionId)).lists()[0].tasks.map(({ effort }) => effort)).toEqual(efforts)
})

test('sub-agents hang under the task that launched them, at any depth', async ({ host, model }) => {
  const held = gate()
  model.on('job', create('A'), create('B'), [begin(2), delegate('Outer', 'outer work')], say('All back'))
  model.on('outer work', ownList('x Look', '> Ask'), delegate('Inner', 'inner work'), say('Outer speaks'))
  model.on('inner work', ownList('> Dig'), call('Bash', { command: 'echo deep' }), [held, say('Inner speaks')])
  const agent = await host.start('job')
  await held.reached
  await expect.poll(() => agent.info().subagents[1]?.action).toBe('Bash echo deep')
  const [main, outer, inner] = agent.lists()
  expect(agent.info().subagents).toMatchObject([
    { description: 'Outer', parent: { listId: main.id, taskId: '2' } },
    { description: 'Inner', parent: { listId: outer.id, taskId: 'todo-2' }, byCallId: outer.subagent.callId },
  ])

  const watched = host.agent((await agent.ask('go-to-owner', { listId: inner.id, taskId: 'todo-1' })).agentId)
  expect(watched.info()).toMatchObject({ name: 'Inner', kind: 'watched' })
  await expect.poll(watched.tasks).toEqual(['> Dig'])
  await watched.reaches('working')
  held.open()
  await watched.reaches('ended')
  await expect.poll(() => texts(watched)).toEqual(['Inner speaks'])
  expect(watched.entries('prompt').map(({ text }) => text)).toEqual(['inner work'])
  await expect.poll(() => agent.info().subagents).toEqual([])
})

test('on 2.1.63 too, a sub-agent gets a list of its own', async ({ host, model, sandbox }) => {
  sandbox.env.TASKDECK_CLAUDE = CLAUDE['2.1.63']
  model.on('job', delegate('Helper', 'helper work'))
  model.on('helper work', ownList('> Dig'))
  const agent = await host.start('job')
  await expect.poll(agent.lists).toMatchObject([{ subagent: { description: 'Helper' }, tasks: [{ content: 'Dig' }] }])
})

test('switched off, neither the server nor the hook reaches an agent', async ({ host, model }) => {
  model.on('job', delegate('Helper', 'helper work'))
  await (await host.start('job', { subagentLists: false })).reaches('idle')
  expect([model.saw('helper work'), model.saw('mcp__taskdeck')]).toEqual([true, false])
})

test("an idle agent's task stays stalled while another works, until that one takes it over", async ({
  host,
  model,
  sandbox,
}) => {
  const [working, takingOver] = [gate(), gate()]
  model.on('first job', create('Dig'), create('Plant'), begin(1))
  model.on('second job', begin(2), [working, begin(1)], takingOver)
  const first = await host.start('first job', { listName: 'garden' })
  await first.reaches('idle')
  await host.start('second job', { listName: 'garden', folder: sandbox.makeFolder('other') })
  const states = () => standingsOf(first.lists()[0]).map(({ state, task }) => `${state} ${task.claim?.agentName}`)
  await expect.poll(states).toEqual(['stalled project', 'active other'])
  expect(first.lists()[0].tasks[0].runningSince).toBe(undefined)
  expect(holdupsOf(first.info(), first.lists()[0])).toMatchObject([
    { text: 'project finished its turn with task 1 open.' },
  ])
  working.open()
  await expect.poll(states).toEqual(['active other', 'active other'])
})

test("a background sub-agent keeps its name and its list through a terminal's /clear", async ({
  host,
  model,
  sandbox,
}) => {
  sandbox.prepareTerminal()
  const later = gate()
  model.on('job', call('ToolSearch', { query: 'todo_write' }), delegate('Painter', 'paint it', true), say('Launched'))
  model.on('paint it', ownList('> Sand', '- Paint'), (said) => [later, ownList('x Sand', '> Paint')(said)], gate())
  const agent = await host.start('job', { kind: 'terminal' })
  const shown = () =>
    agent.lists().map(({ current, subagent, tasks }) => [current, subagent.description, ...asLines(tasks)])
  await expect.poll(shown).toEqual([[true, 'Painter', '> Sand', '- Paint']])
  const { sessionId } = agent.info()
  await agent.type('/clear')
  await expect.poll(() => agent.info().sessionId).not.toBe(sessionId)
  expect([shown()[0][0], agent.info().subagents[0].description]).toEqual([true, 'Painter'])
  later.open()
  await expect.poll(shown).toEqual([[true, 'Painter', 'x Sand', '> Paint']])
})

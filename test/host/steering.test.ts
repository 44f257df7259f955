import { existsSync, mkdirSync, readdirSync, rmdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { outline } from '../../src/core/tasks/hierarchy.ts'
import { restart, test } from '../support/host.js'
import { gate, say } from '../support/scripted-model.js'
import { editsOf, fileOf, folderOf, steer } from '../support/steering.js'
import { begin, create, todos, update } from '../support/task-calls.js'

const idsIn = (sandbox) => readdirSync(folderOf(sandbox)).flatMap((name) => /^(\d+)\.json$/.exec(name)?.[1] ?? [])

test('edits are stored as Claude Code stores them, and keep what we do not know', async ({ host, sandbox }) => {
  sandbox.writeTask('shared', 1, 'Dig', { owner: 'ann', metadata: { depth: 2 }, fromTheFuture: [1] })
  const { agent, add, change, edit } = await steer(host)
  await expect.poll(agent.tasks).toEqual(['- Dig'])

  expect(await add('Plant', ['1'])).toBe('2')
  expect(fileOf(sandbox, 2)).toEqual({
    id: '2',
    subject: 'Plant',
    description: '',
    status: 'pending',
    blocks: [],
    blockedBy: ['1'],
  })
  await change(1, { subject: 'Dig deep', status: 'completed', owner: '' })
  expect(fileOf(sandbox, 1)).toEqual({
    ...{ id: '1', subject: 'Dig deep', description: '', status: 'completed', blocks: ['2'], blockedBy: [] },
    ...{ metadata: { depth: 2 }, fromTheFuture: [1] },
  })
  expect(agent.tasks()).toEqual(['x Dig deep', '- Plant'])

  await add('Water', ['1', '2'])
  await change(3, {}, [], ['1'])
  expect([fileOf(sandbox, 1).blocks, fileOf(sandbox, 3).blockedBy]).toEqual([['2'], ['2']])
  await edit({ type: 'delete', id: '3' })
  expect(fileOf(sandbox, 2).blocks).toEqual([])
  expect(await add('Harvest')).toBe('4')
  expect(readdirSync(folderOf(sandbox)).sort()).toEqual(['.highwatermark', '.lock', '1.json', '2.json', '4.json'])
})

test('a cycle, a missing task and a path for an id are refused, and change nothing', async ({ host, sandbox }) => {
  const { add, change, edit } = await steer(host)
  await add('A')
  await add('B', ['1'])
  await add('C', ['2'])
  await expect(change(1, { subject: 'Lost' }, ['3'])).rejects.toThrow(
    'That would make a cycle: task 3 already waits for task 1.',
  )
  await expect(change(1, {}, ['1'])).rejects.toThrow('cannot wait for itself')
  await expect(add('D', ['9'])).rejects.toThrow('The list has no task 9.')
  await expect(edit({ type: 'delete', id: '../1' })).rejects.toThrow('must be the number of a task')
  await expect(add(' ')).rejects.toThrow('must not be empty')
  expect(fileOf(sandbox, 1)).toMatchObject({ subject: 'A', blockedBy: [] })
  expect(idsIn(sandbox)).toEqual(['1', '2', '3'])
})

test("an edit waits for Claude Code's lock, and builds on what its holder wrote", async ({ host, sandbox }) => {
  const { add, change } = await steer(host)
  await add('A')
  const lock = join(folderOf(sandbox), '1.json.lock')
  mkdirSync(lock)
  const waiting = change(1, { owner: 'ann' })
  await add('B')
  expect(existsSync(lock) && fileOf(sandbox, 1).owner).toBe(undefined)
  sandbox.writeTask('shared', 1, 'Renamed by the holder')
  rmdirSync(lock)
  await waiting
  expect(fileOf(sandbox, 1)).toMatchObject({ subject: 'Renamed by the holder', owner: 'ann' })
})

test('we and two real CLIs write one list at once, and no task or change is lost', async ({ host, sandbox, model }) => {
  const rounds = [...Array(20).keys()]
  const { add, change, agent } = await steer(host)
  await add('Common')
  const [starts, ends] = [
    [gate(), gate()],
    [gate(), gate()],
  ]
  for (const [index, name] of ['left', 'right'].entries()) {
    const steps = rounds.map((round) => [
      create(`${name} ${round}`),
      update(1, { metadata: { [`${name} ${round}`]: true } }),
    ])
    model.on(`${name} job`, [starts[index], begin(1)], ...steps, [ends[index], say('Written')])
    sandbox.startOutside(`${name} job`, { CLAUDE_CODE_TASK_LIST_ID: 'shared' })
  }
  await Promise.all(starts.map(({ reached }) => reached))
  for (const start of starts) start.open()

  // Each of ours also writes to the task that both CLIs are updating. We go on for as long as they do.
  let areWriting = true
  void Promise.all(ends.map(({ reached }) => reached)).then(() => (areWriting = false))
  const ours = []
  while (areWriting) {
    ours.push(await add(`ours ${ours.length}`, ['1']))
    await change(1, { description: `${ours.length}` })
  }

  const theirs = ['left', 'right'].flatMap((name) => rounds.map((round) => `${name} ${round}`))
  const subjects = idsIn(sandbox).map((id) => fileOf(sandbox, id).subject)
  expect(subjects.sort()).toEqual(['Common', ...theirs, ...ours.map((_, index) => `ours ${index}`)].sort())
  const common = fileOf(sandbox, 1)
  expect(Object.keys(common.metadata).sort()).toEqual(theirs.sort())
  expect(common).toMatchObject({ status: 'in_progress', blocks: ours, description: `${ours.length}` })
  // The writers did take turns.
  expect(Number(ours.at(-1)) - Number(ours[0])).toBeGreaterThan(ours.length)
  await expect.poll(() => agent.tasks().length).toBe(subjects.length)
})

test('finished tasks that a person deletes are gone, and are not taken for a wipe', async ({ host, sandbox }) => {
  for (const id of [1, 2]) sandbox.writeTask('shared', id, `Task ${id}`, { status: 'completed' })
  const { agent, edit, add } = await steer(host)
  await expect.poll(agent.tasks).toHaveLength(2)
  for (const id of ['1', '2']) await edit({ type: 'delete', id })
  expect(agent.tasks()).toEqual([])
  await add('New')
  expect([agent.tasks(), agent.earlier()]).toEqual([['- New'], []])
})

test('what is typed before a title never changes its level', async ({ host, sandbox }) => {
  for (const [index, title] of ['Phase', '  Step', 'Next'].entries()) sandbox.writeTask('shared', index + 1, title)
  const { agent, add, change } = await steer(host)
  await expect.poll(agent.tasks).toHaveLength(3)
  await change(2, { subject: 'Renamed step' })
  await change(3, { subject: '\t  Renamed next' })
  await add('    New')
  await change(2, { subject: '      Deep step' })
  expect(idsIn(sandbox).map((id) => fileOf(sandbox, id).subject)).toEqual([
    'Phase',
    '  Deep step',
    'Renamed next',
    'New',
  ])
  expect(outline(agent.lists()[0].tasks).map(({ depth }) => depth)).toEqual([0, 1, 0, 0])
})

test('a change to a todo list names the item by its place, where its title does not tell', async ({ host, model }) => {
  model.on('job', todos('- Server', '-   Test', '- Client', '-   Test', '-   Ship'))
  const agent = await host.start('job', { taskTools: 'todos' })
  await agent.reaches('idle')
  const [{ id: listId, tasks }] = agent.lists()
  const asked = async (edit) => {
    const count = agent.entries('prompt').length
    await agent.ask('ask-for-edit', { listId, edit: { block: [], unblock: [], ...edit } })
    await expect.poll(() => agent.entries('prompt').length).toBe(count + 1)
    await agent.reaches('idle')
    return agent.entries('prompt').at(-1).text.split('\n').slice(1)
  }
  expect(await asked({ type: 'delete', id: tasks[3].id })).toEqual(['Removed: "Test", item 4 of 5, under "Client"'])
  expect(await asked({ type: 'change', id: tasks[4].id, fields: { subject: '  Send' } })).toEqual([
    'Changed: "Ship" (title "Send")',
    'Keep its indent.',
  ])
  const fields = { subject: '  Test', description: '', status: 'pending', owner: '' }
  expect(await asked({ type: 'add', fields })).toEqual([
    'Added: "Test" (status pending)',
    'It is a new item, and goes last, with no indent.',
  ])
  await expect(asked({ type: 'delete', id: 'gone' })).rejects.toThrow('no longer on the list')
})

test('untold edits outlive a restart, and are told once', async ({ host, sandbox }) => {
  const { add, change } = await steer(host)
  await add('Dig')
  await change(1, { status: 'completed' })
  const { agent } = await restart(sandbox, host)
  await expect.poll(() => agent.info().untold).toBe(2)
  await Promise.all([agent.ask('tell-of-edits'), agent.ask('tell-of-edits')])
  await agent.reaches('idle')
  expect(agent.info().untold).toBeUndefined()
  expect(agent.entries('prompt').map(({ text }) => text.split('\n').slice(1))).toEqual([
    ['Added: #1 "Dig" (status pending)', 'Changed: #1 "Dig" (status completed)'],
  ])
})

test('untold edits do not follow an agent to another list', async ({ host, model }) => {
  model.on('job', create('Dig'))
  const agent = await host.start('job')
  await agent.reaches('idle')
  await editsOf(agent).add('Plant')
  expect(agent.info().untold).toBe(1)
  await agent.turn('/clear')
  await expect.poll(() => agent.info().untold).toBeUndefined()
})

test('a path in a title brings no file into the message', async ({ host, model, sandbox }) => {
  sandbox.write('project/notes.txt', 'WHAT THE FILE HOLDS')
  const { agent, add } = await steer(host)
  await add('Look at @notes.txt today')
  await agent.ask('tell-of-edits')
  await expect.poll(() => model.saw('notes.txt today')).toBe(true)
  expect(model.saw('WHAT THE FILE HOLDS')).toBe(false)
  // What a person types is another matter.
  await agent.reaches('idle')
  await agent.turn('Look at @notes.txt now')
  expect(model.saw('WHAT THE FILE HOLDS')).toBe(true)
})

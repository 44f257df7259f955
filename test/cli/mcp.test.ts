import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { taskdeck } from '../support/command.js'
import { restart, test } from '../support/host.js'
import { connectMcp } from '../support/mcp.js'
import { todoItems } from '../support/task-calls.js'

const contents = (todos) => todos.map(({ content }) => content)
const listFiles = ({ env }) => {
  const folder = join(env.TASKDECK_HOME, 'todo-lists')
  return readdirSync(folder).map((name) => join(folder, name))
}

test('a write fills in defaults, counts its tasks, and outlives its server', async ({ sandbox }) => {
  const first = await connectMcp(sandbox)
  const sent = [
    { content: 'Dig' },
    { id: 7, content: 'Plant', status: 'cancelled', priority: 'high' },
    { id: ' ', content: 'Water' },
  ]
  const before = Date.now() / 1000
  expect((await first.write(42, sent)).text.split('\n')).toEqual([
    'Successfully stored 3 todos for session 42.',
    'Status: 2 pending, 0 in_progress, 0 completed, 1 cancelled',
    'Priority: 1 high, 2 medium, 0 low',
  ])
  await first.client.close()

  const second = await connectMcp(sandbox)
  expect(await second.read('42')).toEqual([
    { id: 'todo-1', content: 'Dig', status: 'pending', priority: 'medium' },
    { id: '7', content: 'Plant', status: 'cancelled', priority: 'high' },
    { id: 'todo-3', content: 'Water', status: 'pending', priority: 'medium' },
  ])
  const stored = JSON.parse(readFileSync(listFiles(sandbox)[0], 'utf8'))
  expect(stored.version).toBe(1)
  expect(stored.last_updated).toBeGreaterThanOrEqual(before)

  expect((await second.write(42, [])).text).toBe('Successfully cleared todos for session 42.')
  expect([await second.read(42), await second.read('unknown')]).toEqual([[], []])
})

test('a wrong write is refused whole, with its cause', async ({ sandbox }) => {
  const { write, read } = await connectMcp(sandbox)
  await write('list', [{ content: 'Kept' }])
  const good = { content: 'Good' }
  for (const [id, todos, cause] of [
    ['list', [good, { content: ' \n' }], 'the content of todo 2 is blank'],
    ['list', [good, { id: 'todo-1', content: 'Twin' }], 'the id "todo-1" is a duplicate'],
    ['list', [{ ...good, status: 'done' }], 'the status of todo 1 is "done"'],
    ['list', [{ ...good, priority: 1 }], 'the priority of todo 1 is 1'],
    ['list', ['Good'], 'todos must be an array of objects'],
    ['list', undefined, 'todos'],
    ['list', Array(10_001).fill(good), 'at most 10,000 todos'],
    [' ', [good], 'session_id must have 1 to 200 characters'],
    [undefined, [good], 'session_id'],
  ]) {
    expect(await write(id, todos)).toEqual({ isError: true, text: expect.stringContaining(cause) })
  }
  expect(contents(await read('list'))).toEqual(['Kept'])
})

test('with no id, a read gives the latest unfinished list, but never to an agent that we launched', async ({
  sandbox,
}) => {
  const outside = await connectMcp(sandbox)
  await outside.write('old', todoItems('- Old'))
  await outside.write('../../new', todoItems('> New'))
  await outside.write('finished', todoItems('x Finished'))
  const launched = (tab) => connectMcp(sandbox, { TASKDECK_AGENT: join(sandbox.env.TASKDECK_HOME, tab) })
  const [one, two] = [await launched('one'), await launched('two')]
  await one.write('mine', todoItems('> Private'))

  expect(contents(await outside.read())).toEqual(['New'])
  expect(contents(await one.read('mine'))).toEqual(['Private'])
  expect([await one.read(), await one.read('old'), await two.read('mine'), await outside.read('mine')]).toEqual([
    [],
    [],
    [],
    [],
  ])
})

test('several servers write at once, and every list stays whole', async ({ sandbox }) => {
  const servers = await Promise.all([0, 1, 2].map(() => connectMcp(sandbox)))
  const rounds = [...Array(15).keys()]
  const listOf = (text) => Array(200).fill({ content: text })
  const replies = await Promise.all(
    servers.flatMap(({ write }, server) =>
      rounds.flatMap((round) => [
        write(`own-${server}`, listOf(`${round}`)),
        write('common', listOf(`${server} ${round}`)),
      ]),
    ),
  )
  expect(replies.filter(({ isError }) => isError)).toEqual([])
  for (const server of [0, 1, 2])
    expect(contents(await servers[0].read(`own-${server}`))).toEqual(contents(listOf('14')))
  expect([...new Set(contents(await servers[1].read('common')))]).toEqual([expect.stringMatching(/^\d 14$/)])
  expect(listFiles(sandbox)).toHaveLength(4)
})

test('a list from a newer release is kept, not overwritten', async ({ sandbox }) => {
  const { write, read } = await connectMcp(sandbox)
  await write('list', todoItems('- One'))
  writeFileSync(listFiles(sandbox)[0], '{"version":2,"todos":"precious"}')
  await write('list', todoItems('- Two'))
  expect(contents(await read('list'))).toEqual(['Two'])
  expect(
    readFileSync(
      listFiles(sandbox).find((path) => path.includes('.kept-')),
      'utf8',
    ),
  ).toContain('precious')
})

test("an outside client's list has a tab, which stays closed until the next write", async ({ sandbox }) => {
  const { write, client } = await connectMcp(sandbox)
  await write('garden', todoItems('> Dig', '- Plant'))
  const first = await restart(sandbox)
  await expect.poll(() => first.host.state.order).toHaveLength(1)
  const agent = first.host.agent(first.host.state.selectedId)
  await write('garden', todoItems('x Dig', '> Plant'))
  await expect.poll(agent.tasks).toEqual(['x Dig', '> Plant'])
  expect(agent.info()).toMatchObject({ name: 'garden', kind: 'watched', status: 'working' })
  await expect(agent.ask('send', { text: 'hello' })).rejects.toThrow('garden takes no messages or edits.')
  await agent.ask('close')

  const second = await restart(sandbox, first.host)
  await write('kitchen', todoItems('> Cook'))
  const names = () => second.host.state.order.map((id) => second.host.agent(id).info().name)
  await expect.poll(names).toEqual(['kitchen'])
  await write('garden', todoItems('x Dig', '> Plant', '- Water'))
  await expect.poll(names).toEqual(['kitchen', 'garden'])

  await client.close()
  const third = await restart(sandbox, second.host)
  await expect.poll(() => third.agents[1].info().cannotResume).toMatch(/^test-client keeps.*no longer connected/)
  expect(third.agents[1].lists()[0]).toMatchObject({ working: false, tasks: [{}, { status: 'in_progress' }, {}] })
})

test('the hook gives a sub-agent its own id, and says nothing to input that it does not know', () => {
  const answer = (input) => JSON.parse(taskdeck(['subagent-hook'], { input }).stdout)
  expect(answer('{"agent_id":"a17"}').hookSpecificOutput.additionalContext).toContain('session_id "a17"')
  expect(answer('nonsense')).toEqual({})
})

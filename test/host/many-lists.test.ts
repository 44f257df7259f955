// Outside clients write more lists through `taskdeck mcp` than may have a tab.
import { readFileSync } from 'node:fs'
import { expect } from 'vitest'
import { restart, test } from '../support/host.js'
import { connectMcp } from '../support/mcp.js'
import { todoItems } from '../support/task-calls.js'

const ids = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => `list-${from + index}`)
const writeAll = ({ write }, listIds) => Promise.all(listIds.map((id) => write(id, todoItems('x Dig', `- Sow ${id}`))))
const tabNames = (host) => () => host.state.order.map((id) => host.agent(id).info().name)
const notices = (host) => () => host.state.notices
const saying = (count) => [expect.stringMatching(`^${count} no tab: at most 10 open by themselves. .* the switcher`)]
const storedLists = (host) => host.ask({ type: 'list-todo-lists' })

test('of 330 lists in a burst the first ten get a tab, and one notice counts the rest', async ({ host, sandbox }) => {
  await writeAll(await connectMcp(sandbox), ids(1, 330))
  await expect.poll(notices(host)).toEqual(saying('320 MCP lists have'))
  expect(tabNames(host)()).toEqual(ids(1, 10))
  const lists = await storedLists(host)
  expect(lists.map(({ id }) => id)).toEqual(ids(1, 330).reverse())
  expect(lists.filter(({ agentId }) => agentId).map(({ agentId }) => agentId)).toEqual(host.state.order.toReversed())
  expect(lists[0]).toMatchObject({
    client: 'test-client',
    tasks: ['Dig', 'Sow list-330'],
    summary: { completed: 1, total: 2 },
  })
  expect(readFileSync(await host.ask({ type: 'find-error-log' }), 'utf8').match(/no tab/g)).toHaveLength(1)

  await host.ask({ type: 'open-todo-list', listId: 'list-200' })
  expect(host.agent(host.state.selectedId).tasks()).toEqual(['x Dig', '- Sow list-200'])
  await host.ask({ type: 'open-todo-list', listId: 'list-200' })
  expect(tabNames(host)()).toEqual([...ids(1, 10), 'list-200'])
  await expect.poll(notices(host)).toEqual(saying('319 MCP lists have'))
})

test('the cap is the same for lists that come one by one, and its notice goes with its cause', async ({
  host,
  sandbox,
}) => {
  const client = await connectMcp(sandbox)
  for (const id of ids(1, 12)) await writeAll(client, [id]).then(() => storedLists(host))
  expect(tabNames(host)()).toEqual(ids(1, 10))
  await expect.poll(notices(host)).toEqual(saying('2 MCP lists have'))

  await client.write('list-12', [])
  await expect.poll(notices(host)).toEqual(saying('1 MCP list has'))
  await expect(host.ask({ type: 'open-todo-list', listId: 'list-12' })).rejects.toThrow('That list has been cleared.')
  await host.ask({ type: 'open-todo-list', listId: 'list-11' })
  expect(host.state.notices).toEqual([])
})

test('a dismissed notice stays away until the cap is reached anew', async ({ host, sandbox }) => {
  const client = await connectMcp(sandbox)
  await writeAll(client, ids(1, 11))
  await expect.poll(notices(host)).toEqual(saying('1 MCP list has'))
  await host.ask({ type: 'dismiss-notices' })
  await writeAll(client, ids(11, 13))
  await expect.poll(() => storedLists(host)).toHaveLength(13)
  expect(host.state.notices).toEqual([])

  await host.agent(host.state.order[0]).ask('close')
  await writeAll(client, ids(14, 15))
  await expect.poll(notices(host)).toEqual(saying('5 MCP lists have'))
  expect(tabNames(host)()).toEqual([...ids(2, 10), 'list-14'])
})

test('lists written while the app was closed, and closed ones, can be opened after any restart', async ({
  sandbox,
}) => {
  await writeAll(await connectMcp(sandbox), ids(1, 25))
  const { host: first } = await restart(sandbox)
  await expect.poll(notices(first)).toEqual(saying('15 MCP lists have'))
  expect(tabNames(first)()).toEqual(ids(16, 25))
  await first.agent(first.state.order[0]).ask('close')

  const { host } = await restart(sandbox, first)
  expect(await storedLists(host)).toHaveLength(25)
  expect([tabNames(host)(), host.state.notices]).toEqual([ids(17, 25), []])
  for (const listId of ['list-1', 'list-16']) {
    await host.ask({ type: 'open-todo-list', listId })
    expect(host.agent(host.state.selectedId).tasks()).toEqual(['x Dig', `- Sow ${listId}`])
  }
})

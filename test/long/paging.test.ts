// A client gets only the logs that it shows, a page at a time from the end.
import { expect } from 'vitest'
import { AgentFold } from '../../src/core/agent/fold'
import { applyChange } from '../../src/core/protocol/apply-changes'
import { ChangeFeed } from '../../src/host/server/change-feed'
import { ClientLogs } from '../../src/host/server/client-logs'
import { connectTo, openHost, test } from '../support/host.js'
import { answered, typed, writeSession } from '../support/transcripts.js'

const MEGABYTE = 1_000_000
const LOADING = { timeout: 120_000 }
const bytesOf = (value) => Buffer.byteLength(JSON.stringify(value))
const turns = (count) => Array.from({ length: count }, (_, n) => [typed(`Question ${n}`), answered(`Answer ${n}`)])
const inView = ({ state }) => state.agents[state.selectedId]

async function openPagingHost(sandbox) {
  const host = await openHost(sandbox, { pages: true })
  sandbox.beforeDispose(host.shutDown)
  return host
}

test('a log of 100,000 entries opens having moved under 1 MB', { timeout: 300_000 }, async ({ sandbox }) => {
  async function expectItsEnd(client, sentFirst) {
    await expect.poll(() => inView(client).entries.at(-1)?.text, LOADING).toBe('Answer 49999')
    expect(inView(client).logFrom).toBe(99_700)
    expect(bytesOf([sentFirst, client.batches])).toBeLessThan(MEGABYTE)
  }
  const watching = await openPagingHost(sandbox)
  await watching.ask({ type: 'open-session', sessionId: writeSession(sandbox, turns(50_000)) })
  await expectItsEnd(watching)

  const late = await connectTo(watching.inner, sandbox, { pages: true })
  await expectItsEnd(late, late.state)

  await watching.shutDown()
  const restored = await openPagingHost(sandbox)
  await expectItsEnd(restored, restored.state)
})

test('a log is sent only once it is gone to, asked for, or named in a snapshot', async ({ host, sandbox }) => {
  const ids = []
  for (let tab = 0; tab < 3; tab++) ids.push((await host.open(writeSession(sandbox, turns(500)))).info().id)
  const client = await connectTo(host.inner, sandbox, { pages: true })
  const starts = ({ agents }) => ids.map((id) => agents[id].logFrom)
  expect(starts(client.state)).toEqual([undefined, undefined, 700])

  const unshown = await host.open(
    writeSession(sandbox, [typed('Hello'), answered('Unseen words\nThe last line is in its tab.')]),
  )
  expect(unshown.entries()).toHaveLength(2)
  expect(JSON.stringify([client.state, client.batches])).not.toContain('Unseen words')

  await client.ask({ type: 'select', agentId: ids[0] })
  await client.ask({ type: 'show-log', agentId: ids[1], before: 500 })
  await client.ask({ type: 'show-log', agentId: ids[1] })
  expect(starts(client.state)).toEqual([700, 200, 700])

  const snapshot = async (logs) => starts((await client.ask({ type: 'snapshot', logs })).state)
  expect(await snapshot()).toEqual([700, undefined, undefined])
  expect(await snapshot({ [ids[1]]: null, gone: 0 })).toEqual([700, 700, undefined])
  expect(await snapshot({ [ids[0]]: 400, [ids[1]]: -5, [ids[2]]: 1e30 })).toEqual([100, 0, 700])
})

/** One agent, in view, whose entries the test writes and whose batches it sends. */
function followed(entryCount, text = 'Hello') {
  const tab = { id: 'a', info: { id: 'a' }, lists: [], log: new AgentFold().log }
  const add = (count, words = text, parent?) => {
    for (let made = 0; made < count; made++) tab.log.add({ kind: 'prompt', text: words }, parent)
  }
  let state = { agents: {} }
  const sent = []
  const feed = new ChangeFeed({
    tabs: () => [tab],
    isInView: () => true,
    agentChanged() {},
    send(found) {
      const changes = JSON.parse(JSON.stringify(logs.tailor(found, 'a')))
      sent.push(...changes.flatMap((change) => change.changes ?? []))
      state = changes.reduce(applyChange, state)
    },
  })
  const logs = new ClientLogs(feed)
  const flush = (which = 'all') => (feed.flush(which), state.agents.a)
  add(entryCount)
  return { tab, add, sent, flush, show: (before, which?) => (logs.show('a', before), flush(which)) }
}

test('pages join with nothing missing or doubled while the agent streams', () => {
  const { tab, add, sent, flush, show } = followed(0)
  const stream = (text, parentCallId?) => tab.log.read({ kind: 'delta', block: 'text', text, parentCallId }, () => true)
  stream('Early', 'helper')
  add(1_000)
  let agent = flush()
  while (agent.logFrom > 0) {
    stream(' more', 'helper')
    stream('Late')
    add(7)
    // The page goes out while the feed has yet to find those changes.
    show(agent.logFrom, 'touched')
    agent = flush()
    expect(agent.entries).toEqual(tab.log.entries.slice(agent.logFrom))
  }
  const ids = sent.flatMap(({ entries = [], entry }) => (entry ? [entry] : entries)).map(({ id }) => id)
  expect(ids.toSorted((a, b) => a - b)).toEqual(tab.log.entries.map(({ id }) => id))
})

test('a page is bounded in bytes, but has at least one entry', () => {
  expect(followed(100, 'é'.repeat(25_000)).flush().entries).toHaveLength(4)
  expect(followed(3, 'x'.repeat(MEGABYTE)).flush().entries).toHaveLength(1)
})

test('an entry that is asked for comes with the calls that it lies under', () => {
  const { tab, add, show } = followed(400)
  tab.log.add({ kind: 'tool', callId: 'outer' })
  add(400)
  tab.log.add({ kind: 'tool', callId: 'inner' }, 'outer')
  add(400)
  add(1, 'Deep', 'inner')
  expect(show(tab.log.entries.length - 1).logFrom).toBe(400)
})

test.for([
  ['its last page', undefined, 700],
  ['all of it', 0, 0],
])('a log that is loaded afresh is withheld, and then the client gets %s again', ([, before, from]) => {
  const { tab, add, sent, flush, show } = followed(10)
  show(before)
  Object.assign(tab, { log: new AgentFold().log, info: { id: 'a', isLoading: true } })
  sent.length = 0
  for (let read = 0; read < 2; read++) {
    add(400)
    expect(flush()).not.toHaveProperty('logFrom', expect.any(Number))
  }
  expect(sent).toEqual([])
  add(200)
  tab.info = { id: 'a' }
  expect(flush()).toMatchObject({ logFrom: from, entries: tab.log.entries.slice(from) })
  expect(sent.map(({ type }) => type)).toEqual(['info-changed', 'log-set'])
})

test('a log that loads more where it stands keeps its old end until the load is over', () => {
  const { tab, add, flush } = followed(10)
  flush()
  tab.info = { id: 'a', isLoading: true }
  add(990)
  expect(flush().entries).toHaveLength(10)
  tab.info = { id: 'a' }
  expect(flush()).toMatchObject({ logFrom: 700, entries: tab.log.entries.slice(700) })
})

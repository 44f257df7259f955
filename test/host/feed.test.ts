// The feed on its own, over real folds and a clock that the test moves.
import fc from 'fast-check'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { AgentFold } from '../../src/core/agent/fold'
import { applyChange } from '../../src/core/protocol/apply-changes'
import { patchBetween, patched } from '../../src/core/protocol/patch'
import { ChangeFeed, stateOf } from '../../src/host/server/change-feed'
import { ClientLogs } from '../../src/host/server/client-logs'
import { todoItems } from '../support/task-calls.js'

const overTheWire = (value) => JSON.parse(JSON.stringify(value))
const SEEDED = { seed: 12, numRuns: 300 }

beforeEach(() => vi.useFakeTimers())
afterEach(() => vi.useRealTimers())

function tabNamed(id) {
  const fold = new AgentFold()
  return {
    id,
    fold,
    log: fold.log,
    /** Which lists it shows, and in what order, as a member's tab does. */
    arrange: (lists) => lists,
    get info() {
      return { id, facts: fold.facts, problem: fold.problem }
    },
    get lists() {
      return this.arrange(fold.lists)
    },
  }
}

/** The first tab is in view. */
function feedOver(...tabs) {
  const client = { state: { agents: {} }, batches: [] }
  const feed = new ChangeFeed({
    tabs: () => tabs,
    isInView: (id) => id === tabs[0].id,
    agentChanged() {},
    send(found) {
      const changes = logs.tailor(found, tabs[0].id)
      if (changes.length > 0) client.batches.push(overTheWire(changes))
      client.state = overTheWire(changes).reduce(applyChange, client.state)
    },
  })
  const logs = new ClientLogs(feed)
  for (const { id } of tabs) logs.show(id, 0)
  feed.flush()
  client.batches.length = 0
  const emit = (tab, ...events) => (events.forEach((event) => tab.fold.take(event)), feed.touch(tab.id))
  return { feed, client, emit, tabs }
}

const words = (text) => ({ kind: 'delta', block: 'text', text })
const written = (key, ...lines) => ({
  type: 'written',
  list: { key, source: 'test', scope: 'session', sessionId: key },
  items: todoItems(...lines),
})

test('a flood in view makes one batch a frame, and out of view five a second', () => {
  const { client, emit, tabs } = feedOver(tabNamed('seen'), tabNamed('unseen'))
  for (let ms = 0; ms < 1_000; ms++) {
    for (const tab of tabs) emit(tab, words('x'))
    vi.advanceTimersByTime(1)
  }
  const batchesOf = (id) => client.batches.filter((changes) => changes.some(({ agentId }) => agentId === id)).length
  expect(batchesOf('unseen')).toBe(5)
  expect(batchesOf('seen')).toBeGreaterThan(55)
  expect(batchesOf('seen')).toBeLessThan(70)
})

test('only the new end of a text, the changed task and the changed fact are sent', () => {
  const { feed, client, emit, tabs } = feedOver(tabNamed('a'))
  emit(tabs[0], words('Hel'), written('plan', '- A', '- B'), { kind: 'facts', facts: { model: 'm', mode: 'plan' } })
  feed.flush()
  emit(tabs[0], words('lo'), written('plan', '- A', 'x B'), { kind: 'facts', facts: { mode: undefined } })
  feed.flush()
  feed.flush('all')
  expect(client.batches).toHaveLength(2)
  expect(client.batches[1][0].changes).toEqual([
    { type: 'list-changed', header: expect.anything(), tasks: [expect.objectContaining({ content: 'B' })] },
    { type: 'entry-grew', entryId: 0, text: 'lo' },
    { type: 'info-changed', patch: { facts: { mode: null } } },
  ])
})

test('a tab that has closed is removed', () => {
  const { feed, client, tabs } = feedOver(tabNamed('a'), tabNamed('b'))
  tabs.pop()
  feed.flush()
  expect(Object.keys(client.state.agents)).toEqual(['a'])
})

test('the changes add up to the truth, however lists come, go and move', () => {
  const keys = ['a', 'b', 'c']
  const lines = fc.shuffledSubarray(['- One', '> Two', 'x Three', '- Four'])
  const step = fc.oneof(
    fc.tuple(fc.constantFrom(...keys), lines).map(([key, items]) => ({ event: written(key, ...items) })),
    fc.constantFrom({ event: words('x') }, { event: { kind: 'halt' } }, { flushes: true }),
    fc.shuffledSubarray(keys).map((shown) => ({ shown })),
  )
  const addsUp = (steps) => {
    const tab = tabNamed('tab')
    const { feed, client, emit } = feedOver(tab)
    for (const { event, shown, flushes } of steps) {
      if (shown) tab.arrange = (lists) => shown.flatMap((key) => lists.filter((list) => list.key === key))
      emit(tab, ...(event ? [event] : []))
      if (flushes) feed.flush()
    }
    feed.flush()
    expect(client.state.agents.tab).toEqual(overTheWire({ ...stateOf(tab), logFrom: 0, entries: tab.log.entries }))
  }
  fc.assert(fc.property(fc.array(step, { maxLength: 25, size: 'max' }), addsUp), SEEDED)
})

test('a patch takes any state to any other, and leaves what is unchanged the same object', () => {
  const { part } = fc.letrec((tie) => ({
    part: fc.dictionary(
      fc.constantFrom('a', 'b', 'c'),
      fc.oneof({ maxDepth: 3 }, fc.constantFrom(undefined, 0, '', false, [1], []), tie('part')),
    ),
  }))
  const arrives = (before, after) => {
    const kept = { deep: {} }
    const patch = patchBetween({ ...before, kept }, { ...after, kept: { deep: {} } })
    const result = patched({ ...overTheWire(before), kept }, overTheWire(patch ?? {}))
    expect(result).toEqual({ ...overTheWire(after), kept })
    expect(result.kept).toBe(kept)
  }
  fc.assert(fc.property(part, part, arrives), SEEDED)
})

import fc from 'fast-check'
import { expect, test } from 'vitest'
import { currentLists, latestList, nextListId, withListsPut } from '../../src/core/tasks/list-index'
import { emptyBoard, reduce } from '../../src/core/tasks/reducer'
import { areAllCompleted, taskOf, withTasksPut } from '../../src/core/tasks/task-index'

const OPTIONS = { seed: 7, numRuns: 200 }
const NAMES = ['a', 'b', 'c', 'd']
/** Each change is made to any earlier version, as when a stored board and a live one part ways. */
const changes = (change) => fc.array(fc.tuple(fc.nat(), change), { maxLength: 25 })

const plainPut = (items, item) =>
  items.some(({ id }) => id === item.id) ? items.map((old) => (old.id === item.id ? item : old)) : [...items, item]

test('the index of tasks answers as a search would, for every version of a list', () => {
  const task = fc.record({ id: fc.constantFrom(...NAMES), status: fc.constantFrom('pending', 'completed') })
  const property = fc.property(changes(task), (steps) => {
    const versions = [[]]
    for (const [pick, changed] of steps) {
      const from = versions[pick % versions.length]
      versions.push(withTasksPut(from, [changed]))
      expect(versions.at(-1)).toEqual(plainPut(from, changed))
    }
    for (const tasks of versions) {
      expect(NAMES.map((id) => taskOf(tasks, id))).toEqual(NAMES.map((id) => tasks.find((some) => some.id === id)))
      expect(areAllCompleted(tasks)).toBe(tasks.length > 0 && tasks.every(({ status }) => status === 'completed'))
    }
  })
  fc.assert(property, OPTIONS)
})

test('the index of lists answers as a search would, for every version of a board', () => {
  const change = fc.record({ key: fc.constantFrom(...NAMES), isNew: fc.boolean(), current: fc.boolean() })
  const property = fc.property(changes(change), (steps) => {
    const versions = [[]]
    for (const [pick, { key, isNew, current }] of steps) {
      const from = versions[pick % versions.length]
      const id = (!isNew && latestList(from, key)?.id) || nextListId(from, key)
      const list = { id, key, current, linkedAgents: [key] }
      versions.push(withListsPut(from, [list]))
      expect(versions.at(-1)).toEqual(isNew ? [...from, list] : plainPut(from, list))
    }
    for (const [lists, key] of versions.flatMap((some) => NAMES.map((name) => [some, name]))) {
      expect(latestList(lists, key)).toBe(lists.findLast((list) => list.key === key))
      expect(currentLists(lists, key)).toEqual(lists.filter((list) => list.current && list.key === key))
    }
  })
  fc.assert(property, OPTIONS)
})

test("a sub-agent's list finds its place and its member, whatever came between", () => {
  const subagent = { callId: 'call', description: 'Helper' }
  const write = (key, more) => ({
    type: 'written',
    list: { key, source: 'claude-todos', scope: 'session', sessionId: 'one', ...more },
    items: [{ content: 'A', status: 'in_progress' }],
  })
  const delegation = (callId) => ({ type: 'delegated', sessionId: 'one', callId })
  const [main, own] = [write('main'), write('own', { subagent })]
  const [begins, left] = [
    { type: 'activity', memberId: 'call', working: true },
    { type: 'left', sessionId: 'one', key: 'own' },
  ]
  const ownAfter = (...events) => events.reduce(reduce, emptyBoard).lists[1]

  const others = Array.from({ length: 600 }, (_, count) => delegation(`other ${count}`))
  expect(ownAfter(main, begins, delegation('call'), ...others, own).parent).toEqual({ listId: 'main#1' })
  expect(ownAfter(main, own, left, delegation('call')).parent).toEqual({ listId: 'main#1' })
  expect(ownAfter(main, own, left, begins, { type: 'entered', sessionId: 'one' }).working).toBe(true)
})

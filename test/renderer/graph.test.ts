import { expect, test } from 'vitest'
import { isTooLarge, neighbourhood, simplified } from '../../src/renderer/graph/structure'

const graphOf = (count, blockersOf) =>
  Array.from({ length: count }, (_, id) => [`${id}`, [...new Set(blockersOf(id))].map(String)])
const chainAndFan = (id) => (id ? [id - 1, 0] : [])

test('a small graph keeps every edge, and a dense one only those that no others imply', () => {
  expect(simplified(graphOf(10, chainAndFan))).toEqual(graphOf(10, chainAndFan))
  expect(simplified(graphOf(200, chainAndFan))).toEqual(graphOf(200, (id) => (id ? [id - 1] : [])))
  expect(isTooLarge(graphOf(200, chainAndFan))).toBe(false)
})

test('a graph that stays dense is shown in part', () => {
  expect(isTooLarge(graphOf(100, (id) => (id < 50 ? [] : Array(50).keys())))).toBe(true)
})

test('a task with no dependencies has its neighbours in the list', () => {
  const ids = neighbourhood(
    graphOf(300, () => []),
    '150',
  ).map(([id]) => Number(id))
  expect([ids.length, ids[0], ids.at(-1)]).toEqual([40, 130, 169])
})

import { expect } from 'vitest'
import { spokenNames } from '../support/names.js'
import { test } from '../support/window-test.js'

async function openGraph(open, sandbox) {
  const deck = await open(sandbox.project, '--list', 'plan')
  await deck.page.getByRole('progressbar').waitFor()
  await deck.press('Control+t')
  await deck.press('2')
  const nodes = deck.overlay.getByRole('listbox', { name: 'Dependency graph' }).getByRole('option')
  await nodes.first().waitFor()
  const boxes = () => nodes.evaluateAll((all) => all.map((node) => node.getBoundingClientRect().toJSON()))
  const selected = nodes.and(deck.page.getByRole('option', { selected: true }))
  const after = async (key) => (await deck.press(key), (await selected.evaluateAll(spokenNames))[0].split(',')[0])
  return { deck, nodes, boxes, selected, after }
}

test('the graph runs left to right, flags a cycle, and holds still while statuses change', async ({
  open,
  sandbox,
}) => {
  const tasks = { A: [], B: [1], C: [1], D: [3], Hen: [6], Egg: [5], Alone: [99] }
  const write = (id, fields) =>
    sandbox.writeTask('plan', id, Object.keys(tasks)[id - 1], {
      blockedBy: Object.values(tasks)[id - 1].map(String),
      ...fields,
    })
  for (let id = 1; id <= 7; id++) write(id)
  const { deck, nodes, boxes, after } = await openGraph(open, sandbox)
  const before = await boxes()
  expect(before[0].right).toBeLessThan(before[2].left)
  expect(before[2].right).toBeLessThan(before[3].left)
  await deck.overlay.getByText('Longest open chain: 1, 3, 4').waitFor()
  await deck.overlay.getByText('Tasks 5, 6 wait for each other: a cycle.').waitFor()
  await deck.overlay.getByText('Task 7 waits for 99, which is missing from the list.').waitFor()
  expect(await deck.overlay.locator('[data-kind=cycle] > path').count()).toBe(2)

  write(1, { status: 'completed', owner: 'ann' })
  await deck.overlay.getByText('Longest open chain: 3, 4').waitFor()
  expect((await nodes.evaluateAll(spokenNames))[0]).toBe('A, ann, done')
  expect(await boxes()).toEqual(before)

  const forks = [await after('ArrowRight'), await after('ArrowUp'), await after('ArrowDown')]
  expect(new Set(forks)).toEqual(new Set(['B', 'C']))
  expect([await after('ArrowLeft'), await after('End')]).toEqual(['A', 'Alone'])

  await deck.press('+')
  const [zoomed] = await boxes()
  expect(zoomed.width).toBeCloseTo(before[0].width * 1.25)
  await deck.page.mouse.move(600, 400)
  await deck.page.mouse.down()
  await deck.page.mouse.move(640, 410)
  await deck.page.mouse.up()
  expect((await boxes())[0].left).toBeCloseTo(zoomed.left + 40)
})

test('200 tasks are drawn whole and readable; beyond that, the neighbourhood of the selected one', async ({
  open,
  sandbox,
}) => {
  const write = (id) =>
    sandbox.writeTask('plan', id, `Task ${id}`, { blockedBy: id > 1 ? [`${Math.floor(id / 2)}`] : [] })
  for (let id = 1; id <= 200; id++) write(id)
  const { deck, nodes, boxes, selected, after } = await openGraph(open, sandbox)
  const all = await boxes()
  const overlaps = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
  expect([all.length, all.some((a) => all.some((b) => overlaps(a, b)))]).toEqual([200, false])
  expect(all[0].width).toBeGreaterThan(180)

  write(201)
  await deck.overlay.getByText('The 40 nearest of 201 tasks').waitFor()
  expect([await after('End'), await after('ArrowLeft'), await after('ArrowLeft')]).toEqual([
    'Task 201',
    'Task 100',
    'Task 50',
  ])
  const [frame, box] = [await deck.overlay.getByRole('listbox').boundingBox(), await selected.boundingBox()]
  expect([await nodes.count(), box.y >= frame.y, box.y + box.height <= frame.y + frame.height]).toEqual([
    40,
    true,
    true,
  ])
})

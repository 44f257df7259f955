import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { call, gate, say, think } from '../support/scripted-model.js'
import { begin, complete, create, delegate, todos } from '../support/task-calls.js'
import { test } from '../support/window-test.js'

/** Blocks of two kinds in turn, so that each is a row of its own. */
const manyRows = (name, count) => Array.from({ length: count }, (_, n) => [think('Hm'), say(`${name} ${n}`)]).flat()
const topOf = async (locator) => Math.round((await locator.boundingBox()).y)
const distanceToEnd = (deck) =>
  deck.log.evaluate((log) => Math.round(log.scrollHeight - log.scrollTop - log.clientHeight))

test('thinking, tool calls, edits and sub-agents are folded, and open', async ({ openAgent, model, sandbox }) => {
  const file_path = join(sandbox.project, 'notes.txt')
  writeFileSync(file_path, 'one\ntwo\n')
  model.on(
    'main job',
    [think('A secret thought'), say('Some **bold** text'), call('Read', { file_path })],
    call('Edit', { file_path, old_string: 'two', new_string: 'three' }),
    delegate('Helper', 'inner work'),
  )
  model.on('inner work', [say('Inner words'), call('Read', { file_path })])
  const deck = await openAgent('main job')
  await deck.page.getByRole('button', { name: 'Allow once' }).click()
  await expect.poll(deck.selectedTab).toBe('project idle')
  expect(await deck.log.locator('strong', { hasText: 'bold' }).count()).toBe(1)

  const folded = { Thinking: 'A secret thought', 'Edit notes.txt +1 -1': '+ three', 'Agent Helper': 'Inner words' }
  for (const [name, inside] of Object.entries(folded)) {
    expect(await deck.log.getByText(inside).count()).toBe(0)
    await deck.log.getByRole('button', { name }).press('Enter')
    await deck.log.getByText(inside).waitFor()
  }
  expect(await deck.page.locator('footer').textContent()).toMatch(/claude-.*\$\d\.\d\d.*20K of \w+ context/)
})

test('a long log follows its end until scrolled, and keeps its place across tabs and a reload', async ({
  openAgent,
  model,
  sandbox,
}) => {
  const midway = gate()
  model.on('job', [...manyRows('Early', 200), think('Hm'), midway, ...manyRows('Late', 50)])
  const deck = await openAgent('job')
  await deck.log.getByText('Early 199').waitFor()
  await expect.poll(() => distanceToEnd(deck)).toBe(0)
  expect(await deck.log.getByText(/^Early/).count()).toBeLessThan(50)

  await deck.prompt.press('PageUp')
  await deck.prompt.press('PageUp')
  await deck.page.getByRole('button', { name: 'Latest' }).waitFor()
  const line = deck.log.getByText('Early 175')
  const top = await topOf(line)
  midway.open()
  await expect.poll(deck.selectedTab).toBe('project idle')
  expect(await topOf(line)).toBe(top)

  await deck.launchAgent(sandbox.makeFolder('other'))
  await deck.press('Control+1')
  await expect.poll(() => topOf(line)).toBe(top)
  await deck.page.reload()
  await expect.poll(() => topOf(line)).toBe(top)

  await deck.page.getByRole('button', { name: 'Latest' }).click()
  await deck.log.getByText('Late 49').waitFor()
  await expect.poll(() => distanceToEnd(deck)).toBe(0)
})

test('a selection survives scrolling, and can be copied', async ({ openAgent, model }) => {
  model.on('job', manyRows('Line', 100))
  const deck = await openAgent('job')
  await deck.log.getByText('Line 99').click({ clickCount: 3 })
  await deck.log.evaluate((log) => log.scrollTo({ top: 0 }))
  await deck.log.getByText('Line 0').click({ modifiers: ['Shift'], position: { x: 0, y: 5 } })
  await deck.log.getByText('Line 50').waitFor({ state: 'attached' })
  await deck.press('Control+c')
  await expect
    .poll(() => deck.app.evaluate(({ clipboard }) => clipboard.readText()))
    .toMatch(/Line 1\b.*Line 50\b.*Line 98/s)
})

test('the prompt has several lines, history, completion and a choice of model', async ({ open, model, sandbox }) => {
  const deck = await open(sandbox.project)
  await deck.prompt.pressSequentially('first line')
  await deck.press('Shift+Enter')
  await deck.page.keyboard.type('second line\n')
  await expect.poll(() => model.saw('first line\nsecond line')).toBe(true)
  await deck.press('ArrowUp')
  expect(await deck.prompt.inputValue()).toBe('first line\nsecond line')
  await deck.press('ArrowDown')

  await deck.log.click()
  await deck.page.keyboard.type('/compa')
  await deck.page.getByRole('option', { name: '/compact', selected: true }).waitFor()
  await deck.press('Tab')
  expect(await deck.prompt.inputValue()).toBe('/compact ')

  await deck.page.getByLabel('Model').selectOption('haiku')
  await expect.poll(() => deck.page.getByLabel('Model').locator(':checked').textContent()).toContain('haiku')
  await deck.send('next')
  await expect.poll(() => model.requests.at(-1).model).toContain('haiku')
})

test("Enter on a task, or a click on its title, scrolls to its work, even in a sub-agent's", async ({
  openAgent,
  model,
}) => {
  model.on(
    'main job',
    todos('> First', '- Second', '- Third'),
    [...manyRows('First work', 60), todos('x First', '> Second', '- Third')],
    delegate('Helper', 'inner work'),
    manyRows('Second work', 60),
  )
  model.on('inner work', todos('> Inner'))
  const deck = await openAgent('main job', '--todos')
  await deck.log.getByText('Second work 59').waitFor()
  await deck.press('Control+t')
  await expect.poll(deck.taskNames).toEqual(['First, done', 'Second, stalled', 'Inner, stalled', 'Third, pending'])
  await deck.overlay.getByText('Sub-agent: Helper · 0/1').waitFor()

  const markTop = (name) => topOf(deck.log.getByRole('heading', { name }))
  await deck.press('Home')
  await deck.press('Enter')
  await expect.poll(() => markTop('First')).toSatisfy((top) => top >= 0 && top < 40)
  await deck.press('End')
  await deck.press('Enter')
  await deck.overlay.getByText('Not started yet').waitFor()
  await deck.overlay.getByText('Inner', { exact: true }).click()
  await expect.poll(deck.selectedTab).toMatch(/^Helper /)
  await deck.log.locator('[data-jumped-to]').getByRole('heading', { name: 'Inner' }).waitFor()
})

test('the overlay updates without moving the row under the pointer', async ({ openAgent, model }) => {
  const [grow, shrink] = [gate(), gate()]
  model.on(
    'job',
    todos('> A', '- B', '- C'),
    [grow, todos('- New', '- Newer', '> A', '- B', '- C', '- D')],
    [shrink, todos('> C', '- D')],
  )
  const deck = await openAgent('job', '--todos')
  await deck.page.getByText('0/3 tasks complete').click()
  const row = deck.overlay.getByRole('treeitem', { name: /^C / })
  await row.click({ position: { x: 300, y: 10 } })
  const top = await topOf(row)

  for (const [change, total] of [
    [grow, 6],
    [shrink, 2],
  ]) {
    change.open()
    await expect.poll(deck.progress).toBe(`0 of ${total} tasks complete`)
    expect(await topOf(row)).toBe(top)
    expect(await row.getAttribute('aria-selected')).toBe('true')
  }
})

test('/clear starts a new list, and the old one stays under Earlier', async ({ openAgent, model }) => {
  model.on('job', create('Old'), create('Older'), begin(1), complete(1))
  model.on('keep a task list for this work', create('Fresh'))
  const deck = await openAgent('job')
  await expect.poll(deck.selectedTab).toBe('project idle 1/2')
  await deck.send('/clear')
  await expect.poll(deck.selectedTab).toBe('project idle')

  await deck.page.getByRole('button', { name: 'Ask for a list' }).click()
  await expect.poll(deck.progress).toBe('0 of 1 tasks complete')
  await deck.press('Control+t')
  await expect.poll(deck.taskNames).toEqual(['Fresh, pending'])
  await deck.overlay.getByRole('button', { name: 'Earlier' }).press('Enter')
  await expect.poll(deck.taskNames).toEqual(['Fresh, pending', 'Old, done', 'Older, pending'])
})

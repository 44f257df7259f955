import { expect } from 'vitest'
import { commitsOn, DIAMOND, PLAN_IT, prepareRun, scriptWorker, taskDone, TOLD, writeHere } from '../support/runs.js'
import { call, gate, say } from '../support/scripted-model.js'
import { begin, create, todos } from '../support/task-calls.js'
import { test } from '../support/window-test.js'

const LONG = { timeout: 90_000 }

const sheetOf = ({ page }) => page.getByRole('dialog', { name: 'Run this list' })
const barOf = ({ overlay }) => overlay.getByRole('region', { name: 'Run' })
const rowsOf = ({ overlay }) => overlay.getByRole('treeitem').locator('.task-title, .task-state').allTextContents()
const linesOf = async (deck) =>
  (await rowsOf(deck)).flatMap((text, at, all) => (at % 2 ? `${all[at - 1]}: ${text}` : []))

async function openLead(openAgent) {
  const deck = await openAgent(PLAN_IT, '--name', 'Garden', '--permission-mode', 'acceptEdits')
  await deck.log.getByText('Planned.').waitFor()
  await expect.poll(deck.selectedTab).toContain('idle')
  return deck
}

async function openSheet(deck) {
  await deck.press('Control+t')
  await deck.press('l')
  await sheetOf(deck).locator('[role=listbox]:focus').waitFor()
  return sheetOf(deck)
}

test('a list is run from the sheet by keyboard, and a request of a worker is answered', async ({
  openAgent,
  sandbox,
}) => {
  prepareRun(sandbox, { ...DIAMOND, Water: [2] })
  const [planting, watering] = [gate(), gate()]
  scriptWorker(sandbox, 2, create('Sow'), begin(1), [planting, writeHere('Plant.txt', 'x\n')], taskDone('Did Plant'))
  scriptWorker(sandbox, 3, call('Bash', { command: 'node -e 0' }), writeHere('Fence.txt', 'x\n'), taskDone('Did Fence'))
  scriptWorker(sandbox, 4, [watering, writeHere('Water.txt', 'x\n')], taskDone('Did Water'))
  sandbox.write('project/notes.txt', 'Not committed\n')
  sandbox.git('branch', 'taken')
  const deck = await openLead(openAgent)
  const sheet = await openSheet(deck)
  await sheet.getByText('1 file has uncommitted changes: notes.txt').waitFor()
  await deck.press('End')
  await deck.press('b')
  await deck.press('End')
  await deck.page.keyboard.type(', 3')
  await sheet.getByRole('option', { name: '4 Water waits for 2, 3' }).waitFor()
  await sheet.getByLabel('Check command').fill('test -f Dig.txt')
  await sheet.getByLabel('Branch').fill('taken')
  await deck.press('Enter')
  await sheet.getByRole('alert').getByText('taken').waitFor()
  await sheet.getByLabel('Branch').fill('garden')
  await deck.press('Enter')
  await deck.press('Enter')

  await expect
    .poll(() => linesOf(deck), LONG)
    .toEqual([
      'Dig: merged',
      'Plant: working',
      'Sow: in progress',
      'Fence: needs you · asks',
      'Water: waiting for 2, 3',
    ])
  await expect.poll(deck.tabTexts).toEqual(['Garden working 1/4', '2 Plant working 0/1', '3 Fence needs you'])
  await expect.poll(() => deck.page.title()).toMatch(/^\(1\) /)
  await deck.press('2')
  await deck.overlay.getByRole('option', { name: /^Fence.*needs you/ }).waitFor()
  await deck.press('3')
  await deck.overlay.getByRole('option', { name: /^Dig.*merged/ }).waitFor()
  await deck.press('1')

  await deck.goToRequest()
  await deck.main.getByRole('button', { name: /^Task 3 in the run of/ }).waitFor()
  await deck.press('1')
  // A worker that is cleared away leaves its lead in view.
  await expect.poll(deck.tabTexts, LONG).toEqual(['Garden working 2/4', '2 Plant working 0/1'])
  await deck.overlay.getByText('Plant', { exact: true }).click()
  await expect.poll(deck.selectedTab).toContain('2 Plant')
  await deck.press('Escape')
  await deck.overlay.locator(':focus').waitFor()

  await deck.press('u')
  await barOf(deck).getByText('Run paused').waitFor()
  planting.open()
  await expect.poll(() => linesOf(deck), LONG).toContain('Plant: merged')
  expect(await linesOf(deck)).toContain('Water: waiting · paused')
  await deck.press('u')
  await watering.reached

  await deck.overlay.getByText('Dig', { exact: true }).click()
  await deck.log.getByText(/^Task #1: Dig/).waitFor()
  watering.open()
  await expect.poll(deck.tabTexts, LONG).toContain('Garden replied 4/4')
  await deck.press('Control+j')
  await barOf(deck).getByText('Run finished').waitFor()
  expect(commitsOn(sandbox, 'garden')).toEqual(['Dig', 'Fence', 'Plant', 'Water'])
  await expect.poll(deck.selectedTab).toBe('Garden idle 4/4')
})

test('tasks that need the user are retried, taken over, reviewed and skipped', async ({
  openAgent,
  sandbox,
  model,
}) => {
  prepareRun(sandbox, { Dig: [], Plant: [], Fence: [], Water: [3] })
  const planting = gate()
  scriptWorker(sandbox, 2, writeHere('Plant.txt', 'x\n'), planting)
  scriptWorker(sandbox, 3, writeHere('broken', 'x\n'), taskDone('Did Fence'))
  model.on(TOLD.check, taskDone('Still the same'))
  const deck = await openLead(openAgent)
  const sheet = await openSheet(deck)
  await sheet.getByLabel('Set-up command').fill('test $TASKDECK_TASK != 1 || test -f "$TASKDECK_PROJECT/ready"')
  await sheet.getByLabel('Check command').fill('! ls broken')
  await sheet.getByLabel('Branch').fill('garden')
  await sheet.getByLabel('Hold each task').check()
  await sheet.getByRole('button', { name: 'Start' }).dblclick()
  await planting.reached
  await expect
    .poll(() => linesOf(deck), LONG)
    .toEqual(['Dig: needs you', 'Plant: working', 'Fence: needs you', 'Water: waiting for 3'])
  await expect.poll(() => deck.page.title()).toMatch(/^\(2\) /)
  expect(await deck.page.getByRole('alert').count()).toBe(0)

  await deck.press('End')
  await deck.press('ArrowUp')
  await deck.press(' ')
  await deck.overlay.locator('.run-output').getByText('broken').waitFor()
  await deck.press(' ')
  await deck.press('k')
  await deck.page.getByRole('alertdialog').getByRole('button', { name: 'Skip' }).press('Enter')

  await deck.press('ArrowUp')
  await deck.press('o')
  const workerBar = deck.main.getByRole('region', { name: 'Its task' })
  await workerBar.getByText('You have taken it over.').waitFor()
  await expect.poll(deck.selectedTab).toBe('2 Plant needs you')
  await workerBar.getByRole('button', { name: 'Merge as it is' }).dblclick()
  await expect.poll(() => linesOf(deck), LONG).toContain('Plant: merged')

  sandbox.write('project/ready', '')
  await deck.press('Control+j')
  await deck.overlay.getByRole('treeitem', { name: /^Dig/, selected: true }).waitFor()
  await deck.overlay.locator(':focus').waitFor()
  await deck.press('r')
  await expect
    .poll(() => linesOf(deck), LONG)
    .toEqual(['Dig: needs you to review', 'Plant: merged', 'Fence: skipped', 'Water: needs you to review'])
  await deck.overlay.getByRole('button', { name: 'review its diff' }).click()
  await deck.overlay.getByText('Dig.txt').first().waitFor()
  await deck.press('y')
  await deck.press('1')
  await deck.press('End')
  await deck.press('y')
  await barOf(deck).getByText('3 merged · 1 skipped').waitFor()
  expect(commitsOn(sandbox, 'garden').toSorted()).toEqual(['Dig', 'Plant', 'Water'])
})

test('a run that reaches its spending limit needs the user, and is finished from its bar', async ({
  openAgent,
  sandbox,
}) => {
  prepareRun(sandbox, { Dig: [], Plant: [1] })
  const deck = await openLead(openAgent)
  const sheet = await openSheet(deck)
  await sheet.getByLabel('Spending limit').fill('0.01')
  await deck.press('Enter')
  await barOf(deck).getByText('The run has reached its spending limit').waitFor()
  await expect.poll(deck.tabTexts, LONG).toEqual(['Garden needs you 1/2'])
  await deck.press('u')
  await deck.overlay.getByRole('status').getByText('Raise the limit first.').waitFor()

  await deck.press('Escape')
  await deck.press('Control+j')
  await deck.overlay.locator(':focus').waitFor()
  await deck.press('w')
  const limits = deck.page.getByRole('dialog', { name: 'Limits of the run' })
  await limits.getByLabel('Spending limit').fill('')
  await deck.press('Enter')
  await limits.waitFor({ state: 'detached' })
  await barOf(deck).getByText('Run finished').waitFor()
  await deck.press('f')
  await deck.page
    .getByRole('dialog', { name: /^Finish/ })
    .getByText('Plant.txt')
    .first()
    .waitFor()
})

test('a todo list is run by ten workers in a small window, stopped, and resumed after a restart', async ({
  open,
  openAgent,
  sandbox,
  model,
}) => {
  const titles = Array.from({ length: 11 }, (_, at) => `Sow the bed number ${at + 1}`)
  prepareRun(sandbox, Object.fromEntries(titles.map((title) => [title, []])))
  const held = gate()
  titles.forEach((_, at) => scriptWorker(sandbox, at + 1, held))
  model.on(PLAN_IT, todos(...titles.map((title) => `- ${title}`)), say('Planned.'))
  model.on(TOLD.carryOn, held)
  const first = await openAgent(PLAN_IT, '--name', 'Garden', '--todos')
  await expect.poll(first.selectedTab).toBe('Garden idle 0/11')
  await first.resize(720, 480)
  const sheet = await openSheet(first)
  await sheet.getByText('The list is first copied to a named list').waitFor()
  await sheet.getByLabel('Tasks at once').fill('9')
  await first.press('Enter')
  await barOf(first).getByText('9 working · 2 waiting').waitFor()
  await first.overlay.locator(':focus').waitFor()
  await first.press('w')
  await first.page.keyboard.type('10')
  await first.press('Enter')
  await expect.poll(async () => (await first.tabTexts()).length, LONG).toBe(11)
  expect((await first.overlay.getByRole('tree').boundingBox()).height).toBeGreaterThan(110)

  await first.press('q')
  await first.page.getByRole('alertdialog').getByRole('button', { name: 'Stop' }).press('Enter')
  await barOf(first).getByText('11 waiting').waitFor()
  await first.resize(1200, 800)
  await first.close()

  const deck = await open()
  await deck.tabNamed('Garden').click()
  await deck.press('Control+k')
  await deck.page.keyboard.type('resume the run')
  await deck.page.getByRole('option', { name: 'Resume the run' }).waitFor()
  await deck.press('Enter')
  await deck.main.getByText('Running · 10 working').waitFor()
  await deck.press('Control+Tab')
  await expect.poll(deck.selectedTab).toMatch(/^\d+ Sow the bed.* working/)
})

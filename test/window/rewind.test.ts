import { expect } from 'vitest'
import { axeFindings, outOfReach } from '../support/access.js'
import { contentOf, prepareRepository, shell } from '../support/changes.js'
import { gate, say } from '../support/scripted-model.js'
import { begin, complete, create } from '../support/task-calls.js'
import { test } from '../support/window-test.js'

test('a rewind by keyboard waits for the agent and for a conflict to go, and a double click forks once', async ({
  openAgent,
  model,
  sandbox,
}) => {
  prepareRepository(sandbox)
  const midway = gate()
  model.on('plan beds', [create('Dig'), create('Sow')], begin(1), shell('echo bed > bed.txt'), say('Planned.'))
  const pond = [complete(1), create('Fill'), begin(3), shell('echo water > pond.txt')]
  model.on('add a pond', pond, [midway, say('Filled.')])
  model.on('shallow', say('It is shallow.'))
  model.on('in stone', say('It is stone.'))
  const deck = await openAgent('plan beds')
  const dialog = deck.page.getByRole('dialog', { name: 'Rewind or fork' })
  const field = dialog.getByRole('textbox', { name: 'Send instead' })
  const isReady = () => dialog.locator('.primary[aria-disabled=false]').waitFor()
  const status = () => sandbox.git('status', '--short')

  await deck.log.getByText('Planned.').waitFor()
  await expect.poll(deck.selectedTab).not.toContain('working')
  await deck.send('add a pond')
  await midway.reached
  await deck.press('Control+Shift+r')
  await dialog.getByText('is at work').waitFor()
  await deck.press('Enter')
  await deck.page.keyboard.type('!')
  expect(await field.inputValue()).toBe('add a pond!')
  midway.open()
  await dialog.getByText(/1 task moves under Earlier: .?Fill/).waitFor()

  sandbox.write('project/pond.txt', 'my fish\n')
  await deck.press('Control+a')
  await deck.page.keyboard.type('make it shallow')
  await deck.press('Tab')
  await deck.press('ArrowDown')
  await expect.poll(() => dialog.innerText()).toContain('the same lines of pond.txt have been changed')
  await deck.press('Enter')
  expect(await axeFindings(deck)).toEqual([])
  expect(contentOf(sandbox, 'pond.txt')).toBe('my fish\n')

  sandbox.write('project/pond.txt', 'water\n')
  sandbox.write('project/mine.txt', 'my edit\n')
  await deck.press('ArrowUp')
  await deck.press('ArrowDown')
  await isReady()
  expect(await dialog.getByRole('list', { name: 'Files' }).innerText()).toContain('pond.txt')
  await deck.press('Enter')
  await deck.press('Enter')
  await deck.log.getByText('It is shallow.').waitFor()
  expect([status(), await deck.progress()]).toEqual([' M mine.txt\n?? bed.txt\n', '0 of 2 tasks complete'])
  await expect.poll(() => deck.hasFocus(deck.prompt)).toBe(true)
  await deck.log.getByRole('button', { name: /1 turn abandoned/ }).click()
  await deck.log.getByText('Filled.').waitFor()

  await expect.poll(deck.selectedTab).not.toContain('working')
  await deck.log.getByRole('button', { name: 'Rewind or fork from this message' }).last().dblclick()
  await deck.page.keyboard.type(', in stone')
  expect(await field.inputValue()).toBe('make it shallow, in stone')
  await field.fill('in stone')
  await dialog.getByRole('radio', { name: 'Fork into a new tab' }).check()
  await deck.resize(640, 480)
  await isReady()
  expect([await outOfReach(deck), await axeFindings(deck)]).toEqual([[], []])
  await dialog.getByRole('button', { name: 'Fork and send' }).dblclick()
  await deck.log.getByText('It is stone.').waitFor()
  expect([(await deck.tabTexts()).length, await deck.selectedTab()]).toEqual([2, expect.stringContaining('fork')])
  expect(await deck.progress()).toBe('0 of 2 tasks complete')
})

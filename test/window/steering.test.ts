import { expect } from 'vitest'
import { call, say } from '../support/scripted-model.js'
import { create, todos } from '../support/task-calls.js'
import { test } from '../support/window-test.js'

const typeIn = async ({ page }, key, text) => {
  await page.keyboard.press(key)
  await page.locator('dialog :is(input, textarea, select):focus').waitFor()
  await page.keyboard.type(text)
}

test("a task added in the overlay is in the CLI's next TaskList, and every edit works by key", async ({
  openAgent,
  model,
}) => {
  model.on('job', create('Dig'))
  model.on('I have changed your task list', call('TaskList', {}), say('Read it'))
  const deck = await openAgent('job', '--list', 'garden')
  const names = () => expect.poll(deck.taskNames)
  const formIsGone = () => deck.page.locator('dialog').waitFor({ state: 'detached' })
  await expect.poll(deck.selectedTab).toBe('project idle 0/1')
  await deck.press('Control+t')
  await deck.overlay.getByText('The agent finished its turn with 1 task open.').waitFor()

  for (const [key, text, expected] of [
    ['n', 'Plant <b>\n', ['Dig, pending', 'Plant <b>, pending']],
    ['b', '1\n', ['Dig, ready, unblocks 2', 'Plant <b>, waits for 1']],
    ['a', 'ann\n', ['Dig, ready, unblocks 2', 'Plant <b>, ann, waits for 1']],
  ]) {
    await typeIn(deck, key, text)
    await names().toEqual(expected)
    await formIsGone()
  }
  await deck.press('ArrowUp')
  await typeIn(deck, 'b', '2\n')
  await deck.page.getByRole('alert').getByText('That would make a cycle').waitFor()
  await deck.press('Escape')
  await formIsGone()

  await deck.overlay.getByText('tell the agent of 3 changes').waitFor()
  await deck.press('t')
  await expect.poll(() => model.saw('#2 [pending] Plant <b> (ann) [blocked by #1]')).toBe(true)

  await typeIn(deck, 's', 'c\n')
  await names().toEqual(['Dig, done', 'Plant <b>, ann, ready'])
  await formIsGone()
  await deck.press('Delete')
  await deck.page.getByRole('alertdialog').getByRole('button', { name: 'Delete' }).press('Enter')
  await names().toEqual(['Plant <b>, ann, pending'])

  await deck.press('r')
  await deck.page.getByRole('alertdialog').getByText('It belongs to ann.').waitFor()
  await deck.page.getByRole('button', { name: 'Start agent' }).press('Enter')
  await expect.poll(deck.selectedTab).toMatch(/^2 Plant <b> /)
  await expect.poll(() => model.saw('Work on task #2')).toBe(true)
})

test('a change to a TodoWrite list goes to the agent as a message', async ({ openAgent, model }) => {
  model.on('job', todos('> Dig'))
  model.on('Added: "Plant"', todos('> Dig', '- Plant'))
  const deck = await openAgent('job', '--todos')
  await expect.poll(deck.selectedTab).toBe('project idle 0/1')
  await deck.press('Control+t')
  await typeIn(deck, 'n', 'Plant')
  await deck.page.getByRole('button', { name: 'Send as a message' }).click()
  await expect.poll(deck.taskNames).toEqual(['Dig, stalled', 'Plant, pending'])
})

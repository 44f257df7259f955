import { expect } from 'vitest'
import { call, gate, say } from '../support/scripted-model.js'
import { begin, create, teammate, todos, update } from '../support/task-calls.js'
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
  await deck.overlay.getByRole('treeitem').waitFor()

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

const remarkOf = (deck) => () => deck.overlay.getByRole('status').textContent()

test('a task that a filter leaves out is never lost without a word, in any view', async ({ openAgent, model }) => {
  model.on('job', create('Dig'), update(1, { owner: 'ann' }))
  const deck = await openAgent('job')
  const saved = () => deck.page.locator('dialog').waitFor({ state: 'detached' })
  await expect.poll(deck.selectedTab).toBe('project idle 0/1')
  await deck.press('Control+t')
  await deck.press('r')
  await expect.poll(remarkOf(deck)).toMatch(/a list that has a name.*--list NAME/)
  expect(await deck.overlay.getByRole('status').evaluate((text) => text.scrollWidth <= text.clientWidth)).toBe(true)

  for (const [index, view] of ['1', '2', '3'].entries()) {
    await deck.press(view)
    await deck.page.keyboard.type('/dig\n')
    await typeIn(deck, 'n', `   Plant ${view}\n`)
    await expect.poll(remarkOf(deck)).toBe(`Task ${index + 2} was added, but does not match the filter.`)
    await saved()
    await deck.press('x')
    await expect.poll(() => deck.overlay.getByLabel('Filter tasks').inputValue()).toBe('')
  }
  await deck.press('1')
  await expect.poll(deck.taskNames).toEqual(['Dig, ann, pending', ...[1, 2, 3].map((n) => `Plant ${n}, pending`)])

  await deck.overlay.getByLabel('Filter by owner').selectOption('ann')
  await deck.overlay
    .getByRole('treeitem')
    .first()
    .click({ position: { x: 8, y: 8 } })
  await typeIn(deck, 'a', 'bob\n')
  await expect.poll(remarkOf(deck)).toMatch(/^Task 1 was changed, but does not match the filter. bob cannot be told/)
  await saved()
  await deck.press('x')
  await expect.poll(() => deck.overlay.getByRole('treeitem', { selected: true }).textContent()).toContain('Dig')
})

test("a child's title is edited without its indent, and a todo that a filter will hide is told of", async ({
  openAgent,
  model,
}) => {
  model.on('job', todos('- Server', '>   Test', '- Client', '-   Test'))
  const deck = await openAgent('job', '--todos')
  await expect.poll(deck.selectedTab).toBe('project idle 0/2')
  await deck.press('Control+t')
  await deck.page.keyboard.type('/stalled\n')
  await deck.press('e')
  expect(await deck.page.getByLabel('Title').inputValue()).toBe('Test')
  await deck.page.getByLabel('Status').selectOption('completed')
  await deck.page.getByRole('button', { name: 'Send as a message' }).click()
  await expect.poll(remarkOf(deck)).toBe('Sent to the agent. The task will not match the filter.')
  await expect.poll(() => model.saw('Changed: "Test", item 2 of 4, under "Server" (status completed)')).toBe(true)
})

test("on a shared list each strip has its own task, and another's under that one's name", async ({
  openAgent,
  model,
  sandbox,
}) => {
  model.on('first job', create('Dig'), create('Plant'), create('Water'), begin(1))
  model.on('second job', begin(2), gate())
  const deck = await openAgent('first job', '--list', 'garden')
  const work = () => deck.page.locator('.strip-work').textContent()
  const launch = async (name) => {
    await deck.launchAgent(sandbox.makeFolder(name), undefined, 'garden')
    await expect.poll(deck.selectedTab).toMatch(name)
  }
  await expect.poll(deck.selectedTab).toBe('project idle 0/3')
  await launch('bob')
  await deck.send('second job')
  await expect.poll(work).toMatch(/^Doing Plant.*1 more$/)
  await deck.press('Control+t')
  expect(await deck.overlay.getByRole('treeitem', { selected: true }).textContent()).toContain('Plant')
  await deck.press('Escape')

  await launch('cy')
  await expect.poll(work).toMatch(/^second jobDoing Plant/)
  await deck.press('F2')
  await deck.page.keyboard.type('watcher\n')
  await deck.press('Control+t')
  await deck.press('End')
  await typeIn(deck, 'a', 'project\n')
  await expect.poll(remarkOf(deck)).toBe('project has been sent a message.')
  await deck.tabNamed('project').click()
  await deck.log.getByText('I have assigned you task #3').waitFor()
  await deck.press('F2')
  await deck.page.keyboard.type('ann\n')
  await deck.press('Control+t')
  await expect
    .poll(deck.taskNames)
    .toEqual(['Dig, ann, stalled', 'Plant, second job, in progress', 'Water, ann, pending'])
  await deck.overlay.getByText('ann finished its turn with task 1 open.').waitFor()
  await deck.press('r')
  await deck.page.getByRole('button', { name: 'Start agent' }).press('Enter')
  await deck.page.getByText('ann has been sent a message.').waitFor()
})

test("a teammate that is given a task takes it up, while the lead's own stays stalled", async ({
  openAgent,
  model,
  sandbox,
}) => {
  sandbox.prepareTerminal()
  const tasks = [create('Plan'), begin(1), create('Dig'), update(2, { owner: 'later' })]
  model.on('form a team', ...tasks, teammate('alice', 'ALICE wait'))
  model.on('"assignedBy":"user"', begin(2), gate())
  const deck = await openAgent('form a team', '--team')
  await expect.poll(deck.progress).toBe('0 of 2 tasks complete')
  await deck.press('Control+t')
  await deck.overlay.getByRole('button', { name: /^alice.*Idle/ }).waitFor()
  await deck.press('End')
  await typeIn(deck, 'a', 'alice\n')
  await expect.poll(remarkOf(deck)).toBe('alice has been sent a message.')
  await expect.poll(deck.taskNames).toEqual(['Plan, team-lead, stalled', 'Dig, alice, in progress'])
  expect(await deck.page.locator('.strip-work').textContent()).toMatch(/^Stalled: Plan/)
})

import { expect } from 'vitest'
import { claudesIn } from '../support/processes.js'
import { hasSaved, hasStored, storedLayout } from '../support/sandbox.js'
import { gate, say } from '../support/scripted-model.js'
import { begin, complete, create, todos } from '../support/task-calls.js'
import { test } from '../support/window-test.js'

test("two agents on one oddly named list see each other, and each other's changes", async ({
  openAgent,
  model,
  sandbox,
}) => {
  const midway = gate()
  model.on('plan it', create('Backend'), create('Frontend'))
  model.on('do it', begin(2), [midway, complete(2)])
  const deck = await openAgent('plan it', '--list', ' my app/../v1.2 🧪')
  await expect.poll(deck.selectedTab).toBe('project idle 0/2')
  await deck.launchAgent(sandbox.makeFolder('other'), 'tasks', 'my app/../v1.2 🧪')
  await expect.poll(deck.selectedTab).toBe('other idle 0/2')
  await deck.send('do it')

  await deck.press('Control+1')
  await expect.poll(deck.selectedTab).toMatch(/^project/)
  await deck.press('Control+t')
  await expect.poll(deck.taskNames).toEqual(['Backend, pending', 'Frontend, do it, in progress'])
  expect(await deck.overlay.textContent()).toMatch(/Shared: my-app----v1-2---.*set at launch.*Also on it: other\./)
  midway.open()
  await expect.poll(deck.tabTexts).toEqual(['project idle 1/2', 'other replied 1/2'])

  await deck.send('/clear')
  await deck.log.getByText('Cleared.').waitFor()
  await expect.poll(deck.selectedTab).toBe('project idle 1/2')
})

test('a list id from project settings beats the environment', async ({ openAgent, model, sandbox }) => {
  sandbox.env.CLAUDE_CODE_TASK_LIST_ID = 'from-environment'
  sandbox.write('project/.claude/settings.json', { env: { CLAUDE_CODE_TASK_LIST_ID: 'from-project' } })
  sandbox.writeTask('from-project', 1, 'Was there')
  sandbox.writeTask('from-environment', 1, 'Decoy')
  model.on('job', create('Added'))
  const deck = await openAgent('job')
  await deck.page.getByText('Shared: from-project').click()
  await expect.poll(deck.taskNames).toEqual(['Was there, pending', 'Added, pending'])
  expect(await deck.overlay.textContent()).toContain("set in the project's .claude/settings.json")
})

test('two agents in one folder keep their own lists', async ({ openAgent, model, sandbox }) => {
  model.on('first job', create('Mine'))
  model.on('second job', create('Yours'), create('Yours too'), complete(1))
  const deck = await openAgent('first job')
  await expect.poll(deck.selectedTab).toBe('project idle 0/1')
  await deck.launchAgent(sandbox.project)
  await deck.send('second job')
  await expect.poll(deck.tabTexts).toEqual(['project idle 0/1', 'project (2) idle 1/2'])

  await deck.press('Control+k')
  await deck.page.keyboard.type('mine\n')
  await expect.poll(deck.taskNames).toEqual(['Mine, pending'])
  expect(await deck.overlay.textContent()).toContain('This session')
})

test('a session started outside is found, followed live, and resumed only once it has ended', async ({
  open,
  model,
  sandbox,
}) => {
  const midway = gate()
  model.on('outside job', create('Dig'), create('Plant'), begin(1), [midway, complete(1)], say('Dug'))
  model.on('go on', complete(2))
  const outside = sandbox.startOutside('outside job', { CLAUDE_CODE_TASK_LIST_ID: 'garden' })
  await midway.reached
  await expect.poll(() => hasSaved(sandbox, 'outside job')).toBe(true)

  const deck = await open()
  await deck.press('Control+k')
  await deck.page.keyboard.type('outside')
  const option = deck.page.getByRole('option', { name: 'outside job' })
  if (process.platform === 'linux') await expect.poll(() => option.textContent()).toMatch(/working 0\/2.*project.*Dig/)
  await option.waitFor()
  await deck.press('Enter')
  await expect.poll(deck.selectedTab).toBe('project working 0/2')
  await deck.page.getByText('has this session open').waitFor()
  expect(await deck.page.getByRole('button', { name: 'Resume' }).count()).toBe(0)

  midway.open()
  await deck.log.getByText('Dug').waitFor()
  await expect.poll(deck.selectedTab).toBe('project idle 1/2')
  await outside.end()
  await expect.poll(deck.selectedTab).toBe('project ended 1/2')
  await deck.page.getByRole('button', { name: 'Resume' }).click()
  await deck.send('go on')
  await expect.poll(deck.selectedTab).toBe('project idle 2/2')
  await deck.page.getByText('Shared: garden').waitFor()
})

test('a past session on an unknown list says so, and lets the person pick', async ({ open, model, sandbox }) => {
  model.on('outside job', create('Dig'))
  const outside = sandbox.startOutside('outside job', { CLAUDE_CODE_TASK_LIST_ID: 'garden' })
  await outside.end()
  sandbox.writeTask('garden', 2, 'By another')

  const deck = await open('open', outside.sessionId)
  await expect.poll(deck.selectedTab).toBe('project ended 0/1')
  await deck.page.getByText('May be incomplete').click()
  await deck.overlay.getByLabel('Pick its list').selectOption('garden')
  await expect.poll(deck.taskNames).toEqual(['Dig, pending', 'By another, pending'])
})

test("the launcher offers to continue the folder's latest unfinished list", async ({ open, model, sandbox }) => {
  model.on('older job', create('Unfinished'))
  model.on('newer job', create('Finished'), complete(1))
  await sandbox.startOutside('older job').end()
  await sandbox.startOutside('newer job').end()

  const deck = await open()
  await deck.page.getByLabel('Folder', { exact: true }).fill(sandbox.project)
  await deck.page.getByRole('button', { name: /^Continue the latest.*0\/1 · Unfinished · older job/ }).click()
  await expect.poll(deck.selectedTab).toBe('project idle 0/1')
  await deck.log.getByText('older job').waitFor()
})

test('tabs, names, order, drafts, lists and times come back after a SIGKILL', async ({
  open,
  openAgent,
  model,
  sandbox,
}) => {
  const midway = gate()
  model.on(
    'remember walnut',
    todos('> Timed', '- Next'),
    [midway, say('First words'), todos('x Timed', '> Next')],
    gate(),
  )
  const deck = await openAgent('remember walnut', '--todos')
  await deck.main.getByText(/Doing Timed.*0:0[2-9]/).waitFor()
  midway.open()
  await expect.poll(deck.progress).toBe('1 of 2 tasks complete')
  const timeOf = (shown) => shown.log.locator('.task-mark', { hasText: 'Timed' }).locator('time').textContent()
  const time = await timeOf(deck)
  await deck.launchAgent(sandbox.makeFolder('other'))
  await deck.press('F2')
  await deck.page.keyboard.type('Renamed\n')
  await deck.press('Control+Shift+PageUp')
  await deck.press('Control+2')
  await expect.poll(deck.selectedTab).toMatch(/^project/)
  await deck.prompt.fill('half a message')
  await expect.poll(() => hasStored(sandbox, 'half a message') && hasSaved(sandbox, 'First words')).toBe(true)
  // The order is in a file of its own, whose write may end a moment later.
  const { order, selectedId } = (await deck.ask({ type: 'snapshot' })).state
  await expect.poll(() => storedLayout(sandbox)).toMatchObject({ order, selectedId })
  await deck.close('SIGKILL')

  const again = await open()
  await expect.poll(again.tabTexts).toEqual(['Renamed ended', 'project ended 1/2'])
  await again.log.getByText('First words').waitFor()
  await again.main.getByText('Stalled: Next').waitFor()
  expect(await timeOf(again)).toBe(time)
  expect(await again.prompt.inputValue()).toBe('half a message')

  model.on('half a message', todos('x Timed', 'x Next'))
  await again.prompt.press('Enter')
  await expect.poll(again.selectedTab).toBe('project idle 2/2')
  expect(JSON.stringify(model.requests.at(-1))).toContain('remember walnut')
  if (process.platform === 'linux') await expect.poll(() => claudesIn(sandbox)).toHaveLength(1)
})

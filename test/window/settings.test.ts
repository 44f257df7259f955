import { expect } from 'vitest'
import { fixture } from '../support/fixtures.js'
import { CLAUDE } from '../support/sandbox.js'
import { say } from '../support/scripted-model.js'
import { create, todos } from '../support/task-calls.js'
import { test } from '../support/window-test.js'

const styleOf = (locator, name) => () => locator.evaluate((element, wanted) => getComputedStyle(element)[wanted], name)
const boundsOf = ({ app }) => app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds())

test("the theme, the font size and the window's place hold at once, and after a restart", async ({
  open,
  openAgent,
  sandbox,
}) => {
  sandbox.prepareTerminal()
  const deck = await openAgent('hello', '--terminal')
  await deck.page.emulateMedia({ colorScheme: null })
  await expect.poll(deck.screen).toContain('Done.')
  await deck.press('Control+,')
  await deck.page.getByLabel('Theme').selectOption('dark')
  await deck.page.getByLabel('Font size').selectOption('18')
  await deck.press('Escape')
  await expect.poll(styleOf(deck.page.locator('body'), 'backgroundColor')).toBe('rgb(20, 22, 26)')
  await expect.poll(styleOf(deck.page.locator('.xterm-rows'), 'fontSize')).toBe('18px')
  await expect.poll(styleOf(deck.page.locator('.xterm-rows'), 'color')).toBe('rgb(230, 232, 236)')
  const bounds = { x: 70, y: 50, width: 900, height: 640 }
  await deck.app.evaluate(({ BrowserWindow }, wanted) => BrowserWindow.getAllWindows()[0].setBounds(wanted), bounds)
  await expect.poll(() => boundsOf(deck)).toEqual(bounds)
  await deck.close()

  const again = await open()
  await again.page.emulateMedia({ colorScheme: null })
  await expect.poll(styleOf(again.page.locator('body'), 'backgroundColor')).toBe('rgb(20, 22, 26)')
  expect([await styleOf(again.log, 'fontSize')(), await styleOf(again.prompt, 'fontSize')()]).toEqual(['18px', '18px'])
  expect(await boundsOf(again)).toEqual(bounds)
})

test('a window whose display has gone comes back on screen', async ({ open, sandbox }) => {
  sandbox.write('taskdeck/window.json', `${fixture('format-1-every-field/window.json')}`)
  const deck = await open()
  const area = await deck.app.evaluate(({ screen }) => screen.getPrimaryDisplay().workArea)
  expect(await boundsOf(deck)).toEqual({ x: area.x + area.width - 800, y: area.y, width: 800, height: 600 })
})

test('the program and the defaults for new agents reach the launch', async ({ open, sandbox, model }) => {
  delete sandbox.env.TASKDECK_CLAUDE
  sandbox.env.PATH = sandbox.makeFolder('empty')
  model.on('job', todos('> Plan'), say('Planned'))
  const deck = await open()
  await deck.page.getByText('Claude Code was not found').waitFor()
  await deck.page.getByRole('button', { name: 'Settings' }).click()
  const settings = deck.page.getByRole('dialog', { name: 'Settings' })
  await settings.getByLabel('Claude program').fill(CLAUDE.current)
  await deck.press('Enter')
  await settings.getByText(`at ${CLAUDE.current}`).waitFor()
  await settings.getByLabel('Extra arguments').pressSequentially('--continue\n')
  await settings.getByText('--continue cannot be among them').waitFor()
  await settings.getByLabel('Task tools').selectOption('todos')
  await deck.press('Escape')
  await deck.page.getByText('That setting is as it was.').waitFor()
  const launch = async () => (await deck.ask({ type: 'snapshot' })).state.settings.launch
  expect(await launch()).toEqual({ taskTools: 'todos', askForList: true })
  await deck.press('Control+,')
  await settings.getByLabel('Extra arguments').fill('--append-system-prompt "Speak like a pirate"')
  await deck.press('Escape')
  await expect.poll(launch).toHaveProperty('extraArguments')

  await deck.launchAgent(sandbox.project)
  await deck.send('job')
  await expect.poll(deck.selectedTab).toBe('project idle 0/1')
  expect([model.saw('Speak like a pirate'), model.saw('The user follows your progress')]).toEqual([true, true])
})

test('a key can be rebound, and the menu, the hints and the next start follow', async ({ open, openAgent }) => {
  const deck = await openAgent('hello')
  await deck.pickMenu('keys')
  const keys = deck.page.getByRole('dialog', { name: 'Keys' })
  await keys.getByRole('button', { name: 'Show or hide tasks: Ctrl T' }).press('Enter')
  const refusals = {
    y: 'That key types or moves',
    'Control+k': 'Ctrl K is taken by "Find an agent',
    'Control+c': 'Ctrl C is taken by editing text',
    'Control+Shift+ArrowLeft': 'Ctrl Shift ← is taken by editing text',
    'Control+m': 'Ctrl Shift M, which it would be in a terminal, is taken by "Next permission mode"',
  }
  for (const [key, why] of Object.entries(refusals)) {
    await deck.press(key)
    await keys.getByText(why).waitFor()
  }
  await deck.press('Alt+u')
  await keys.getByRole('button', { name: 'Show or hide tasks: Alt U' }).waitFor()
  await deck.press('Escape')
  await deck.page.locator('.strip kbd', { hasText: 'Alt U' }).waitFor()
  const accelerator = () =>
    deck.app.evaluate(({ Menu }) => Menu.getApplicationMenu().getMenuItemById('tasks').accelerator)
  await expect.poll(accelerator).toBe('Alt+U')
  await deck.close()

  const again = await open()
  await again.press('Control+t')
  await again.press('Alt+u')
  await again.overlay.waitFor()
  await again.press('F1')
  await again.page.getByRole('button', { name: 'Restore defaults' }).press('Enter')
  await again.page.getByRole('button', { name: 'Show or hide tasks: Ctrl T' }).waitFor()
})

test('pinned tasks lie beside every agent, and leave the keys to its prompt', async ({ openAgent, model, sandbox }) => {
  model.on('first', create('One'))
  model.on('second', create('Two'))
  const deck = await openAgent('first')
  await expect.poll(deck.selectedTab).toBe('project idle 0/1')
  await deck.press('Control+t')
  await deck.press('p')
  await deck.overlay.getByRole('button', { name: 'Pin', pressed: true }).waitFor()
  const [log, tasks] = [await deck.log.boundingBox(), await deck.overlay.boundingBox()]
  expect(log.x + log.width).toBeLessThanOrEqual(tasks.x + 1)
  await deck.press('Escape')
  expect(await deck.hasFocus(deck.prompt)).toBe(true)

  await deck.launchAgent(sandbox.makeFolder('other'))
  await deck.page.keyboard.type('second\n')
  await expect.poll(deck.taskNames).toEqual(['Two, pending'])
  await deck.press('Control+1')
  await expect.poll(deck.taskNames).toEqual(['One, pending'])
  expect(await deck.hasFocus(deck.prompt)).toBe(true)
  await deck.press('Control+t')
  expect(await deck.hasFocus(deck.overlay.getByRole('tree'))).toBe(true)

  await deck.overlay.getByRole('button', { name: 'Close' }).click()
  await deck.overlay.waitFor({ state: 'detached' })
  await deck.press('Control+2')
  await expect.poll(deck.selectedTab).toBe('other idle 0/1')
  expect(await deck.overlay.count()).toBe(0)
})

test('with the tasks pinned, going back from a jump lands in them again', async ({ open }) => {
  const deck = await open('demo')
  await deck.tab('Search team').click()
  await deck.press('Control+Shift+p')
  await deck.overlay.getByText('Audit the old index', { exact: true }).last().waitFor()
  await deck.overlay.getByRole('button', { name: /^index/ }).press('Enter')
  await expect.poll(deck.selectedTab).toMatch(/^index/)
  await deck.press('Escape')
  await expect.poll(deck.selectedTab).toMatch(/^Search team/)
  await expect.poll(() => deck.hasFocus(deck.overlay.getByRole('tree'))).toBe(true)
})

test('the launcher recalls folders with the arrows, and starts on Enter in a list', async ({ open, sandbox }) => {
  const deck = await open(sandbox.project)
  await deck.launchAgent(sandbox.makeFolder('other'))
  for (const key of ['Control+n', 'Shift+Tab', 'Shift+Tab', 'ArrowDown']) await deck.press(key)
  await deck.showOptions()
  await deck.page.getByLabel('Run as').press('Enter')
  await expect.poll(deck.selectedTab).toBe('project (2) idle')
})

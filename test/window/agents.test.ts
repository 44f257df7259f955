import { readdirSync } from 'node:fs'
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { expect } from 'vitest'
import { BIN } from '../support/command.js'
import { claudesIn, hasStubbornChild, processesIn, STUBBORN_CHILD } from '../support/processes.js'
import { hasSaved, ROOT } from '../support/sandbox.js'
import { jsonLines, wrote } from '../support/streams.js'
import { call, gate, say } from '../support/scripted-model.js'
import { begin, complete, create, delegate, todos } from '../support/task-calls.js'
import { test } from '../support/window-test.js'
import { ELECTRON, SWITCHES, windowEnv } from '../support/window.js'

test('two agents at once, one on each tool family, each keep their own list', async ({ openAgent, model, sandbox }) => {
  const [first, second] = [gate(), gate()]
  model.on(
    'first job',
    create('Design'),
    create('Build'),
    create('Ship'),
    begin(1),
    [first, complete(1)],
    begin(2),
    gate(),
  )
  model.on('second job', todos('> Paint', '- Dry'), [second, todos('x Paint', 'x Dry')])
  const deck = await openAgent('first job')
  await expect.poll(deck.progress).toBe('0 of 3 tasks complete')
  await deck.main.getByText('Doing Design').waitFor()
  await deck.prompt.fill('a draft for the first')

  await deck.launchAgent(sandbox.makeFolder('other'), 'todos')
  await expect.poll(() => deck.hasFocus(deck.prompt)).toBe(true)
  await deck.page.getByText('No tasks yet').waitFor()
  await deck.send('second job')
  await expect.poll(deck.tabTexts).toEqual(['project working 0/3', 'other working 0/2'])

  first.open()
  second.open()
  await expect.poll(deck.tabTexts).toEqual(['project working 1/3', 'other idle 2/2'])
  await deck.press('Control+t')
  await expect.poll(deck.taskNames).toEqual(['Paint, done', 'Dry, done'])

  await deck.press('Control+1')
  await deck.page.getByText('1/3 tasks complete').waitFor()
  expect(await deck.prompt.inputValue()).toBe('a draft for the first')
  await deck.press('Control+t')
  await expect.poll(deck.taskNames).toEqual(['Design, done', 'Build, in progress', 'Ship, pending'])
})

test('tabs are renamed, moved, stepped through and closed by keyboard', async ({ open, sandbox }) => {
  const deck = await open(sandbox.makeFolder('a'))
  for (const name of ['b', 'c']) await deck.launchAgent(sandbox.makeFolder(name))
  await deck.press('F2')
  await deck.page.keyboard.type('Renamed\n')
  await deck.press('Control+Shift+PageUp')
  await expect.poll(deck.tabTexts).toEqual(['a idle', 'Renamed idle', 'b idle'])

  for (const [key, name] of [
    ['Control+Tab', 'b'],
    ['Control+Tab', 'a'],
    ['Control+Shift+Tab', 'b'],
    ['Control+2', 'Renamed'],
  ]) {
    await deck.press(key)
    await expect.poll(deck.selectedTab).toBe(`${name} idle`)
    expect(await deck.hasFocus(deck.prompt)).toBe(true)
  }
  await deck.press('Control+w')
  await expect.poll(deck.tabTexts).toEqual(['a idle', 'b idle'])
  await deck.tab('b idle').dragTo(deck.tab('a idle'))
  await expect.poll(deck.tabTexts).toEqual(['b idle', 'a idle'])
})

test('Esc closes what is open before it interrupts, and the task then shows as stalled', async ({
  openAgent,
  model,
}) => {
  const midway = gate()
  model.on('job', create('Long job'), begin(1), [say('Before'), midway, say(' and after'), gate()])
  const deck = await openAgent('job')
  await deck.log.getByText('Before').waitFor()

  for (const opens of ['Control+t', 'Control+n', 'F1', 'F2', 'Control+w', '/']) {
    await deck.press(opens)
    const opened = deck.page.locator('dialog, [role=dialog], [role=listbox], [aria-label="Tab name"]')
    await opened.waitFor()
    await deck.press('Escape')
    await opened.waitFor({ state: 'detached' })
    await expect.poll(() => deck.hasFocus(deck.prompt)).toBe(true)
  }
  midway.open()
  await deck.log.getByText('Before and after').waitFor()

  await deck.press('Escape')
  await expect.poll(deck.selectedTab).toBe('project idle 0/1')
  await deck.log.getByText('Interrupted.').waitFor()
  await deck.main.getByText('Stalled: Long job').waitFor()
})

test('with a background agent running, Esc asks first', async ({ openAgent, model }) => {
  model.on('main job', delegate('Helper', 'inner work', true), say('Handed over'))
  model.on('inner work', gate())
  const deck = await openAgent('main job')
  await deck.log.getByText('Handed over').waitFor()
  await deck.press('Escape')
  const question = deck.page.getByRole('alertdialog')
  expect(await question.textContent()).toContain('This ends its 1 background agent.')
  await question.getByRole('button', { name: 'Interrupt' }).press('Enter')
  await expect.poll(deck.selectedTab).toBe('project idle')
  await deck.log.getByRole('button', { name: 'Agent Helper stopped' }).waitFor()
})

test('a reload, and a crash of the page, lose nothing', async ({ openAgent, model }) => {
  const midway = gate()
  model.on('job', create('One'), begin(1), [
    say('Before'),
    midway,
    say(' and after'),
    call('Bash', { command: 'touch a' }),
  ])
  const deck = await openAgent('job')
  await deck.log.getByText('Before').waitFor()
  await deck.prompt.fill('half a message')
  await deck.press('Control+t')

  await deck.page.reload()
  await expect.poll(deck.taskNames).toEqual(['One, in progress'])
  expect(await deck.prompt.inputValue()).toBe('half a message')
  midway.open()
  await deck.log.getByText('Before and after').waitFor()
  await deck.page.getByRole('button', { name: 'Allow once' }).waitFor()

  // Playwright lets go of a page that has crashed, so the new one is read through Electron.
  await deck.app.evaluate(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]
    process.kill(webContents.getOSProcessId(), 'SIGKILL')
    return new Promise((resolve) => webContents.once('did-finish-load', resolve))
  })
  const pageText = ({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.executeJavaScript('document.body.textContent')
  await expect.poll(() => deck.app.evaluate(pageText)).toMatch(/Before and after.*Allow once.*half a message/)
})

test('a second taskdeck hands its folder, prompt and environment to the open window', async ({
  open,
  model,
  sandbox,
}) => {
  model.on('job', call('Bash', { command: 'printenv HANDED_OVER' }))
  const deck = await open()
  // Larger than Chromium's own hand-over allows.
  const env = { ...windowEnv(sandbox), HANDED_OVER: 'walnut', PADDING: crypto.randomUUID().repeat(2_000) }
  const second = spawn(process.execPath, [BIN, 'project', '--prompt', `job ${'x '.repeat(20_000)}`], {
    cwd: sandbox.home,
    env,
  })
  expect(await once(second, 'exit')).toEqual([0, null])
  await deck.page.getByRole('button', { name: 'Allow once' }).click()
  await expect.poll(() => model.saw('walnut')).toBe(true)
})

test('electron . tasks needs no display either', ({ sandbox }) => {
  const options = { env: sandbox.env, input: jsonLines(wrote('x A')), encoding: 'utf8' }
  const run = (...args) => spawnSync(ELECTRON, [...SWITCHES, ROOT, ...args], options)
  expect(run('tasks', '-')).toMatchObject({ status: 0, stdout: expect.stringContaining('1/1 tasks complete') })
  expect(run('--nonsense').status).toBe(2)
})

test('a missing program and a bad folder each say what to do', async ({ open, sandbox }) => {
  sandbox.env.TASKDECK_CLAUDE = join(sandbox.home, 'absent')
  const deck = await open()
  await deck.page.getByText('Install Claude Code').waitFor()
  await deck.page.keyboard.type('~/nowhere\n')
  expect(await deck.page.getByRole('alert').textContent()).toContain('nowhere: it does not exist')

  await deck.page.getByLabel('Folder', { exact: true }).fill('~/project')
  await deck.press('Enter')
  await deck.page.getByText('No tasks: Claude Code is missing').waitFor()
  expect(await deck.selectedTab()).toBe('project failed')
})

test('the demo needs no Claude Code, and says that it is a demo', async ({ open, sandbox }) => {
  sandbox.env.TASKDECK_CLAUDE = join(sandbox.home, 'absent')
  const deck = await open()
  await deck.page.getByRole('button', { name: 'Watch a demo' }).click()
  await deck.page.getByText('A replay with made-up content').waitFor()
  await expect.poll(deck.progress).toMatch(/^[1-7] of 7 /)
  await deck.tab(/Flaky.*needs you/).click()
  await deck.page.getByRole('button', { name: 'Allow once' }).click()
  await expect.poll(deck.progress).toBe('4 of 4 tasks complete')

  await deck.tab('Search team').click()
  await deck.page.getByText('4 members').click()
  await deck.overlay.getByRole('treeitem').getByText('Audit the old index').click()
  await expect.poll(deck.selectedTab).toMatch(/^index /)
  await deck.log.getByText('npm run index:stats').waitFor()
  await deck.close()
  expect(readdirSync(sandbox.env.TMPDIR).filter((name) => name.startsWith('taskdeck-demo'))).toEqual([])
})

test('the demo shows a run, whose lead closes with its workers and with no question', async ({ open }) => {
  const deck = await open('demo')
  await deck.tab(/^CSV export/).click()
  await deck.press('Control+t')
  await deck.overlay.getByRole('treeitem', { name: /Define the columns.*merged/ }).waitFor()
  await deck.overlay.getByRole('treeitem', { name: /Find the largest month/ }).waitFor()
  await deck.tab(/^3 Stream the orders/).waitFor()
  await deck.pickMenu('close')
  await expect.poll(() => deck.page.getByRole('tab').count()).toBe(4)
})

const onLinux = test.runIf(process.platform === 'linux')

onLinux('a killed agent resumes with one click, its log intact', async ({ openAgent, model, sandbox }) => {
  model.on('remember walnut', create('One'), begin(1), say('First words'))
  model.on('keep going', gate())
  model.on('finish', complete(1))
  const deck = await openAgent('remember walnut')
  await expect.poll(deck.selectedTab).toBe('project idle 0/1')
  await deck.log.getByText('First words').waitFor()
  await deck.send('keep going')
  await expect.poll(() => model.saw('keep going')).toBe(true)
  await expect.poll(() => hasSaved(sandbox, 'First words')).toBe(true)

  process.kill(claudesIn(sandbox)[0].pid, 'SIGKILL')
  await expect.poll(deck.selectedTab).toBe('project failed 0/1')
  await deck.log.getByText('Claude Code was ended by SIGKILL.').waitFor()
  await deck.main.getByText('Stalled: One').waitFor()

  await deck.page.getByRole('button', { name: 'Resume' }).click()
  await expect.poll(deck.selectedTab).toBe('project idle 0/1')
  await deck.send('finish')
  await expect.poll(deck.progress).toBe('1 of 1 tasks complete')
  await deck.log.getByText('First words').waitFor()
  expect(JSON.stringify(model.requests.at(-1))).toContain('remember walnut')
})

async function openWithStubbornChild(openAgent, sandbox) {
  sandbox.model.on('job', call('Bash', { command: STUBBORN_CHILD }), gate())
  const deck = await openAgent('job')
  await deck.page.getByRole('button', { name: 'Allow once' }).click()
  await expect.poll(() => hasStubbornChild(sandbox)).toBe(true)
  return deck
}

onLinux('closing the window asks first, and then no process is left', async ({ openAgent, sandbox }) => {
  const deck = await openWithStubbornChild(openAgent, sandbox)
  const closeWindow = () => deck.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close())
  await closeWindow()
  await deck.page.getByRole('button', { name: 'Cancel' }).click()
  await expect.poll(() => claudesIn(sandbox)).toHaveLength(1)

  await closeWindow()
  await deck.page.getByRole('button', { name: 'Quit' }).click()
  expect(await deck.exited).toBe(0)
  await expect.poll(() => processesIn(sandbox)).toEqual([])
})

onLinux('SIGTERM asks nothing, and leaves no process', async ({ openAgent, sandbox }) => {
  const deck = await openWithStubbornChild(openAgent, sandbox)
  await deck.close()
  await expect.poll(() => processesIn(sandbox)).toEqual([])
})

import { chmodSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, expect, vi } from 'vitest'
import { claudesIn, processesIn } from '../support/processes.js'
import { CLAUDE } from '../support/sandbox.js'
import { call, gate, say } from '../support/scripted-model.js'
import { begin, complete, create } from '../support/task-calls.js'
import { test } from '../support/window-test.js'

beforeEach(({ sandbox }) => sandbox.prepareTerminal())

const taskFiles = ({ env }) =>
  readdirSync(join(env.CLAUDE_CONFIG_DIR, 'tasks'), { recursive: true }).filter((path) => /\d+\.json$/.test(path))

test('a finished list is still there after the wipe, and after a restart', async ({
  open,
  openAgent,
  model,
  sandbox,
}) => {
  model.on(
    'first job',
    create('Saw'),
    create('Sand'),
    begin(1),
    call('Bash', { command: 'touch a' }),
    complete(1),
    complete(2),
    say('All sawn'),
  )
  model.on('second job', create('Paint'))
  const deck = await openAgent('first job', '--terminal')
  await expect.poll(deck.selectedTab).toBe('project needs you 0/2')
  await expect.poll(deck.screen).toContain('Do you want to proceed?')
  await expect
    .poll(async () => (await deck.press('1'), deck.selectedTab()), { interval: 1_000 })
    .toBe('project idle 2/2')

  await expect.poll(() => taskFiles(sandbox)).toEqual([])
  await deck.page.reload()
  await expect.poll(deck.screen).toContain('All sawn')
  expect(await deck.progress()).toBe('2 of 2 tasks complete')
  await deck.close()
  if (process.platform === 'linux') await expect.poll(() => processesIn(sandbox)).toEqual([])

  const again = await open()
  await expect.poll(again.selectedTab).toBe('project ended 2/2')
  await again.log.getByText('All sawn').waitFor()
  expect(await again.progress()).toBe('2 of 2 tasks complete')
  await again.send('second job')
  await expect.poll(again.selectedTab).toBe('project idle 0/1')
  expect(JSON.stringify(model.requests.findLast(({ tools }) => tools?.length))).toContain('first job')
  await again.press('Control+t')
  await again.overlay.getByRole('button', { name: 'Earlier' }).click()
  await expect.poll(again.taskNames).toEqual(['Paint, pending', 'Saw, done', 'Sand, done'])
})

test('the link moves at /clear, and unfinished tasks can be carried on', async ({ openAgent, model }) => {
  model.on('first job', create('Old'), create('Older'), complete(1), say('Half done'))
  model.on('left unfinished', create('Older'))
  const deck = await openAgent('first job', '--terminal')
  await expect.poll(deck.selectedTab).toBe('project idle 1/2')
  await deck.typeInTerminal('/clear')
  await expect.poll(deck.selectedTab).toBe('project idle')

  await deck.page.getByRole('button', { name: 'Carry on 1 unfinished task' }).click()
  await expect.poll(deck.screen).toMatch(/Older: About Older|Pasted text/)
  await deck.press('Enter')
  await expect.poll(deck.selectedTab).toBe('project idle 0/1')
})

test('Enter on a task opens the transcript there, and Esc goes back without interrupting', async ({
  openAgent,
  model,
}) => {
  const midway = gate()
  model.on('the job', create('Saw'), begin(1), [say('Sawing'), call('TaskList', {})], [midway, say('Still going')])
  const deck = await openAgent('the job', '--terminal')
  await midway.reached
  await expect.poll(deck.selectedTab).toBe('project working 0/1')
  await deck.press('Control+t')
  await expect.poll(deck.taskNames).toEqual(['Saw, in progress'])
  await expect.poll(async () => (await deck.press('Enter'), deck.log.count())).toBe(1)
  await deck.log.getByRole('heading', { name: 'Saw' }).waitFor()
  await deck.log.getByText('Sawing').waitFor()

  await deck.press('Escape')
  await deck.press('Escape')
  midway.open()
  await expect.poll(deck.screen).toContain('Still going')
})

test('an idle agent reopens as the other kind, in the same session', async ({ openAgent, model, sandbox }) => {
  model.on('remember walnut', create('One'), say('Noted'))
  model.on('finish it', complete(1), say('Finished'))
  const deck = await openAgent('remember walnut')
  await expect.poll(deck.selectedTab).toBe('project idle 0/1')
  await deck.page.getByRole('button', { name: 'Open as Terminal' }).click()
  await expect.poll(deck.screen).toMatch(/Noted[^]*❯/)
  await deck.page.locator('.xterm :focus').waitFor({ state: 'attached' })
  await deck.typeInTerminal('finish it')
  await expect.poll(deck.selectedTab).toBe('project idle 1/1')

  await deck.press('Control+Shift+o')
  await deck.log.getByText('Finished').waitFor()
  await deck.send('and now?')
  await expect.poll(() => model.saw('and now?')).toBe(true)
  expect(JSON.stringify(model.requests.at(-1))).toMatch(/remember walnut.*finish it/)
  if (process.platform === 'linux') await expect.poll(() => claudesIn(sandbox)).toHaveLength(1)
})

test('a team lead is on its team list, and stays a terminal', async ({ openAgent, model, sandbox }) => {
  sandbox.env.CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS = '1'
  model.on('the job', create('Research'))
  const deck = await openAgent('the job', '--terminal')
  await expect.poll(deck.selectedTab).toBe('project idle 0/1')
  await deck.press('Control+Shift+o')
  expect(await deck.page.getByRole('alert').textContent()).toContain('teams exist only in a terminal')

  await deck.typeInTerminal('/clear')
  await expect.poll(deck.screen).not.toContain('the job')
  model.on('one more', create('Write up'))
  await deck.typeInTerminal('one more')
  await expect.poll(deck.selectedTab).toBe('project idle 0/2')
})

/** Stands in for Claude Code once it is running, to see exactly what a program is sent. */
function runInPlaceOfClaude(sandbox, script) {
  sandbox.write(
    'stand-in',
    `#!/bin/sh\ncase "$1" in --version|--help) exec "${CLAUDE.current}" "$1";; esac\n${script}\n`,
  )
  chmodSync((sandbox.env.TASKDECK_CLAUDE = join(sandbox.home, 'stand-in')), 0o755)
}

test('the keys that programs need reach the terminal, and ours take Shift', async ({ open, sandbox }) => {
  runInPlaceOfClaude(sandbox, "stty raw -echo; printf '\\033[?2004h\\033[31mready\\033[0m'; exec cat > keys")
  const deck = await open(sandbox.project, '--terminal')
  await expect.poll(deck.screen).toContain('ready')
  for (const key of ['c', 'd', 'k', 'r', 'w', 'n', 'j', 'f', 'q']) await deck.press(`Control+${key}`)
  for (const key of ['Escape', 'Shift+Enter', 'Shift+Tab', 'Control+t', 'Escape']) await deck.press(key)
  await deck.app.evaluate(({ clipboard }) => clipboard.writeText('two\nlines'))
  await deck.press('Control+Shift+v')
  const sent = () => readFileSync(join(sandbox.project, 'keys'), 'utf8')
  const typed = '\x03\x04\x0b\x12\x17\x0e\n\x06\x11\x1b\x1b\r\x1b[Z\x1b[200~two\rlines\x1b[201~'
  await expect.poll(sent).toBe(typed)

  const input = await deck.page.context().newCDPSession(deck.page)
  await input.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 })
  await input.send('Input.insertText', { text: '日本' })
  await expect.poll(sent).toBe(`${typed}日本`)

  await deck.press('Control+Shift+k')
  await deck.page.getByRole('dialog', { name: 'Switcher' }).waitFor()
})

test('a flood arrives whole, and can be searched, resized and come back to', async ({ open, sandbox }) => {
  runInPlaceOfClaude(
    sandbox,
    "seq 400000; echo https://example.com/a; trap 'stty size' WINCH; while :; do sleep 0.1; done",
  )
  const deck = await open(sandbox.project, '--terminal')
  await expect.poll(deck.screen).toMatch(/399999\s+400000/)

  await deck.app.evaluate(({ shell }) => void (shell.openExternal = async (url) => void (globalThis.opened = url)))
  // xterm replaces a row's elements as it draws, and one that has just gone has no box.
  const link = await vi.waitUntil(() => deck.page.getByText('https://example.com/a').boundingBox(), 20_000)
  await deck.page.mouse.move(link.x + 20, link.y + 6)
  await deck.page.locator('.xterm-cursor-pointer').waitFor()
  await deck.page.keyboard.down('Control')
  await deck.page.mouse.click(link.x + 20, link.y + 6)
  await deck.page.keyboard.up('Control')
  await expect.poll(() => deck.app.evaluate(() => globalThis.opened)).toBe('https://example.com/a')

  await deck.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(700, 500))
  await expect.poll(deck.screen).toMatch(/^2\d\s[78]\d\s*$/m)

  await deck.press('Control+Shift+f')
  await deck.page.keyboard.type('395123')
  await deck.page.getByText('1 of 1').waitFor()
  await deck.press('Escape')
  await deck.launchAgent(sandbox.makeFolder('other'))
  await deck.press('Control+1')
  await expect.poll(deck.screen).toContain('395123')
})

test('a terminal that dies says why, with its last words', async ({ open, sandbox }) => {
  runInPlaceOfClaude(sandbox, 'echo Out of cheese; exit 3')
  const deck = await open(sandbox.project, '--terminal')
  await deck.log.getByText('Claude Code exited with status 3.').waitFor()
  await deck.log.getByText('Out of cheese').waitFor()
  expect(await deck.selectedTab()).toBe('project failed')
})

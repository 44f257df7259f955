import { existsSync, readdirSync, readlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { axeFindings } from '../support/access.js'
import { agentCommand } from '../support/command.js'
import { olderVersion } from '../support/older-host.js'
import { claudesIn, hostsIn, processesIn } from '../support/processes.js'
import { call, gate, say } from '../support/scripted-model.js'
import { twoTasks } from '../support/task-calls.js'
import { test } from '../support/window-test.js'

async function quitKeeping(deck) {
  await deck.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close())
  const keep = deck.page.getByRole('button', { name: 'Keep running' })
  await keep.waitFor()
  expect(await axeFindings(deck)).toEqual([])
  await keep.click()
  expect(await deck.exited).toBe(0)
}

test('a kept agent finishes its list with the window closed, and the next window is right', async ({
  open,
  openAgent,
  sandbox,
  model,
}) => {
  const held = gate()
  model.on('garden', ...twoTasks(held).slice(0, -1), call('Bash', { command: 'touch watered' }), say('All done.'))
  const first = await openAgent('garden', '--name', 'Garden')
  let printed = ''
  first.app.process().stdout.on('data', (text) => (printed += text))
  await held.reached
  await expect.poll(first.progress).toBe('0 of 2 tasks complete')
  const [{ pid }] = claudesIn(sandbox)
  await quitKeeping(first)
  expect(printed).toContain('Still running: Garden. To stop: taskdeck agent stop --all')

  held.open()
  expect((await agentCommand(sandbox)('wait', 'Garden')).status).toBe(3)
  const deck = await open()
  await expect.poll(deck.selectedTab).toBe('Garden needs you 2/2')
  expect(claudesIn(sandbox)).toMatchObject([{ pid }])
  await deck.log.getByText('garden', { exact: true }).waitFor()
  await deck.page.locator('.agent-footer').getByText('Kept').waitFor()
  await deck.goToRequest()
  await deck.press('1')
  await deck.log.getByText('All done.').waitFor()
  await deck.press('Control+t')
  await expect.poll(() => deck.overlay.getByRole('treeitem').locator('time').count()).toBe(2)

  await deck.pickMenu('stopAll')
  await expect.poll(deck.selectedTab).toBe('Garden ended 2/2')
  await deck.close()
  await expect.poll(() => processesIn(sandbox)).toEqual([])
})

test('a kept Terminal goes on with no window, and comes back with its scrollback', async ({
  open,
  openAgent,
  sandbox,
  model,
}) => {
  sandbox.prepareTerminal()
  const held = gate()
  model.on('garden', say('Before the window closed.'))
  model.on('plant it', ...twoTasks(held))
  const first = await openAgent('garden', '--terminal')
  await expect.poll(first.screen).toContain('Before the window closed.')
  await first.typeInTerminal('plant it')
  await held.reached
  await expect.poll(first.selectedTab).toBe('project working 0/2')
  await quitKeeping(first)
  held.open()
  await agentCommand(sandbox).printed('wait', 'project')

  const deck = await open()
  await expect.poll(deck.screen).toMatch(/Before the window closed.[^]*All planted./)
  expect(await deck.progress()).toBe('2 of 2 tasks complete')
})

test('a window that is killed takes along only the agents that are not kept', async ({ openAgent, sandbox, model }) => {
  model.on('garden', gate())
  const deck = await openAgent('garden')
  const script = agentCommand(sandbox)
  await script.printed('start', '--name', 'scripted', '--prompt', 'garden')
  await expect.poll(deck.tabTexts).toEqual(['project working', 'scripted working'])
  await deck.close('SIGKILL')
  await expect.poll(async () => (await script.list()).map(({ status }) => status)).toEqual(['ended', 'working'])
  await expect.poll(() => claudesIn(sandbox)).toHaveLength(1)
})

test('when the host is killed, the window says so and goes on with a new one', async ({ openAgent, sandbox }) => {
  const deck = await openAgent('hello')
  await expect.poll(deck.selectedTab).toBe('project idle')
  await agentCommand(sandbox).printed('wait', 'project')
  await deck.prompt.fill('half typed')
  process.kill(hostsIn(sandbox)[0].pid, 'SIGKILL')
  await deck.page.getByRole('alert').getByText('The host ended unexpectedly').waitFor()
  await expect.poll(deck.selectedTab).toBe('project ended')
  await deck.prompt.press('Enter')
  await deck.log.getByText('half typed').waitFor()
  await expect.poll(deck.selectedTab).toBe('project idle')
})

test('a window offers to restart a host of another version', async ({ open, sandbox }) => {
  await agentCommand(sandbox).with({ env: olderVersion(sandbox) })('start', '--name', 'old')
  const deck = await open()
  await deck.page.getByText('an older Taskdeck').waitFor()
  expect([await axeFindings(deck), claudesIn(sandbox).length]).toEqual([[], 1])
  await deck.page.getByRole('button', { name: 'Restart the host once its agents are idle' }).click()
  await expect.poll(deck.tabTexts).toEqual(['old ended'])
})

test('a host that the window starts holds none of its files', async ({ open, sandbox }) => {
  const deck = await open()
  await deck.ask({ type: 'ping' })
  const script = agentCommand(sandbox)
  await script.printed('stop', '--all')
  await expect.poll(() => deck.ask({ type: 'ping' })).toBeDefined()
  const folder = `/proc/${hostsIn(sandbox)[0].pid}/fd`
  const held = readdirSync(folder).map((fd) => existsSync(join(folder, fd)) && readlinkSync(join(folder, fd)))
  expect(held.filter((path) => /^\/dev\/shm|taskdeck\/electron/.test(path))).toEqual([])
})

test('a window says so if the host hangs, and can still be closed', async ({ open, sandbox }) => {
  await agentCommand(sandbox).printed('start')
  const [{ pid }] = hostsIn(sandbox)
  sandbox.beforeDispose(() => process.kill(pid, 'SIGCONT'))
  process.kill(pid, 'SIGSTOP')
  const deck = await open()
  await deck.page.getByText('The host does not answer').waitFor()
  await deck.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close())
  expect(await deck.exited).toBe(0)
})

import { copyFileSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { axeFindings } from '../support/access.js'
import { withFarMachine } from '../support/far.js'
import { claudesIn } from '../support/processes.js'
import { hasSaved, ROOT } from '../support/sandbox.js'
import { gate, say } from '../support/scripted-model.js'
import { twoTasks } from '../support/task-calls.js'
import { test as base } from '../support/window-test.js'

const test = withFarMachine(base)

test('the launcher starts an agent on a machine from the ssh config, and ssh asks in the window', async ({
  open,
  sandbox,
  far,
}) => {
  await far.listen({ hostKey: 'unknown', passphrase: 'open sesame' })
  sandbox.write('.ssh/config', 'Host far *.example\n  User me\n')
  far.makeFolder('orchard')
  const deck = await open()
  const { page } = deck
  await deck.showOptions()
  const host = page.getByLabel('Host', { exact: true })
  await expect.poll(() => host.evaluate(({ list }) => [...list.options].map(({ value }) => value))).toEqual(['far'])
  await host.fill('far')
  await host.press('Shift+Tab')

  const question = page.getByRole('alertdialog', { name: 'Connecting to far' })
  await question.getByText('fingerprint').first().waitFor()
  expect(await deck.hasFocus(question.getByRole('button', { name: 'Cancel' }))).toBe(true)
  await question.getByRole('button', { name: 'Yes' }).press('Enter')
  const secret = question.getByLabel(/passphrase/)
  await secret.fill('open sesame')
  expect(await axeFindings(deck)).toEqual([])
  await secret.press('Enter')

  const folder = page.getByLabel('Folder', { exact: true })
  await folder.fill('~/orc')
  await page.getByRole('button', { name: '~/orchard' }).waitFor()
  await folder.press('ArrowRight')
  expect(await folder.inputValue()).toBe('~/orchard/')
  await folder.press('Enter')
  await expect.poll(deck.selectedTab).toBe('orchard far idle')
  await deck.send('hello')
  await deck.log.getByText('Done.').waitFor()
  expect([claudesIn(far).length, claudesIn(sandbox).length, far.link.connectionCount()]).toEqual([1, 0, 1])

  await deck.send('!pwd')
  await deck.log.locator('.ran-command', { hasText: join(far.home, 'orchard') }).waitFor()
  await deck.press('Control+`')
  await page.keyboard.type('echo "[$HOME]"\n')
  await expect.poll(deck.screen).toContain(`[${far.home}]`)
  expect(await axeFindings(deck)).toEqual([])
})

test('the launcher says once that a machine is out of reach, and only while it is the one named', async ({
  open,
  far,
}) => {
  await far.listen()
  far.link.cut()
  const { page, showOptions } = await open()
  await showOptions()
  const host = page.getByLabel('Host', { exact: true })
  const failures = page.getByText('Could not connect to far')
  await page.getByLabel('Folder', { exact: true }).fill('~')
  await host.fill('far')
  await host.press('Tab')
  await failures.waitFor()
  await host.press('Enter')
  await page.getByRole('alert').getByText('Could not connect to far').waitFor()
  expect(await failures.count()).toBe(1)
  await host.fill('')
  await expect.poll(() => failures.count()).toBe(0)
})

test('through a cut link the tab says Reconnecting, and then catches up', async ({ open, far }) => {
  await far.listen()
  const held = gate()
  far.model.on('garden', ...twoTasks(held))
  far.model.on('meanwhile', say('Got it.'))
  const deck = await open(far.project, '--host', 'far', '--name', 'Garden', '--prompt', 'garden')
  await expect.poll(deck.tabTexts).toEqual(['Garden far working 0/2'])
  await held.reached
  far.link.cut()
  await expect.poll(deck.selectedTab).toBe('Garden far Reconnecting 0/2')
  await deck.page.getByText('You see what was last heard').waitFor()
  await deck.send('meanwhile')
  await deck.log.getByText('queued').waitFor()
  expect(await axeFindings(deck)).toEqual([])
  held.open()
  await expect.poll(() => hasSaved(far, 'All planted.')).toBe(true)

  far.link.mend()
  await deck.log.getByText('Got it.').waitFor()
  await expect.poll(deck.selectedTab).toBe('Garden far idle 2/2')
  for (const text of ['garden', 'All planted.', 'meanwhile'])
    expect(await deck.log.getByText(text, { exact: true }).count()).toBe(1)

  await deck.close()
  const next = await open()
  await next.log.getByText('Got it.').waitFor()
  await expect.poll(next.selectedTab).toBe('Garden far idle 2/2')
  await next.press('Control+w')
  await next.page.getByRole('button', { name: /Find a session/ }).click()
  await next.page.getByRole('option', { name: /garden.*far · it's a/ }).click()
  await next.log.getByText('Got it.').waitFor()
})

test('a Terminal on another machine takes keys and images, and is drawn again after a cut', async ({
  open,
  sandbox,
  far,
}) => {
  await far.listen()
  far.prepareTerminal()
  const held = gate()
  far.model.on('garden', [held, say('Said while the link was down.')])
  const deck = await open(far.project, '--host', 'far', '--terminal', '--prompt', 'hello')
  await expect.poll(deck.screen).toContain('Done.')
  await deck.typeInTerminal('garden')
  await held.reached
  far.link.cut()
  held.open()
  await expect.poll(() => hasSaved(far, 'Said while')).toBe(true)
  far.link.mend()
  await expect.poll(deck.screen).toContain('Said while the link was down.')

  copyFileSync(join(ROOT, 'resources', 'icon.png'), join(sandbox.home, 'icon.png'))
  await deck.drop(join(sandbox.home, 'icon.png'))
  await expect.poll(deck.screen).toContain('[Image #1]')
  await deck.pickMenu('close')
  await expect.poll(() => readdirSync(join(far.env.TASKDECK_HOME, 'images'))).toEqual([])
})

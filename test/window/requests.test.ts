import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { call, gate } from '../support/scripted-model.js'
import { proposePlan } from '../support/task-calls.js'
import { test } from '../support/window-test.js'

const card = (deck) => deck.page.getByRole('region', { name: /^The agent / })

test('one permission is allowed and one denied by keyboard, and the draft keeps its keys', async ({
  openAgent,
  model,
  sandbox,
}) => {
  const typing = gate()
  model.on('job', [typing, call('Bash', { command: 'touch allowed' })], call('Bash', { command: 'touch denied' }))
  const deck = await openAgent('job')
  await deck.prompt.pressSequentially('step ')
  typing.open()
  await card(deck).getByText('touch allowed', { exact: true }).waitFor()
  await deck.page.keyboard.type('1')
  expect(await deck.prompt.inputValue()).toBe('step 1')
  expect(await deck.selectedTab()).toBe('project needs you')

  await deck.goToRequest()
  await deck.press('1')
  await card(deck).getByText('touch denied', { exact: true }).waitFor()
  await deck.goToRequest()
  await deck.press('ArrowUp')
  await deck.page.keyboard.type('Not 1 file more\n')

  await expect.poll(deck.selectedTab).toBe('project idle')
  expect(['allowed', 'denied'].map((name) => existsSync(join(sandbox.project, name)))).toEqual([true, false])
  expect(model.saw('Not 1 file more')).toBe(true)
  expect(await deck.prompt.inputValue()).toBe('step 1')
  await deck.log.getByRole('button', { name: 'Bash touch denied denied' }).waitFor()
})

test('questions are answered one after another, and outlive a tab switch', async ({ openAgent, model, sandbox }) => {
  const ask = (question, multiSelect, ...labels) => {
    const options = labels.map((label) => ({ label, description: `Use ${label}` }))
    return { question, header: 'Stack', multiSelect, options }
  }
  const questions = [
    ask('Which store?', false, 'Redis', 'SQLite'),
    ask('Which checks?', true, 'Lint', 'Types', 'Tests'),
  ]
  model.on('job', call('AskUserQuestion', { questions }))
  const deck = await openAgent('job')
  await card(deck).getByText('Which store?').waitFor()
  await deck.goToRequest()
  await deck.press('2')
  await card(deck).getByText('Which checks?').waitFor()
  await deck.launchAgent(sandbox.makeFolder('other'))
  await deck.goToRequest()
  await deck.page.keyboard.type('134')
  await deck.log.getByText('SQLite; Lint, Tests').waitFor()
  await expect.poll(() => model.saw('Lint, Tests')).toBe(true)
})

test('a plan is read and approved in place', async ({ open, model, sandbox }) => {
  model.on('job', ...proposePlan('# Add a table\n1. Carefully\n'))
  const deck = await open(sandbox.project)
  await deck.page.getByLabel('Permission mode').selectOption('plan')
  await expect.poll(() => deck.page.getByLabel('Permission mode').locator(':checked').textContent()).toBe('Plan first')
  await deck.send('job')
  await card(deck).getByRole('heading', { name: 'Add a table' }).waitFor()
  await deck.goToRequest()
  await deck.press('Enter')
  await expect
    .poll(() => deck.page.getByLabel('Permission mode').locator(':checked').textContent())
    .toBe('Ask before edits')
})

test('a withdrawn request disappears', async ({ openAgent, model }) => {
  model.on('job', call('Bash', { command: 'touch never' }))
  const deck = await openAgent('job')
  await card(deck).waitFor()
  await deck.press('Escape')
  await expect.poll(deck.selectedTab).toBe('project idle')
  expect(await card(deck).count()).toBe(0)
})

test('an agent out of view notifies, and both a click and a key go to it', async ({ openAgent, model, sandbox }) => {
  const outOfView = gate()
  model.on('job', [outOfView, call('Bash', { command: 'touch "<b>a</b>"' })])
  const deck = await openAgent('job')
  // A test display has no notification server, so what would be shown is caught here.
  await deck.app.evaluate(({ Notification }) => {
    globalThis.shown = []
    Notification.isSupported = () => true
    Notification.prototype.show = function () {
      globalThis.shown.push(this)
    }
  })
  await deck.launchAgent(sandbox.makeFolder('other'))
  outOfView.open()
  const shown = () => deck.app.evaluate(() => globalThis.shown.map(({ title, body }) => [title, body]))
  await expect.poll(shown).toEqual([['job needs you', expect.stringMatching(/^Allow Bash touch "(<|&lt;)b/)]])

  await deck.app.evaluate(() => globalThis.shown[0].emit('click'))
  await expect.poll(deck.selectedTab).toBe('project needs you')
  await deck.press('Control+2')
  await expect.poll(deck.selectedTab).toBe('other idle')
  await deck.goToRequest()
  expect(await deck.selectedTab()).toBe('project needs you')
})

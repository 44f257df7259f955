import { expect } from 'vitest'
import { call } from '../support/scripted-model.js'
import { configureFolder } from '../support/settings.js'
import { test } from '../support/window-test.js'

const question = ({ page }) => page.getByRole('region', { name: 'Trust this folder?' })

test('the command line asks first, and an answer can be withdrawn in the settings', async ({
  openAgent,
  model,
  sandbox,
}) => {
  configureFolder(sandbox)
  model.on('job', call('Bash', { command: 'node -e 1' }))
  const deck = await openAgent('job')
  await deck.page.getByRole('heading', { name: 'Trust this folder?' }).waitFor()
  expect(await question(deck).innerText()).toMatch(
    /SessionStart hook\s+touch \S+hook[^]*Bash\(node -e 1\)[^]*MCP server\s+theirs/,
  )
  expect([await deck.selectedTab(), sandbox.marks(), model.requests]).toEqual(['project needs you', [], []])
  await deck.goToRequest()
  expect(await deck.hasFocus(question(deck).getByRole('button', { name: 'Trust', exact: true }))).toBe(true)
  await deck.press('Enter')
  await deck.log.getByText('Done.').waitFor()
  expect([sandbox.marks(), await deck.hasFocus(deck.prompt)]).toEqual([['hook', 'server'], true])

  await deck.press('Control+,')
  await deck.page.getByRole('button', { name: 'Withdraw the answer for ~/project' }).press('Enter')
  await deck.page.getByText('None yet.').waitFor()
  await deck.press('Escape')
  await deck.launchAgent(sandbox.project)
  await question(deck).getByRole('button', { name: 'Cancel' }).click()
  await expect.poll(deck.tabTexts).toEqual(['project idle'])
})

test("an agent without its folder's settings says so, and offers the question again", async ({
  openAgent,
  sandbox,
}) => {
  configureFolder(sandbox)
  const deck = await openAgent('job')
  await question(deck)
    .getByRole('button', { name: /^Start without/ })
    .click()
  await expect.poll(deck.selectedTab).toBe('project idle')
  await deck.page.getByRole('button', { name: 'Folder not trusted' }).click()
  await question(deck).waitFor()
  expect(sandbox.marks()).toEqual([])
})

test('--trust answers for a script', async ({ openAgent, sandbox }) => {
  configureFolder(sandbox)
  const deck = await openAgent('job', '--trust')
  await deck.log.getByText('Done.').waitFor()
  expect(sandbox.marks()).toEqual(['hook', 'server'])
})

test('a Terminal asks too, and then has the keyboard', async ({ openAgent, sandbox }) => {
  configureFolder(sandbox)
  sandbox.prepareTerminal(sandbox.makeFolder('elsewhere'))
  const deck = await openAgent('the job', '--terminal')
  await question(deck).waitFor()
  await deck.goToRequest()
  await deck.press('1')
  await expect.poll(deck.screen).toMatch(/trust this folder/i)
  expect(await deck.page.evaluate(() => Boolean(document.activeElement.closest('.xterm')))).toBe(true)
})

import { expect } from 'vitest'
import { axeFindings, outOfReach } from '../support/access.js'
import { hasSaved } from '../support/sandbox.js'
import { call, gate, say } from '../support/scripted-model.js'
import { begin, create } from '../support/task-calls.js'
import { test } from '../support/window-test.js'

const titleInView = ({ page }) => page.locator('[role=tab][aria-selected=true] .tab-name').textContent()
const summary = ({ page }) => page.locator('.sidebar-summary').textContent()

async function startByKeyboard(deck, prompt) {
  await deck.press('Control+n')
  await deck.page.keyboard.type(`${prompt}\n`)
  await expect.poll(() => titleInView(deck)).toBe(prompt)
}

test('ten agents in one folder are told apart, answered and read by keyboard alone', async ({
  openAgent,
  model,
  sandbox,
}) => {
  sandbox.commitProject()
  sandbox.write('claude-config/settings.json', { permissions: { defaultMode: 'default', disableAutoMode: 'disable' } })
  const working = ['Add rate limiting', 'Split the checkout', 'Port the coupons', 'Move the tax rules']
  const asking = ['Fix the flaky test', 'Bump the dependencies']
  const replying = ['Upgrade Postgres', 'Write the pricing page', 'Tidy the changelog']
  const held = Object.fromEntries([...asking, ...replying].map((prompt) => [prompt, gate()]))
  for (const [index, prompt] of working.entries())
    model.on(prompt, [create(`Step ${index}`), create('Check it')], begin(1), gate())
  for (const [index, prompt] of asking.entries())
    model.on(prompt, [held[prompt], call('Bash', { command: `touch made-${index}` })], gate())
  for (const prompt of replying) model.on(prompt, [held[prompt], say(`${prompt} is done. Shall I push?`)])

  const [first, ...others] = [...working, ...asking, ...replying, 'Say hello']
  const deck = await openAgent(first)
  await expect.poll(() => titleInView(deck)).toBe(first)
  for (const prompt of others) await startByKeyboard(deck, prompt)
  // They begin to wait in an order that is not that of their tabs.
  const inTurn = [replying[2], asking[1], replying[0], asking[0], replying[1]]
  for (const prompt of inTurn) {
    await held[prompt].reached
    held[prompt].open()
    await deck.tab(new RegExp(`^${prompt} (needs you|replied)`)).waitFor()
  }
  for (const [index, prompt] of working.entries())
    await deck.tab(`${prompt} working 0/2 Doing Step ${index} on branch main`).waitFor()
  await deck.tab('Upgrade Postgres replied Upgrade Postgres is done. Shall I push?').waitFor()
  await deck.tab('Fix the flaky test needs you Allow Bash touch made-0?').waitFor()
  expect(await summary(deck)).toMatch(/^2 need you · 3 replied/)
  expect(await deck.page.getByRole('tablist').evaluate((list) => list.scrollHeight - list.clientHeight)).toBe(0)
  expect(await axeFindings(deck)).toEqual([])

  for (const prompt of [asking[1], asking[0]]) {
    await deck.goToRequest()
    expect(await titleInView(deck)).toBe(prompt)
    await deck.press('1')
    await deck.tab(`${prompt} working`).waitFor()
  }
  for (const prompt of [replying[2], replying[0], replying[1]]) {
    await deck.press('Control+j')
    await deck.log.getByText(`${prompt} is done.`).waitFor()
    await deck.log.getByText('New since').waitFor()
  }
  await expect.poll(() => summary(deck)).toBe('10 agents · 6 working')
  await expect.poll(() => sandbox.git('status', '--porcelain')).toBe('?? made-0\n?? made-1\n')

  await deck.press('Control+k')
  await deck.page.keyboard.type('postgres push')
  await deck.page.getByRole('option', { name: /Reply of Upgrade Postgres/ }).waitFor()
  await deck.press('Enter')
  await expect.poll(() => titleInView(deck)).toBe('Upgrade Postgres')

  await deck.resize(640, 480)
  await expect.poll(() => deck.page.getByRole('tablist').getAttribute('aria-orientation')).toBe(null)
  expect([await outOfReach(deck), await axeFindings(deck)]).toEqual([[], []])
})

test('a reply stays new over a restart, and the log opens where it begins', async ({
  open,
  openAgent,
  model,
  sandbox,
}) => {
  const held = gate()
  const paragraphs = Array.from({ length: 200 }, (_, n) => `Paragraph ${n} of the report.`).join('\n\n')
  model.on('Report', say('First things.'))
  model.on('More', [held, say(paragraphs)])
  const first = await openAgent('Report')
  await first.log.getByText('First things.').waitFor()
  await first.send('More')
  await held.reached
  await startByKeyboard(first, 'Other work')
  await expect.poll(first.selectedTab).toBe('project (2) idle')
  held.open()
  await first.tab('Report replied').waitFor()
  await expect.poll(() => hasSaved(sandbox, 'Paragraph 199')).toBe(true)
  await first.close()

  const deck = await open()
  await deck.tab('Report replied Paragraph 199').waitFor()
  await deck.press('Control+j')
  const isInView = async (text) => {
    const [{ y }, log] = [await deck.log.getByText(text).boundingBox(), await deck.log.boundingBox()]
    return y >= log.y && y < log.y + log.height
  }
  await expect.poll(() => isInView('New since')).toBe(true)
  expect(await isInView('Paragraph 0 ')).toBe(true)
  await deck.press('Control+2')
  await deck.tab('Report ended').waitFor()
})

test('tabs are grouped by project, move within and with their group, and can be named or put at the top', async ({
  open,
  sandbox,
}) => {
  const deck = await open(sandbox.makeFolder('api'))
  for (const name of ['shop', 'api']) await deck.launchAgent(sandbox.makeFolder(name))
  const names = async () => (await deck.tabTexts()).map((text) => text.replace(/ \w+$/, ''))
  await expect.poll(names).toEqual(['api', 'api (2)', 'shop'])
  await deck.press('Control+Shift+PageUp')
  await expect.poll(names).toEqual(['api (2)', 'api', 'shop'])
  await deck.press('Control+3')
  await expect.poll(deck.selectedTab).toMatch(/^shop/)
  await deck.press('Control+Shift+PageUp')
  await expect.poll(names).toEqual(['shop', 'api (2)', 'api'])

  await deck.send('Count the stock')
  await expect.poll(() => titleInView(deck)).toBe('Count the stock')
  await deck.press('F2')
  await deck.page.keyboard.type('shop\n')
  await expect.poll(() => titleInView(deck)).toBe('shop')

  await deck.press('Control+k')
  await deck.page.keyboard.type('tabs at the top\n')
  await deck.page.locator('.tab-bar').waitFor()
  expect(await names()).toEqual(['shop', 'api (2)', 'api'])
})

test('of two agents side by side, each takes its own keys and clicks', async ({ openAgent, model }) => {
  model.on('Left job', [create('Dig')], begin(1), [say('Digging.'), gate()])
  model.on('Right job', [say('Planting.'), gate()])
  const deck = await openAgent('Left job')
  await deck.log.getByText('Digging.').waitFor()
  await startByKeyboard(deck, 'Right job')
  await deck.press('Control+1')
  await deck.log.getByText('Digging.').waitFor()
  await deck.press('Control+Shift+s')
  const [left, right] = ['Left job', 'Right job'].map((name) => deck.page.getByRole('tabpanel', { name }))
  const drafts = () => deck.prompt.evaluateAll((fields) => fields.map(({ value }) => value))
  await right.getByText('Planting.').waitFor()
  await deck.page.keyboard.type('one')
  await deck.press('F6')
  await deck.page.keyboard.type('two')
  expect([await drafts(), await left.getByText('New since').count()]).toEqual([['one', 'two'], 0])
  expect([await outOfReach(deck), await axeFindings(deck)]).toEqual([[], []])

  for (const [key, text] of Object.entries({ 'Control+1': '1', 'Control+2': '2' })) {
    await deck.press(key)
    await expect.poll(() => titleInView(deck)).toBe(text === '1' ? 'Left job' : 'Right job')
    await deck.page.keyboard.type(text)
  }
  expect(await drafts()).toEqual(['one1', 'two2'])

  await left.getByRole('button', { name: /^Working/ }).click()
  await expect.poll(deck.tabTexts).toEqual(['project idle 0/1', 'project (2) working'])
  await deck.press('Control+t')
  await left.getByRole('dialog', { name: 'Tasks' }).waitFor()
  await deck.press('Escape')
  await left.getByRole('button', { name: 'Show only the other agent' }).click()
  await expect.poll(drafts).toEqual(['two2'])
})

test('the launcher is a folder and a prompt, and remembers its options for each project', async ({
  open,
  model,
  sandbox,
}) => {
  sandbox.write('project/notes #1.md', '')
  sandbox.write('project/say"so.md', 'What is said')
  const deck = await open()
  const { page } = deck
  const [folder, prompt] = ['Folder', 'Prompt'].map((name) => page.getByLabel(name, { exact: true }))
  const options = () => page.locator('.launcher-options > summary').textContent()
  expect(await page.locator('form :is(input, select, textarea):visible').count()).toBe(2)
  await folder.fill(sandbox.project)
  await prompt.focus()
  for (const typed of ['Read @say', 'and @notes']) {
    await page.keyboard.type(typed)
    await page.getByRole('listbox', { name: 'Files' }).getByText(typed.split('@')[1]).waitFor()
    await deck.press('Tab')
  }
  expect(await prompt.inputValue()).toBe('Read @say"so.md and "notes #1.md" ')
  await deck.showOptions()
  await page.getByLabel('Effort').selectOption('low')
  await page.getByLabel('Permission mode').selectOption('plan')
  expect(await axeFindings(deck)).toEqual([])
  await prompt.press('Enter')
  await expect.poll(deck.selectedTab).toBe('project idle')
  expect([model.saw('What is said'), model.requests.at(-1).output_config.effort]).toEqual([true, 'low'])

  await deck.press('Control+n')
  expect([await options(), await deck.hasFocus(prompt)]).toEqual(['Options low effort · Plan first', true])
  await folder.fill(sandbox.makeFolder('other'))
  expect(await options()).toBe('Options ')
})

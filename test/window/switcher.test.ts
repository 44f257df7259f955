import { randomUUID } from 'node:crypto'
import { expect } from 'vitest'
import { axeFindings } from '../support/access.js'
import { connectMcp } from '../support/mcp.js'
import { todoItems } from '../support/task-calls.js'
import { test } from '../support/window-test.js'

function switcherOf(deck) {
  const dialog = deck.page.getByRole('dialog', { name: 'Switcher' })
  const texts = (filter) => async () =>
    (await dialog.getByRole('option', filter).allInnerTexts()).map((text) => text.replace(/\s+/g, ' ').trim())
  return {
    dialog,
    rows: texts(),
    active: async () => (await texts({ selected: true })())[0],
    async find(query) {
      if (await dialog.isVisible()) await deck.press('Control+a')
      else await deck.press('Control+k')
      await dialog.locator('[aria-busy=false]').waitFor()
      await deck.page.keyboard.type(query)
    },
  }
}

test('each of 330 MCP lists can be found and opened by keyboard', async ({ open, sandbox }) => {
  const deck = await open()
  const { write } = await connectMcp(sandbox)
  const numbers = Array.from({ length: 330 }, (_, index) => index + 1)
  await Promise.all(numbers.map((n) => write(n, todoItems('> Dig', '- Rake', `- Sow bed-${n}.`))))
  await deck.page.getByRole('alert').getByText('320 MCP lists have no tab: at most 10 open by themselves.').waitFor()
  expect(await deck.tabTexts()).toHaveLength(10)

  const { rows, active, find, dialog } = switcherOf(deck)
  await find('test-client')
  await expect.poll(rows).toHaveLength(10 + 25 + 1)
  await deck.press('ArrowUp')
  await expect.poll(active).toBe('295 more MCP lists')
  expect(await axeFindings(deck)).toEqual([])
  await deck.press('Enter')
  await expect.poll(active).toMatch(/^305 0\/3 MCP list of test-client · .* · Dig$/)
  while ((await rows()).at(-1).includes('more')) await dialog.getByRole('option').last().click()
  expect((await rows()).map((row) => parseInt(row)).sort((a, b) => a - b)).toEqual(numbers)

  await find('bed-123.')
  await expect.poll(rows).toEqual([expect.stringMatching(/^123 .* Sow bed-123\.$/)])
  await deck.press('Enter')
  await expect.poll(deck.selectedTab).toBe('123 working 0/3')

  // 12 is also part of the open tab's name, and of a dozen other ids.
  await find('12')
  await deck.press('Enter')
  await expect.poll(deck.selectedTab).toBe('12 working 0/3')
  await deck.page.getByRole('alert').getByText('318 MCP lists have no tab').waitFor()
})

test('the switcher says how many sessions and tasks it leaves out', async ({ open, sandbox }) => {
  for (let n = 0; n < 1_003; n++) {
    const sessionId = randomUUID()
    const prompt = { type: 'user', sessionId, cwd: '/code', message: { role: 'user', content: `Feature ${n}` } }
    sandbox.write(`claude-config/projects/-code/${sessionId}.jsonl`, `${JSON.stringify(prompt)}\n`)
  }
  await (await connectMcp(sandbox)).write('garden', todoItems(...Array.from({ length: 16 }, (_, n) => `- Sow ${n}`)))
  const deck = await open()
  await deck.tab('garden').waitFor()
  const { rows, find } = switcherOf(deck)
  await find('feature')
  await expect.poll(async () => (await rows()).slice(25)).toEqual(['978 more sessions'])
  await find('sow')
  await expect.poll(async () => (await rows()).slice(15)).toEqual(['1 more task'])
  await deck.press('ArrowUp')
  await deck.press('Enter')
  await expect.poll(async () => (await rows()).slice(15)).toEqual([expect.stringMatching(/^Sow 15/)])
})

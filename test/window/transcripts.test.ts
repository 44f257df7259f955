// Sessions as Claude Code leaves them, in the window.
import { expect } from 'vitest'
import { call, gate } from '../support/scripted-model.js'
import { made, tool, wrote } from '../support/streams.js'
import { create, delegate } from '../support/task-calls.js'
import { answered, command, typed, writeSession } from '../support/transcripts.js'
import { test } from '../support/window-test.js'

async function openBySwitcher(deck, words, title) {
  await deck.press('Control+k')
  await deck.page.keyboard.type(words)
  await deck.page.getByRole('option', { name: title }).waitFor()
  await deck.press('Enter')
}

test('an abandoned turn is one line, which opens by keyboard and for a search', async ({ open, sandbox }) => {
  const editor = { type: 'text', text: '<ide_opened_file>notes.md</ide_opened_file>' }
  writeSession(sandbox, [
    [typed([editor, { type: 'text', text: 'Plan the bed' }]), wrote('x Measure', '> Choose', '- Sow')],
    { ...answered('Measured.'), uuid: 'measured' },
    [
      typed('Make it a pond'),
      tool('Bash', { command: 'dig' }),
      wrote('x Measure', 'x Dig'),
      answered('It has goldfish.'),
    ],
    [typed('Which crops like shade?', { parentUuid: 'measured' }), answered('Spinach.')],
  ])
  const deck = await open()
  await openBySwitcher(deck, 'bed', /^Plan the bed/)
  await expect.poll(deck.progress).toBe('1 of 3 tasks complete')
  const fold = deck.log.getByRole('button', { name: /1 turn abandoned.*Make it a pond/ })
  await fold.waitFor()
  expect(await deck.log.textContent()).not.toMatch(/goldfish|ide_opened_file/)
  await fold.press('Enter')
  await deck.log.getByText('It has goldfish.').waitFor()
  await fold.press('Enter')
  await deck.log.getByText('It has goldfish.').waitFor({ state: 'detached' })
  await deck.press('Control+f')
  await deck.page.keyboard.type('goldfish')
  await deck.log.getByText('It has goldfish.').waitFor()
})

test("a command's session is in the switcher, and a script's colours are not in its tasks", async ({
  open,
  sandbox,
}) => {
  const sessionId = writeSession(sandbox, [command('/plant-hedge', 'hornbeam'), made(1, 'Label'), answered('Done.')])
  sandbox.writeTask(sessionId, 1, '\x1b[2m#1\x1b[0m Label the rows')
  const deck = await open()
  await openBySwitcher(deck, 'hornbeam', /^\/plant-hedge hornbeam.*0\/1/)
  await expect.poll(deck.progress).toBe('0 of 1 tasks complete')
  await deck.press('Control+t')
  await expect.poll(deck.taskNames).toEqual(['#1 Label the rows, pending'])
})

test('sub-agents of one message stand under the tasks that they name, or apart', async ({ openAgent, model }) => {
  const launches = ['Sweep the yard', 'Task 1', 'Look around'].map((description) =>
    delegate(description, 'go on', true),
  )
  model.on('split it', create('Paint the fence'), create('Sweep the yard'), create('Rest'), launches)
  model.on('go on', call('Bash', { command: 'echo here' }), gate())
  const deck = await openAgent('split it')
  await deck.press('Control+t')
  const rows = async () => {
    const levels = await deck.overlay.getByRole('treeitem').evaluateAll((all) => all.map((item) => item.ariaLevel))
    return (await deck.taskNames()).map((name, index) => `${levels[index]} ${name.split(',')[0]}`)
  }
  await expect
    .poll(rows)
    .toEqual([
      ...['1 Paint the fence', '2 Sub-agent: Task 1', '1 Sweep the yard', '2 Sub-agent: Sweep the yard'],
      ...['1 Rest', '1 Sub-agent: Look around'],
    ])
  await deck.overlay.getByText('Not tied to a task').waitFor()
})

test('a progress file with no total has a count and no bar', async ({ openAgent, sandbox }) => {
  sandbox.write('project/.claude/progress.json', { chunk: '1C', completed_chunks: ['1A', '1B'], total_chunks: null })
  const deck = await openAgent('hello')
  await deck.page.locator('.strip', { hasText: '2 complete, total unknown' }).waitFor()
  expect(await deck.page.getByRole('progressbar').count()).toBe(0)
})

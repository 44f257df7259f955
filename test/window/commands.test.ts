import { join } from 'node:path'
import { expect } from 'vitest'
import { fixture, fixturePath } from '../support/fixtures.js'
import { ROOT } from '../support/sandbox.js'
import { call, gate, say } from '../support/scripted-model.js'
import { todoItems } from '../support/task-calls.js'
import { test } from '../support/window-test.js'

test('the LangChain example runs in a tab, with the real package', async ({ open, model }) => {
  const write = (...lines) => call('write_todos', { todos: todoItems(...lines) })
  const midway = gate()
  const refused = [write('x Pack', 'x Walk'), write('x Pack', 'x Walk')]
  model.on('picnic', [say('First a **list**'), write('> Pack', '- Walk')], [midway, write('x Pack', '> Walk')], refused)
  const deck = await open('run', '--', process.execPath, join(ROOT, 'examples', 'langchain-agent.js'), 'Plan a picnic')
  await expect.poll(deck.selectedTab).toBe('node langchain-agent.js working 0/2')
  await deck.log.locator('strong', { hasText: 'list' }).waitFor()
  midway.open()
  await deck.page.getByText('exited with status 0').waitFor()
  await expect.poll(() => deck.log.getByText('never be called multiple times').count()).toBe(2)

  await deck.press('Control+t')
  await expect.poll(deck.taskNames).toEqual(['Pack, done', 'Walk, stalled'])
  await deck.press('c')
  await deck.overlay.getByText('Copied as Markdown.').waitFor()
  expect(await deck.app.evaluate(({ clipboard }) => clipboard.readText())).toBe('- [x] Pack\n- [ ] Walk (in progress)')
  await deck.press('F5')
  await deck.overlay.getByRole('button', { name: 'Earlier (1)' }).waitFor()
})

test('the launcher runs a command, whose hostile text stays text, and it can be stopped', async ({ open, sandbox }) => {
  const content = '<img src=x onerror=alert(1)> [a](https://b.c) \u202eoops'
  const todos = [
    { id: '__proto__', content, status: 'in-progress', assignee: 'ann', priority: 'high', estimated_minutes: 5 },
  ]
  sandbox.write('project/out.txt', `\x1b[31m<b>plain</b>\n${JSON.stringify({ todos })}\n`)
  sandbox.write('project/.claude/progress.json', `${fixture('progress.json')}`)
  const deck = await open()
  await deck.page.getByLabel('Folder', { exact: true }).fill(sandbox.project)
  await deck.showOptions()
  await deck.page.getByLabel('Run as').selectOption('command')
  await deck.page.getByLabel('Command', { exact: true }).fill('cat out.txt && sleep 600')
  await deck.press('Enter')
  await deck.log.getByText('<b>plain</b>', { exact: true }).waitFor()
  await deck.page.getByText('Phase 2: Pressing · 2/5').click()
  await expect
    .poll(deck.taskNames)
    .toEqual([`${content.replace('\u202e', '')}, ann, in progress, high priority, about 5 min`])
  await deck.press('2')
  await deck.overlay.getByRole('option', { name: 'onerror' }).waitFor()
  expect(await deck.page.locator('main img, main a').count()).toBe(0)
  await deck.press('Shift+F5')
  await deck.page.getByText('was stopped').waitFor()
})

test('a log opens from the command line, the File menu and a drop', async ({ open }) => {
  const deck = await open('open', fixturePath('formats/codex-rollout.jsonl'))
  await expect.poll(deck.selectedTab).toBe('codex-rollout.jsonl ended 1/3')

  // The system's own dialog cannot be driven, so only that is replaced.
  await deck.app.evaluate(({ dialog }, path) => {
    dialog.showOpenDialog = async () => ({ filePaths: [path] })
  }, fixturePath('progress.json'))
  await deck.pickMenu('openLog')
  await expect.poll(deck.selectedTab).toBe('progress.json ended 2/5')
  await deck.page.getByText('Phase 2: Pressing · 2B: Second batch').waitFor()

  await deck.drop(fixturePath('formats/langchain.sse'))
  await expect.poll(deck.selectedTab).toBe('langchain.sse ended 1/3')
})

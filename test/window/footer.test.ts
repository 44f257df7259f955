import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { call, say } from '../support/scripted-model.js'
import { addAskingServer } from '../support/settings.js'
import { test } from '../support/window-test.js'

test('Shift+Tab cycles the mode, and both pickers work on an agent that has stopped', async ({
  open,
  model,
  sandbox,
}) => {
  const first = await open(sandbox.project)
  await expect.poll(first.footer).toEqual([expect.stringMatching(/^claude-/), 'Ask before edits'])
  const [ownModel] = await first.footer()
  await first.prompt.press('Shift+Tab')
  await first.press('Shift+Tab')
  await expect.poll(first.footer).toEqual([ownModel, 'Plan first'])
  await first.close()

  const deck = await open()
  await deck.page.getByRole('button', { name: 'Resume' }).waitFor()
  expect(await deck.footer()).toEqual([ownModel, 'Plan first'])
  await deck.prompt.press('Shift+Tab')
  await deck.press('Control+Shift+m')
  await deck.page.getByLabel('Model').selectOption('haiku')
  await expect.poll(deck.footer).toEqual(['haiku', 'Accept edits'])
  expect(await deck.selectedTab()).toBe('project ended')
  await deck.send('job')
  await deck.log.getByText('Done.').waitFor()
  expect(await deck.footer()).toEqual([model.requests.at(-1).model, 'Accept edits'])
  expect(model.requests.at(-1).model).toContain('haiku')
})

test('a failed MCP server offers to reconnect', async ({ open, sandbox }) => {
  addAskingServer(sandbox)
  sandbox.write('down', '')
  const deck = await open(sandbox.project)
  const reconnect = deck.log.getByRole('button', { name: 'Reconnect' })
  await reconnect.waitFor()
  rmSync(join(sandbox.home, 'down'))
  await reconnect.click()
  await deck.log.getByText('The MCP server asking is connected.').waitFor()
  expect(await reconnect.count()).toBe(0)
})

test('a workflow shows as work, and neither closing nor Esc ends it unasked', async ({ openAgent, model, sandbox }) => {
  sandbox.write('claude-config/settings.json', { permissions: { allow: ['Workflow', 'Bash'] } })
  const script = "export const meta = { name: 'w', description: 'd' }\nawait agent('inner work')"
  model.on('main job', call('Workflow', { script }), say('Left running'))
  model.on('inner work', call('Bash', { command: 'until false; do sleep 1; done' }))
  const deck = await openAgent('main job')
  await deck.page.getByTitle('Cost so far').waitFor()
  expect(await deck.selectedTab()).toBe('project working')
  const asking = deck.page.getByRole('alertdialog')
  await deck.press('Control+w')
  await asking.getByText('with 1 workflow').waitFor()
  await deck.press('Escape')
  await asking.waitFor({ state: 'detached' })
  await deck.press('Escape')
  await asking.getByRole('button', { name: 'Interrupt' }).click()
  await expect.poll(deck.selectedTab).toBe('project idle')
})

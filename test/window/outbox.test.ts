import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { CLAUDE, ROOT } from '../support/sandbox.js'
import { gate, say } from '../support/scripted-model.js'
import { test } from '../support/window-test.js'

const waiting = ({ log }) => log.getByRole('listitem')
const action = (deck, text, name) => waiting(deck).filter({ hasText: text }).getByRole('button', { name })

test('a queued message is withdrawn, edited, or given back by Esc', async ({ openAgent, model }) => {
  model.on('long job', [say('Working'), gate()])
  const deck = await openAgent('long job')
  await deck.log.getByText('Working').waitFor()
  for (const text of ['pear', 'plum', 'quince']) {
    await deck.send(text)
    await action(deck, text, 'Edit').waitFor()
  }
  await action(deck, 'pear', 'Withdraw').dblclick({ delay: 60 })
  await expect.poll(() => waiting(deck).count()).toBe(2)
  await deck.prompt.press('ArrowUp')
  await expect.poll(() => deck.prompt.inputValue()).toBe('quince')
  await deck.press('Escape')
  await expect.poll(deck.selectedTab).toBe('project idle')
  await expect.poll(() => deck.prompt.inputValue()).toBe('plum\nquince')
  expect(await waiting(deck).count()).toBe(0)
  expect(JSON.stringify(model.requests.map(({ messages }) => messages))).not.toMatch(/"(pear|plum|quince)/)
})

test('a message that was not sent outlives a kill with its image, as does an edit of it', async ({
  open,
  model,
  sandbox,
}) => {
  const program = (sandbox.env.TASKDECK_CLAUDE = join(sandbox.home, 'claude'))
  const first = await open(sandbox.project, '--prompt', 'pear')
  await first.log.getByText('Not sent').waitFor()
  await first.drop(join(ROOT, 'resources', 'icon.png'))
  await first.page.getByRole('button', { name: 'Remove image 1' }).waitFor()
  await first.send('walnut')
  await action(first, 'walnut', 'Send again').waitFor()
  await first.press('Control+w')
  await first.page.getByRole('alertdialog').getByText('not sent').waitFor()
  await first.close('SIGKILL')

  const second = await open()
  await action(second, '1 image', 'Edit').click()
  await second.page.getByRole('button', { name: 'Remove image 1' }).waitFor()
  await second.close()

  symlinkSync(CLAUDE.current, program)
  const deck = await open()
  await action(deck, 'pear', 'Send again').click()
  await deck.log.getByText('Done.').waitFor()
  await deck.prompt.press('Enter')
  await deck.log.getByText('[image] walnut').waitFor()
  await expect.poll(() => JSON.stringify(model.requests.at(-1).messages)).toMatch(/pear.*"type":"image".*walnut/)
})

// "One job, from prompt to merge" in the README, key by key.
import { expect } from 'vitest'
import { contentOf, prepareRepository, shell } from '../support/changes.js'
import { scriptWorker, taskDone, worktreesLeft, writeHere } from '../support/runs.js'
import { say } from '../support/scripted-model.js'
import { begin, complete, create } from '../support/task-calls.js'
import { test } from '../support/window-test.js'

const PROMPT = 'Add rate limiting to the API. Plan it as tasks, do the first two, then stop.'

test('the job in the README goes from prompt to merge', async ({ open, model, sandbox }) => {
  prepareRepository(sandbox, { 'server.ts': 'listen()\n' })
  model.on(
    'Plan it as tasks',
    ...['Count requests', 'Set the limit', 'Answer 429', 'Write the docs'].map((title) => create(title)),
    ...[begin(1), shell("echo 'let count = 0' > count.ts"), complete(1)],
    ...[begin(2), shell("echo 'const limit = 100' > limit.ts"), complete(2)],
    say('Two are done.'),
  )
  model.on('Why zero?', say('Nothing has come yet.'))
  scriptWorker(sandbox, 3, writeHere('refuse.ts', 'status(429)\n'), taskDone('Refuses'))
  scriptWorker(sandbox, 4, writeHere('limits.md', 'A hundred\n'), taskDone('Written'))
  const deck = await open()
  const { page, overlay, press } = deck

  await press('Control+n')
  await page.getByLabel('Folder', { exact: true }).last().fill(sandbox.project)
  await page.getByRole('button', { name: 'Start agent' }).last().press('Enter')
  await deck.send(PROMPT)
  await deck.log.getByText('Two are done.').waitFor()
  expect(await deck.progress()).toBe('2 of 4 tasks complete')

  await press('Control+t')
  await press('5')
  await overlay.getByRole('grid', { name: 'Diff' }).getByText('count = 0').click()
  await press('m')
  await page.keyboard.type('Why zero?\n')
  await overlay.getByRole('button', { name: 'Send 1 comment' }).waitFor()
  await press('Control+Enter')
  await deck.log.getByText('Nothing has come yet.').waitFor()
  await expect.poll(deck.selectedTab).toContain('idle')
  await press('k')
  const commit = page.getByRole('dialog', { name: /^Commit/ })
  await commit.getByRole('button', { name: 'Commit', exact: true }).click()
  await commit.getByRole('button', { name: 'Done' }).click()
  await press('Shift+U')
  await page.getByRole('dialog', { name: 'Undo this task' }).getByText('count.ts').first().waitFor()
  await press('Escape')

  await press('1')
  await press('l')
  const sheet = page.getByRole('dialog', { name: 'Run this list' })
  await sheet.getByLabel('Check command').fill('test -f limit.ts')
  await sheet.getByLabel('Start from these changes').check()
  await sheet.getByRole('button', { name: 'Start', exact: true }).click()
  await overlay.getByText('Run finished').waitFor({ timeout: 90_000 })
  expect(sandbox.git('status', '--porcelain')).toBe('?? limit.ts\n')

  await press('f')
  const finish = page.getByRole('dialog', { name: 'Finish the run' })
  await finish.getByText('+ status(429)').waitFor()
  await finish.getByRole('button', { name: 'Merge', exact: true, disabled: false }).click()
  await finish.getByText('Merged taskdeck-run into main.').waitFor()
  expect(sandbox.git('ls-files')).toBe('count.ts\nlimit.ts\nlimits.md\nrefuse.ts\nserver.ts\n')
  expect([contentOf(sandbox, 'limit.ts'), sandbox.git('status', '--porcelain')]).toEqual(['const limit = 100\n', ''])
  await expect.poll(() => worktreesLeft(sandbox)).toEqual([])
})

// The ending of a run, and of a worktree agent.
import { expect } from 'vitest'
import { axeFindings, outOfReach } from '../support/access.js'
import { contentOf, numbered, prepareRepository, shell } from '../support/changes.js'
import { PLAN_IT, prepareRun, worktreesLeft } from '../support/runs.js'
import { gate, say } from '../support/scripted-model.js'
import { test } from '../support/window-test.js'

const ready = (dialog, name) => dialog.getByRole('button', { name, exact: true, disabled: false })

test("a run's tasks have diffs, and closing its lead merges it", async ({ sandbox, openAgent }) => {
  prepareRun(sandbox, { Dig: [], Plant: [1] })
  const deck = await openAgent(PLAN_IT)
  const { page, overlay } = deck
  await deck.log.getByText('Planned.').waitFor()
  const agentId = (await deck.ask({ type: 'list-agents' }))[0].id
  await deck.ask({ type: 'start-run', agentId, options: { parallel: 2, branch: 'garden', mode: 'acceptEdits' } })
  await page.getByRole('button', { name: '2 files' }).click()
  await overlay.getByText("The run's work is on the branch garden.").waitFor()
  await overlay
    .getByRole('treeitem', { name: /^Plant/ })
    .first()
    .click()
  await overlay.getByText(/commit, \w+, is on the branch garden/).waitFor()
  expect(await overlay.locator('footer').innerText()).not.toMatch(/commit|undo/)

  sandbox.write('project/Dig.txt', 'mine\n')
  await deck.press('Control+w')
  const dialog = page.getByRole('dialog', { name: 'Finish the run' })
  await dialog.getByText('Your uncommitted changes are in the way: Dig.txt.').waitFor()
  await dialog.getByText('+ Plant').waitFor()
  await deck.press('Escape')
  sandbox.git('clean', '--force')

  await deck.press('Control+w')
  await ready(dialog, 'Merge and close').waitFor()
  expect(await axeFindings(deck)).toEqual([])
  await ready(dialog, 'Merge and close').dblclick()
  await expect.poll(deck.tabTexts).toEqual([])
  expect([contentOf(sandbox, 'Dig.txt'), worktreesLeft(sandbox), sandbox.git('branch')]).toEqual([
    'Dig\n',
    [],
    '* main\n',
  ])
})

test('a worktree is discarded by keyboard, after a question that says what is lost', async ({
  sandbox,
  model,
  openAgent,
}) => {
  prepareRepository(sandbox)
  const work = "sed -i '2s/.*/<b>two<\\/b>/' a.txt; git commit -am 'Mark line two'; seq 40 > new.txt"
  model.on('go', shell(work), say('Half way'))
  model.on('more', [gate(), say('Never')])
  const deck = await openAgent('go', '--worktree', 'side')
  const { page } = deck
  await deck.log.getByText('Half way').waitFor()
  await deck.send('more')
  await deck.press('Control+k')
  await page.keyboard.type('finish the')
  await page.getByRole('option', { name: 'Finish the run or worktree', selected: true }).waitFor()
  await deck.press('Enter')
  const dialog = page.getByRole('dialog', { name: 'Finish the worktree' })
  await dialog.getByText('side is at work').waitFor()
  await dialog.getByRole('button', { name: 'Stop the agent' }).press('Enter')
  await ready(dialog, 'Merge').waitFor()
  await dialog.getByText('+ <b>two</b>').waitFor()
  expect(await deck.hasFocus(dialog.getByRole('radio', { name: 'Merge into main' }))).toBe(true)

  await deck.press('ArrowUp')
  await ready(dialog, 'Discard').waitFor()
  await deck.resize(720, 480)
  expect(await outOfReach(deck)).toEqual([])
  await deck.press('Enter')
  const question = page.getByRole('alertdialog')
  await expect
    .poll(() => question.getByRole('listitem').allInnerTexts())
    .toEqual([
      '1 commit on worktree-side alone: "Mark line two".',
      'Uncommitted changes of the agent in 1 file: new.txt.',
    ])
  await deck.press('Tab')
  await deck.press('Enter')
  await dialog.getByText('Discarded worktree-side').waitFor()
  await deck.press('Enter')
  await dialog.waitFor({ state: 'detached' })
  expect([contentOf(sandbox, 'a.txt'), worktreesLeft(sandbox), sandbox.git('branch')]).toEqual([
    numbered(30),
    [],
    '* main\n',
  ])
  await deck.press('Control+w')
  await expect.poll(deck.tabTexts).toEqual([])
})

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { axeFindings, outOfReach } from '../support/access.js'
import { prepareRepository, shell } from '../support/changes.js'
import { ROOT } from '../support/sandbox.js'
import { call, gate, say } from '../support/scripted-model.js'
import { begin, complete, create } from '../support/task-calls.js'
import { test } from '../support/window-test.js'

const constants = (count) => Array.from({ length: count }, (_, n) => `const line${n + 1} = ${n + 1}\n`).join('')

function partsOf({ page, overlay }) {
  const diff = overlay.getByRole('grid', { name: 'Diff' })
  return {
    diff,
    scope: (name) => overlay.getByRole('treeitem', { name }),
    /** The file names and the changed lines on screen. */
    shown: () =>
      diff
        .locator('.file-name, .diff-line:not([data-sign=" "])')
        .evaluateAll((rows) => rows.map((row) => (row.dataset.sign ?? '') + row.lastChild.textContent)),
    async confirm(title, action) {
      const dialog = page.getByRole('dialog', { name: title })
      await dialog.getByRole('button', { name: action }).click()
      await dialog.getByRole('button', { name: 'Done' }).click()
    },
  }
}

test('three tasks are read, commented on, undone and committed, and git agrees', async ({
  openAgent,
  model,
  sandbox,
}) => {
  prepareRepository(sandbox, { 'server.ts': constants(30), 'notes.md': 'Notes\n' })
  const server = join(sandbox.project, 'server.ts')
  model.on(
    'start the work',
    [create('Raise the first'), create('Add a limit'), create('Raise the last')],
    begin(1),
    shell(`sed -i 's/line2 = 2/line2 = 200/' server.ts`),
    complete(1),
    begin(2),
    shell(`echo 'export const limit = 100' > limit.ts`),
    complete(2),
    say('Two are done.'),
  )
  model.on(
    'go on',
    begin(3),
    call('Read', { file_path: server }),
    call('Edit', { file_path: server, old_string: 'line29 = 29', new_string: 'line29 = 2900' }),
    complete(3),
    say('All are done.'),
  )
  model.on('Why 2900?', say('It is a guess.'))
  const deck = await openAgent('start the work')
  const { diff, scope, shown, confirm } = partsOf(deck)
  const changedIn = (...args) => sandbox.git(...args).match(/^[+-](?![+-]).*/gm)
  const status = () => sandbox.git('status', '--porcelain')

  await deck.log.getByText('Two are done.').waitFor()
  await expect.poll(deck.selectedTab).not.toContain('working')
  sandbox.write('project/notes.md', 'Notes\nMine\n')
  await deck.send('go on')
  await deck.page.getByText('3 tasks await review').waitFor()

  const first = ['-const line2 = 2', '+const line2 = 200']
  const last = ['-const line29 = 29', '+const line29 = 2900']
  const limit = ['limit.ts', '+export const limit = 100']
  await deck.press('Control+t')
  await deck.press('5')
  for (const lines of [['server.ts', ...first], limit, ['server.ts', ...last]]) {
    await expect.poll(shown).toEqual(lines)
    await deck.press('t')
  }
  await deck.overlay.getByText('No file changed.').waitFor()
  await scope(/^Everything/).click()
  await expect.poll(shown).toEqual([...limit, 'server.ts', ...first, ...last])
  expect(changedIn('diff', 'server.ts')).toEqual([...first, ...last])
  expect(status()).toBe(' M notes.md\n M server.ts\n?? limit.ts\n')

  await scope(/^Raise the last/).click()
  await expect.poll(shown).toEqual(['server.ts', ...last])
  await deck.press('v')
  await deck.overlay.getByText('1 of 3 reviewed').waitFor()
  await diff.getByText('2900').click()
  await deck.press('m')
  await deck.page.keyboard.type('Why 2900?\n')
  await deck.overlay.getByRole('button', { name: 'Send 1 comment' }).waitFor()
  await deck.press('Control+Enter')
  await deck.log.getByText('It is a guess.').waitFor()
  const message = JSON.stringify(model.requests.findLast(({ tools }) => tools?.length).messages.at(-1))
  expect(message).toMatch(/server\.ts\D+29.*const line29 = 2900.*Why 2900\?/)
  expect(status()).toBe(' M notes.md\n M server.ts\n?? limit.ts\n')

  await scope(/^Add a limit/).click()
  await deck.press('u')
  await confirm('Undo this task', 'Undo')
  await scope(/^Add a limit.*undone/).waitFor()
  expect(status()).toBe(' M notes.md\n M server.ts\n')

  await deck.press('Shift+K')
  await confirm('Commit each completed task', 'Make 2 commits')
  expect(sandbox.git('log', '--format=%an: %s', '-2')).toBe('Tester: Raise the last\nTester: Raise the first\n')
  expect([changedIn('show', 'HEAD~'), changedIn('show', 'HEAD')]).toEqual([first, last])
  expect([status(), changedIn('diff')]).toEqual([' M notes.md\n', ['+Mine']])
  for (const [title, commit] of Object.entries({ 'Raise the first': 'HEAD~', 'Raise the last': 'HEAD' }))
    await scope(new RegExp(`^${title}.*${sandbox.git('rev-parse', commit).slice(0, 7)}`)).waitFor()
})

test('a diff that grows keeps its place and a half-typed comment, and every part is accessible', async ({
  openAgent,
  model,
  sandbox,
}) => {
  prepareRepository(sandbox, { 'b.ts': constants(40), 'icon.png': '' })
  sandbox.write('c.ts', constants(300))
  const midway = gate()
  const icon = join(ROOT, 'resources', 'icon.png')
  model.on(
    'job',
    create('Grow'),
    begin(1),
    shell(`cp ../c.ts . && cp ${icon} . && sed -i 's/line20 = 20/line20 = "twenty" \\/\\/ why/' b.ts`),
    [midway, shell('seq 50 > a.txt')],
    complete(1),
  )
  const deck = await openAgent('job')
  const { diff, scope } = partsOf(deck)
  await deck.page
    .locator('.strip')
    .getByRole('button', { name: /^3 files/ })
    .click()
  await diff.locator('[data-token=keyword]').first().waitFor()
  await deck.press('End')
  await scope(/^Grow/).click()
  await scope('icon.png').click()
  await expect
    .poll(() => diff.getByAltText('The image after the change').getAttribute('src'))
    .toBe(`data:image/png;base64,${readFileSync(icon, 'base64')}`)

  await scope('c.ts').click()
  await diff.getByText('line3', { exact: false }).first().click()
  await deck.press('Shift+ArrowDown')
  await deck.press('m')
  await deck.page.keyboard.type('Half')
  const field = diff.getByRole('textbox', { name: 'Comment on lines 3–4' })
  const { y } = await field.boundingBox()
  midway.open()
  await scope('a.txt').waitFor()
  await deck.overlay.getByText('0 of 1 reviewed').waitFor()
  await deck.page.keyboard.type(' typed')
  expect([await field.inputValue(), (await field.boundingBox()).y]).toEqual(['Half typed', y])
  expect(await axeFindings(deck)).toEqual([])

  await deck.press('Enter')
  await scope('b.ts').click()
  await deck.press('s')
  await diff.locator('[data-kind=pair] mark').first().waitFor()
  await deck.resize(640, 480)
  await expect.poll(() => outOfReach(deck)).toEqual([])
  expect(await axeFindings(deck)).toEqual([])
})

test('the demo shows a review', async ({ open }) => {
  const deck = await open('demo')
  await deck.page.getByRole('button', { name: '1 task awaits review' }).click()
  await expect.poll(partsOf(deck).shown).toContain("+router.use('/v1', limit(100), api)")
})

import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { hasSaved, ROOT } from '../support/sandbox.js'
import { call, say } from '../support/scripted-model.js'
import { create, delegate } from '../support/task-calls.js'
import { test } from '../support/window-test.js'

const ICON = join(ROOT, 'resources', 'icon.png')

/** The sizes of the PNG images that reached the model last. */
function imagesSeenBy({ requests }) {
  const blocks = requests.findLast(({ tools }) => tools?.length)?.messages.flatMap(({ content }) => content) ?? []
  const images = blocks.flatMap(({ type, source }) => (type === 'image' ? [Buffer.from(source.data, 'base64')] : []))
  return images.map((png) => `${png.readUInt32BE(16)}x${png.readUInt32BE(20)}`)
}

test('pasted and dropped images reach the model, and one that is none is refused', async ({ open, sandbox, model }) => {
  const deck = await open(sandbox.project)
  await deck.prompt.fill('Look')
  await deck.app.evaluate(({ clipboard, nativeImage }, path) => {
    clipboard.writeImage(nativeImage.createFromPath(path).resize({ width: 3000, height: 600 }))
  }, ICON)
  await deck.press('Control+v')
  await deck.page.getByRole('button', { name: 'Remove image 1' }).waitFor()
  sandbox.write('fake.png', 'not an image')
  await deck.drop(ICON, join(sandbox.home, 'fake.png'), ICON)
  await deck.page.getByText('fake.png cannot be read as an image').waitFor()
  await deck.page.getByRole('button', { name: 'Remove image 3' }).press('Enter')
  await deck.press('Enter')
  await expect.poll(() => imagesSeenBy(model)).toEqual(['2000x400', '512x512'])
  await deck.log.getByText('[image] [image] Look').waitFor()
  expect(await deck.page.getByRole('group', { name: 'Images to send' }).count()).toBe(0)
})

test('an image that is dropped on a terminal is attached there', async ({ openAgent, sandbox, model }) => {
  sandbox.prepareTerminal()
  const path = join(sandbox.home, 'my shot.png')
  writeFileSync(path, readFileSync(ICON))
  const deck = await openAgent('hello', '--terminal')
  await expect.poll(deck.screen).toContain('Done.')
  await deck.drop(path)
  await expect.poll(deck.screen).toContain('[Image #1]')
  await deck.typeInTerminal('and this')
  await expect.poll(() => imagesSeenBy(model)).toEqual(['512x512'])
})

test('@ completes paths, and Claude Code reads the files', async ({ open, sandbox, model }) => {
  sandbox.write('project/src/deep/limiter.ts', 'LIMITER BODY')
  sandbox.write('project/my notes/to do.txt', 'NOTES BODY')
  sandbox.write('project/build/limiter.js', '')
  sandbox.write('project/.gitignore', 'build')
  sandbox.commitProject()
  const deck = await open(sandbox.project)
  const offered = async () =>
    (await deck.page.getByRole('listbox', { name: 'Files' }).getByRole('option').allInnerTexts()).map((text) =>
      text.trim(),
    )

  await deck.prompt.pressSequentially('Compare @')
  await expect.poll(offered).toEqual(['build/', 'my notes/', 'src/'])
  await deck.press('ArrowDown')
  await deck.press('Tab')
  await expect.poll(offered).toEqual(['my notes/to do.txt'])
  await deck.press('Enter')
  await deck.prompt.pressSequentially('with , me@example.com')
  for (let step = 0; step < ', me@example.com'.length; step++) await deck.press('ArrowLeft')
  await deck.page.keyboard.type('@limi')
  await expect.poll(offered).toEqual(['src/deep/limiter.ts'])
  await deck.press('Enter')
  expect(await deck.prompt.inputValue()).toBe(
    'Compare @"my notes/to do.txt" with @src/deep/limiter.ts , me@example.com',
  )
  await deck.press('Enter')
  await expect.poll(() => [model.saw('NOTES BODY'), model.saw('LIMITER BODY')]).toEqual([true, true])
})

test('@ completes from where the agent now is, and quotes a name that needs it', async ({
  openAgent,
  sandbox,
  model,
}) => {
  sandbox.write('project/sub/日本語', 'CJK BODY')
  model.on('move', call('Bash', { command: 'cd sub' }), say('Moved'))
  const deck = await openAgent('move')
  await expect.poll(() => hasSaved(sandbox, 'Moved')).toBe(true)
  await deck.prompt.pressSequentially('Read @')
  await deck.page.getByRole('option', { name: '日本語' }).waitFor()
  await deck.press('Tab')
  await deck.press('Enter')
  await expect.poll(() => model.saw('CJK BODY')).toBe(true)
})

test('find reaches what is scrolled away, folded or deep in a result', async ({ openAgent, sandbox, model }) => {
  const lines = (count) => Array.from({ length: count }, (_, line) => `Line ${line}`).join('\n\n')
  sandbox.write('project/long.txt', `${lines(200)}\nneedle in a file\n${lines(200)}`)
  model.on(
    'job',
    [say('A nee**dle** in bold'), create('Needle in a task')],
    [say(lines(80)), call('Read', { file_path: join(sandbox.project, 'long.txt') })],
    delegate('Helper', 'look around'),
    say(`${lines(80)}\n\nNEEDLE in the middle\n\n${lines(80)}\n\nThe end`),
  )
  model.on('look around', [say('needle in a helper'), call('Bash', { command: 'true' })])
  const deck = await openAgent('job')
  await deck.log.getByText('The end').waitFor()
  await expect.poll(deck.selectedTab).toBe('project idle 0/1')

  /** The words from the current match on, if nothing hides them. */
  const matchInSight = () =>
    deck.page.evaluate(() => {
      const [range] = CSS.highlights.get('current-match') ?? []
      const { x, y, height } = range?.getClientRects()[0] ?? { x: 0, y: 0, height: 0 }
      const isInSight = document.elementFromPoint(x + 2, y + height / 2)?.contains(range?.startContainer ?? null)
      return isInSight && `${range}${range.endContainer.data.slice(range.endOffset)}`.split('\n')[0]
    })
  await deck.press('Control+f')
  await deck.page.keyboard.type('needle in')
  await expect.poll(matchInSight).toBe('NEEDLE in the middle')
  for (const expected of ['needle in a helper', 'needle in a file', 'Needle in a task']) {
    await deck.press('Enter')
    await expect.poll(matchInSight).toBe(expected)
  }
  await deck.page.getByLabel('Find in the conversation').fill('needle in bold')
  await expect.poll(matchInSight).toBe('needle in bold')
  await deck.page.getByRole('search').getByText('1 of 1').waitFor()
  await deck.page.keyboard.type(' (')
  await deck.page.getByText('No match').waitFor()
  await deck.press('Escape')
  expect(await deck.hasFocus(deck.prompt)).toBe(true)
  await deck.press('Alt+End')
  await deck.log.getByText('The end').waitFor()
})

test('an agent starts in a new worktree, and the footer follows its branch', async ({ open, sandbox, model }) => {
  model.on('job', create('One'), call('Write', { file_path: 'made.txt', content: 'here' }))
  const deck = await open()
  await deck.page.getByLabel('Folder', { exact: true }).fill(sandbox.project)
  await deck.showOptions()
  await deck.page.getByLabel('Permission mode').selectOption('acceptEdits')
  await deck.page.getByLabel('Worktree').fill('limits')
  await deck.press('Enter')
  await deck.page.getByText('is not in a git repository').waitFor()
  sandbox.commitProject()
  await deck.press('Enter')
  const footer = deck.page.locator('.agent-footer')
  await footer.getByText('worktree-limits').waitFor()

  await deck.send('job')
  await expect.poll(deck.selectedTab).toBe('limits idle 0/1')
  const worktree = join(sandbox.project, '.claude', 'worktrees', 'limits')
  expect(readFileSync(join(worktree, 'made.txt'), 'utf8')).toBe('here')
  sandbox.git('-C', worktree, 'switch', '--create', 'feature/限流')
  await footer.getByText('feature/限流').waitFor()
})

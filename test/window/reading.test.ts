// The log as it is read: prose, calls, live output, and the shell beside it.
import { join } from 'node:path'
import { expect } from 'vitest'
import { axeFindings } from '../support/access.js'
import { prepareRepository, shell } from '../support/changes.js'
import { processesIn } from '../support/processes.js'
import { call, gate, say, think } from '../support/scripted-model.js'
import { begin, complete, create } from '../support/task-calls.js'
import { test } from '../support/window-test.js'

const copied = ({ app }) => app.evaluate(({ clipboard }) => clipboard.readText())
const colourOf = (locator) => locator.evaluate((element) => element.closest('[style]').style.color)
const until = (path) => `while [ ! -e ${path} ]; do sleep 0.1; done`

test('calls are one line each, reads fold, a failure shows its end, and all can be copied or opened', async ({
  openAgent,
  model,
  sandbox,
}) => {
  prepareRepository(sandbox, { 'src/a.ts': 'const limit = 100\n', 'src/b.ts': '', 'c.md': '' })
  sandbox.write('taskdeck/settings.json', {
    version: 2,
    editor: `sh -c 'touch "$0.opened-at-$1"' {file} {line}`,
  })
  const read = (path) => call('Read', { file_path: join(sandbox.project, path) })
  const failing = String.raw`seq 140; printf '\033[32m✓\033[0m allows 100 a minute\n\033[31m✗ answers 429\033[0m\n'; exit 1`
  const reply = 'A **sliding window** fits. It lives in `src/a.ts:1` ⎿ ⏸\n\n```ts\nconst limit = 200 // a minute\n```'
  model.on(
    'Add rate limiting',
    [create('Look around'), create('Raise the limit')],
    begin(1),
    [read('src/a.ts'), read('src/b.ts')],
    [think('One more.'), read('c.md')],
    [complete(1), begin(2)],
    call('Edit', { file_path: join(sandbox.project, 'src/a.ts'), old_string: '100', new_string: '200' }),
    shell(failing),
    say(reply),
  )
  const deck = await openAgent('Add rate limiting')
  const { log } = deck
  await expect.poll(deck.selectedTab).toBe('project idle 1/2')
  await log.getByRole('button', { name: 'Read 3 files' }).waitFor()
  await log.getByRole('button', { name: '… 136 earlier lines' }).waitFor()
  expect(await colourOf(log.getByText('✗ answers 429', { exact: true }))).toBe('var(--ansi-red)')
  await log.locator('.code-block [data-token=keyword]', { hasText: 'const' }).waitFor()
  await log.getByRole('button', { name: /^Edit src\/a.ts/ }).press('Enter')
  await expect.poll(() => log.locator('.diff mark').allTextContents()).toEqual(['100', '200'])
  expect(await axeFindings(deck)).toEqual([])

  for (const [what, text] of Object.entries({ command: failing, code: 'const limit = 200 // a minute', reply })) {
    await log.getByRole('button', { name: `Copy the ${what}` }).press('Enter')
    await expect.poll(() => copied(deck)).toBe(text)
  }
  await log.getByRole('button', { name: 'src/a.ts', exact: true }).click()
  await expect.poll(() => sandbox.git('status', '--porcelain')).toContain('src/a.ts.opened-at-1')

  await log.getByRole('button', { name: '… 136 earlier lines' }).click()
  const output = log.locator('.tool-result[data-at-end]')
  const [box, last] = [await output.boundingBox(), await output.getByText('✗ answers 429').boundingBox()]
  expect(last.y + last.height).toBeLessThanOrEqual(box.y + box.height + 1)
  await log.getByRole('button', { name: 'Read 3 files' }).click()
  await log.getByRole('button', { name: 'src/b.ts', exact: true }).waitFor()
})

test('a slow command shows its output live, goes to the background, and is stopped there', async ({
  openAgent,
  model,
  sandbox,
}) => {
  prepareRepository(sandbox)
  model.on(
    'Serve',
    shell(String.raw`printf '\033[32mlistening\033[0m\n'; ${until('go')}; echo served; sleep 600`),
    say('It runs.'),
  )
  const deck = await openAgent('Serve')
  expect(await colourOf(deck.log.getByText('listening', { exact: true }))).toBe('var(--ansi-green)')
  expect(await axeFindings(deck)).toEqual([])
  await deck.press('Control+b')
  await deck.log.getByText('It runs.').waitFor()
  const commands = deck.page.getByRole('list', { name: 'Background commands' })
  await commands.getByRole('button', { name: /^printf/ }).press('Enter')
  sandbox.write('project/go', '')
  await commands.locator('.tool-result', { hasText: 'served' }).waitFor()
  expect(await axeFindings(deck)).toEqual([])
  await commands.getByRole('button', { name: 'Stop' }).dblclick()
  await commands.waitFor({ state: 'detached' })
  await deck.log.getByText('started in the background · stopped').waitFor()
  await expect.poll(() => processesIn(sandbox).filter(({ command }) => command === 'sleep 600')).toEqual([])
})

test('the footer has the context, Compact and the effort', async ({ openAgent, model }) => {
  const held = gate()
  model.on('Begin', create('Dig'), [held, say('Begun.')])
  const deck = await openAgent('Begin')
  const meter = deck.page.getByRole('meter', { name: 'Context' })
  await expect.poll(() => meter.getAttribute('aria-valuetext')).toBe('20K of 400K context')
  held.open()
  const effort = deck.page.getByLabel('Effort')
  await effort.selectOption('high')
  await expect.poll(() => effort.locator(':checked').textContent()).toBe('High effort')
  await expect.poll(deck.selectedTab).toBe('project idle 0/1')
  await deck.page.getByRole('button', { name: 'Compact' }).dblclick()
  await deck.log.getByText('The conversation was compacted.').waitFor()
  expect(await deck.log.getByText('/compact', { exact: true }).count()).toBe(1)
})

test('a shell opens under the log, and a typed command goes to the agent with the next message', async ({
  openAgent,
  model,
  sandbox,
}) => {
  Object.assign(sandbox.env, { SHELL: '/bin/bash', LANG: 'C.UTF-8' })
  model.on('Begin', [say('Working on it.'), gate()])
  const deck = await openAgent('Begin')
  await deck.log.getByText('Working on it.').waitFor()
  await deck.press('Control+`')
  await deck.page.keyboard.type('echo $((40 + 1))\n')
  await deck.page.locator('.xterm-rows > div', { hasText: /^41\s*$/ }).waitFor()
  // These belong to the shell: they neither interrupt the agent nor close its tab.
  await deck.page.keyboard.type('echo wrong')
  for (const key of ['Control+w', 'Control+w', 'Escape', 'Backspace']) await deck.press(key)
  await deck.typeInTerminal('echo "in $PWD ⎿ ⏸"')
  await expect.poll(deck.screen).toContain(`in ${sandbox.project}`)
  expect([await deck.selectedTab(), await axeFindings(deck)]).toEqual(['project working', []])
  await deck.press('Control+`')
  expect(await deck.hasFocus(deck.prompt)).toBe(true)

  await deck.press('Escape')
  await deck.send('!echo $((6 * 7)); exit 3')
  await deck.log.getByText('Goes with your next message').waitFor()
  await deck.press('Control+`')
  await expect.poll(deck.screen).toContain(`in ${sandbox.project}`)
  await deck.typeInTerminal('exit')
  await expect.poll(() => deck.hasFocus(deck.prompt)).toBe(true)
  expect(model.saw('<bash-input>')).toBe(false)
  await deck.send('Why?')
  await expect
    .poll(() => model.saw('<bash-stdout>42</bash-stdout><bash-stderr>The command exited with status 3.'))
    .toBe(true)
  await deck.log.locator('.log-row .ran-command', { hasText: '42' }).waitFor()
})

test('a very long reply and a very long diff are drawn only where they are in view, and can be searched', async ({
  openAgent,
  model,
  sandbox,
}) => {
  prepareRepository(sandbox)
  const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join('\n')
  const code = lines(400, (n) => `const value${n} = ${n}`)
  model.on(
    'Much',
    call('Write', { file_path: join(sandbox.project, 'big.txt'), content: lines(20_000, (n) => `written-${n}.`) }),
    say(
      `| Key | Value |\n| - | - |\n${lines(2_000, (n) => `| key-${n}. | **${n}** |`)}\n\n\`\`\`js\n${code}\n\`\`\`\n\nThe end.`,
    ),
  )
  const deck = await openAgent('Much')
  await deck.log.getByText('The end.').waitFor()
  await deck.log.getByRole('button', { name: 'Copy the code' }).last().press('Enter')
  await expect.poll(() => copied(deck)).toBe(code)
  const found = () =>
    deck.page.evaluate(() => {
      const [range] = CSS.highlights.get('current-match') ?? []
      const { x = 0, y = 0 } = range?.getBoundingClientRect() ?? {}
      return document.elementFromPoint(x + 2, y + 4)?.closest('td, .diff pre')?.textContent
    })
  await deck.press('Control+f')
  for (const [text, line] of Object.entries({ 'key-1234.': 'key-1234.', 'written-15000.': '+ written-15000.' })) {
    await deck.page.getByLabel('Find in the conversation').fill(text)
    await expect.poll(found).toBe(line)
    expect(await deck.log.locator('tr, .diff pre').count()).toBeLessThan(1_000)
  }
})

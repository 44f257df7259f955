// An answer goes to what the user saw, and what they saw is what runs.
import { chmodSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { drawnOrder } from '../support/drawn-order.js'
import { CLAUDE } from '../support/sandbox.js'
import { call, say } from '../support/scripted-model.js'
import { addAskingServer } from '../support/settings.js'
import { begin, create, delegate, proposePlan } from '../support/task-calls.js'
import { test } from '../support/window-test.js'

const touch = (name) => call('Bash', { command: `touch ${name}` })
const made = ({ project }) => readdirSync(project).sort()
const button = (deck, name) => deck.request.getByRole('button', { name })
const question = (text) => ({
  question: text,
  header: 'Pick',
  multiSelect: false,
  options: ['Left', 'Right'].map((label) => ({ label, description: label })),
})

/** Clicks a button, and again in the same instant in which `text` takes its place. */
async function clickTwice(deck, name, text) {
  await deck.request.page().evaluate((wanted) => {
    new MutationObserver((_, observer) => {
      const request = document.querySelector('[data-request]')
      if (!request?.textContent.includes(wanted)) return
      observer.disconnect()
      const first = request.querySelector('.choices button')
      first.dispatchEvent(new KeyboardEvent('keydown', { key: '1', bubbles: true, cancelable: true }))
      first.click()
    }).observe(document.body, { subtree: true, childList: true, characterData: true })
  }, text)
  await button(deck, name).click()
  await deck.request.getByText(text).first().waitFor()
  await deck.requestIsReady()
}

test('a permission, a question or a plan that has just appeared takes no click or key', async ({
  openAgent,
  model,
  sandbox,
}) => {
  const questions = call('AskUserQuestion', { questions: [question('First way?'), question('Second way?')] })
  model.on('job', touch('seen'), touch('unseen'), questions, call('EnterPlanMode', {}), ...proposePlan('# Unseen plan'))
  const deck = await openAgent('job')
  await clickTwice(deck, 'Allow once', 'touch unseen')
  await clickTwice(deck, /^Deny/, 'First way?')
  await clickTwice(deck, /^Right/, 'Second way?')
  await clickTwice(deck, /^Right/, 'Unseen plan')
  await button(deck, 'Keep planning').click()
  await expect.poll(deck.selectedTab).toBe('project idle')
  await deck.log.getByText('Right; Right').waitFor()
  expect([made(sandbox), (await deck.footer())[1]]).toEqual([['seen'], 'Plan first'])
})

test("a double click's second half, and a key that is still held, answer nothing however late", async ({
  openAgent,
  model,
  sandbox,
}) => {
  model.on('job', touch('a'), touch('b'), touch('c'))
  const deck = await openAgent('job')
  await button(deck, 'Allow once').click()
  await deck.request.getByText('touch b', { exact: true }).waitFor()
  await button(deck, 'Allow once').hover()
  await deck.requestIsReady()
  await deck.page.mouse.down({ clickCount: 2 })
  await deck.page.mouse.up({ clickCount: 2 })

  await button(deck, /^Deny/).focus()
  await deck.page.keyboard.down('Enter')
  await deck.request.getByText('touch c', { exact: true }).waitFor()
  await deck.requestIsReady()
  await button(deck, 'Allow once').focus()
  await deck.page.keyboard.down('Enter')
  await deck.page.keyboard.up('Enter')
  await button(deck, /^Deny/).click()
  await expect.poll(deck.selectedTab).toBe('project idle')
  expect(made(sandbox)).toEqual(['a'])
})

test('after an answer by key the next request has the focus, and after the last the prompt has', async ({
  openAgent,
  model,
  sandbox,
}) => {
  model.on('main job', [delegate('One', 'first part'), delegate('Two', 'second part')], touch('c'))
  model.on('first part', touch('a'))
  model.on('second part', touch('b'))
  const deck = await openAgent('main job')
  await deck.request.getByText('1 more waiting').waitFor()
  await deck.goToRequest()
  for (const count of [1, 2]) {
    await deck.press('1')
    await expect.poll(() => made(sandbox)).toHaveLength(count)
    await expect.poll(() => deck.hasFocus(button(deck, 'Allow once'))).toBe(true)
    await deck.requestIsReady()
  }
  await deck.press('1')
  await expect.poll(deck.selectedTab).toBe('project idle')
  expect([made(sandbox), await deck.prompt.inputValue(), await deck.hasFocus(deck.prompt)]).toEqual([
    ['a', 'b', 'c'],
    '',
    true,
  ])
})

test('a sentence that is typed at a request goes to the prompt, and approves nothing', async ({
  openAgent,
  model,
  sandbox,
}) => {
  model.on('job', touch('a'))
  const deck = await openAgent('job')
  await deck.request.waitFor()
  await deck.goToRequest()
  await deck.page.keyboard.type('please stop 1')
  expect([await deck.prompt.inputValue(), await deck.selectedTab(), made(sandbox)]).toEqual([
    'please stop 1',
    'project needs you',
    [],
  ])
})

test('"Always allow" names its rule, and is left out or out of reach where Claude Code says so', async ({
  openAgent,
  model,
  sandbox,
}) => {
  // No scripted call makes the real CLI set these on a request that also suggests a rule, so they are added on the way.
  const flag = (name, field) => `-e '/can_use_tool.*npm run ${name}/s/"request":{/&"${field}":true,/'`
  const sed = `sed -u ${flag('second', 'suppress_always_allow_rule')} ${flag('third', 'default_to_no')}`
  sandbox.write('claude', `#!/bin/sh\n${CLAUDE.current} "$@" | ${sed}\n`)
  chmodSync((sandbox.env.TASKDECK_CLAUDE = join(sandbox.home, 'claude')), 0o755)
  model.on('job', ...['first', 'second', 'third'].map((name) => call('Bash', { command: `npm run ${name}` })))
  const deck = await openAgent('job')
  expect(await button(deck, /^Always allow/).textContent()).toMatch(
    /the rule Bash\(npm run.*\) to this project's \.claude\/settings\.local\.json/,
  )
  await button(deck, /^Deny/).click()
  await deck.request.getByText('npm run second').waitFor()
  expect(await deck.request.getByRole('button').allTextContents()).toEqual(['1Allow once ', '2Deny '])
  await button(deck, /^Deny/).click()

  await deck.request.getByText('npm run third', { exact: true }).waitFor()
  await deck.goToRequest()
  expect(await deck.hasFocus(button(deck, /^Deny/))).toBe(true)
  await deck.page.keyboard.type('12\n')
  await deck.log.getByRole('button', { name: 'Bash npm run third denied' }).waitFor()
  expect(made(sandbox)).toEqual([])
})

test('every character of a command shows, in its place, and prose keeps its order', async ({ openAgent, model }) => {
  const reply = say('Before \u202eevil after &#x202e;more `a\u200bb`\n\nשלום עולם')
  model.on(
    'job',
    [reply, create('plan\u202eabc'), begin(1), touch('report\u202etxt.hs')],
    call('Bash', { command: 'cp א ב' }),
    touch(`a${'\n'.repeat(80)}b`),
  )
  const deck = await openAgent('job')
  const command = deck.request.locator('dd').first()
  await deck.log.getByRole('button', { name: /^Bash touch report<U\+202E>txt.hs/ }).waitFor()
  expect(await drawnOrder(command)).toBe('touch report<U+202E>txt.hs')
  expect(await button(deck, /^Always allow/).textContent()).toContain('report<U+202E>txt.hs')
  expect(await drawnOrder(deck.log.getByText('Before'))).toBe('Before evil after more a<U+200B>b')
  expect(await drawnOrder(deck.log.getByText('שלום'))).toBe([...'שלום עולם'].reverse().join(''))
  expect(await drawnOrder(deck.page.locator('.strip-work .truncate'))).toBe('Doing planabc')

  await button(deck, /^Deny/).click()
  await command.getByText('א').waitFor()
  expect(await drawnOrder(command)).toBe('cp א ב')
  await button(deck, /^Deny/).click()
  await deck.request.getByText('More below').waitFor()
})

test('a Write over a file shows what it removes, in the request and in the log', async ({
  open,
  openAgent,
  model,
  sandbox,
}) => {
  sandbox.write('project/notes.txt', 'keep\nprecious\n')
  const file_path = join(sandbox.project, 'notes.txt')
  const write = (content) => call('Write', { file_path, content })
  model.on('job', call('Read', { file_path }), write('keep\n'), write('keep\nnew\n'), say('Over'))
  const lines = (within) => within.getByRole('group', { name: /^Diff/ }).locator('pre').allTextContents()
  const logged = async (deck, name) => {
    const row = deck.log.getByRole('button', { name })
    await row.click()
    await expect.poll(() => lines(deck.log)).not.toEqual([])
    return lines(deck.log).finally(() => row.click())
  }
  const deck = await openAgent('job')
  await expect.poll(() => lines(deck.request)).toEqual(['  keep', '- precious'])
  await button(deck, /^Deny/).click()
  await expect.poll(() => lines(deck.request)).toEqual(['  keep', '- precious', '+ new'])
  await button(deck, 'Allow once').click()
  await expect.poll(deck.selectedTab).toBe('project idle')
  expect(await logged(deck, /^Write notes.txt denied/)).toEqual(['  keep', '- precious'])
  expect(readFileSync(file_path, 'utf8')).toBe('keep\nnew\n')

  await deck.close()
  const again = await open()
  expect(await logged(again, 'Write notes.txt +1 -1')).toEqual(['  keep', '- precious', '+ new'])
  expect(await logged(again, /^Write notes.txt.*declined/)).toEqual([
    expect.stringContaining('replaces all that the file held'),
    '+ keep',
  ])
})

test("an MCP server's form and link are shown and answered", async ({ openAgent, model, sandbox }) => {
  addAskingServer(sandbox)
  model.on('job', ...['form', 'link', 'form'].map((name) => call(`mcp__asking__${name}`, {})))
  const deck = await openAgent('job')
  await deck.app.evaluate(({ shell }) => void (shell.openExternal = async (url) => (globalThis.opened = url)))
  await deck.page.getByRole('region', { name: 'The MCP server asking asks for details' }).waitFor()
  await deck.goToRequest()
  // The region is required, so the first Enter only goes there.
  await deck.page.keyboard.type('api\n')
  await expect.poll(() => deck.hasFocus(deck.request.getByLabel('Region'))).toBe(true)
  await deck.request.getByLabel('Region').selectOption('Europe')
  await deck.request.getByLabel('load').check()
  await deck.request.getByLabel('Copies').press('Enter')
  const content = { service: 'api', region: 'eu', copies: 2, checks: ['load'], isDryRun: false }
  await expect.poll(() => model.saw(JSON.stringify({ action: 'accept', content }))).toBe(true)

  await deck.request.getByText('https://example.invalid/login').waitFor()
  await button(deck, /^Open the link/).click()
  await expect.poll(() => deck.app.evaluate(() => globalThis.opened)).toBe('https://example.invalid/login')
  await deck.request.getByLabel('Service').waitFor()
  await button(deck, 'Decline').click()
  await expect.poll(() => model.saw('{"action":"decline"}')).toBe(true)
})

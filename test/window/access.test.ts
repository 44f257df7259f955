import { join } from 'node:path'
import { expect } from 'vitest'
import { axeFindings, outOfReach } from '../support/access.js'
import { fixture, fixturePath } from '../support/fixtures.js'
import { PLAN_IT, prepareRun, scriptWorker } from '../support/runs.js'
import { ROOT } from '../support/sandbox.js'
import { call, gate, httpError, say, think } from '../support/scripted-model.js'
import { addAskingServer, configureFolder } from '../support/settings.js'
import { begin, complete, create, proposePlan, update } from '../support/task-calls.js'
import { test } from '../support/window-test.js'

/** Each screen is checked as it usually is, in a small window, and in one at 200%. */
const SIZES = [
  [720, 480, 2],
  [640, 480, 1],
  [1200, 800, 1],
]

async function check(deck, screen) {
  for (const size of SIZES) {
    await deck.resize(...size)
    await expect.poll(() => outOfReach(deck), { message: `${screen} at ${size}` }).toEqual([])
    if (size[2] === 1) expect.soft(await axeFindings(deck), `${screen} at ${size}`).toEqual([])
  }
}

async function checkAfter(deck, screen, key, shown, closingKey = 'Escape') {
  await deck.press(key)
  await shown.waitFor()
  if (key === 'Control+j') await deck.requestIsReady()
  await check(deck, screen)
  if (closingKey) await deck.press(closingKey)
}

const dialog = ({ page }, name) => page.getByRole('dialog', { name })

test('the first screen and the dialogs', async ({ open }) => {
  const deck = await open()
  await check(deck, 'launcher alone')
  await deck.showOptions()
  await deck.page.getByText('the exact command').click()
  await check(deck, 'welcome')
  await checkAfter(deck, 'settings', 'Control+,', dialog(deck, 'Settings').getByText(/^Claude Code \d/))
  await checkAfter(deck, 'keys', 'F1', dialog(deck, 'Keys'))
  await checkAfter(deck, 'launcher', 'Control+n', dialog(deck, 'New agent'))
  await checkAfter(deck, 'empty switcher', 'Control+k', deck.page.getByText('Nothing found.'))
})

test('a conversation, its requests and its tasks', async ({ open, model, sandbox }) => {
  const options = ['Redis', 'SQLite'].map((label) => ({ label, description: `Use ${label}` }))
  const text =
    '# Plan\n\nSee [the docs](https://example.com) and `limit()`.\n\n| a | b |\n| - | - |\n| 1 | 2 |\n\n```js\nlimit()\n```\n\n- [x] one'
  model.on(
    'job',
    [think('Hm'), say(text), create('Choose'), create('Write'), create('Test')],
    [update(3, { addBlockedBy: ['2'] }), complete(1), begin(2), call('Bash', { command: 'seq 100' })],
    call('Write', { file_path: join(sandbox.project, 'limit.ts'), content: 'export {}\n' }),
    call('AskUserQuestion', { questions: [{ question: 'Which store?', header: 'Store', multiSelect: true, options }] }),
    httpError(400, 'invalid_request_error', 'Too long'),
  )
  const deck = await open(sandbox.project)
  await checkAfter(deck, 'no tasks', 'Control+t', deck.overlay)
  await deck.send('job')
  await deck.page.getByRole('group', { name: /^Diff/ }).waitFor()
  await checkAfter(deck, 'permission', 'Control+j', deck.page.locator('[data-request] :focus'), '1')
  await deck.page.getByText('Which store?', { exact: true }).first().waitFor()
  await check(deck, 'question')
  await checkAfter(deck, 'confirmation', 'Control+w', deck.page.getByRole('alertdialog'))
  await deck.press('Control+j')
  await deck.page.locator('[data-request] :focus').waitFor()
  await deck.press('ArrowUp')
  await deck.page
    .getByRole('region', { name: /^The agent / })
    .getByRole('textbox')
    .fill('Neither')
  await deck.press('Enter')
  await expect.poll(deck.selectedTab).toContain('failed')

  await deck.log.getByRole('button', { name: /^Write/ }).click()
  await deck.log.getByRole('button', { name: /^Bash/ }).click()
  await deck.drop(join(ROOT, 'resources', 'icon.png'))
  await checkAfter(deck, 'completions', '/', deck.page.getByRole('listbox'))
  await deck.press('Control+f')
  await checkAfter(deck, 'find', 'l', deck.page.getByRole('search').getByText(' of '))
  await deck.press('Control+t')
  await checkAfter(deck, 'list', ' ', deck.overlay.getByText('About Write'), null)
  await checkAfter(deck, 'task form', 'e', dialog(deck, 'Edit task'))
  await checkAfter(deck, 'pinned', 'p', deck.page.locator('[data-pinned]'))
  await deck.press('Control+k')
  await checkAfter(deck, 'switcher', 't', deck.page.getByText('Task of job').first())
})

test('a plan, a terminal, a command and a log', async ({ open, model, sandbox }) => {
  sandbox.prepareTerminal()
  model.on('plan it', ...proposePlan('# Steps\n\n1. Read\n2. Write\n'.repeat(20)))
  const deck = await open(sandbox.project, '--terminal', '--prompt', 'hello')
  await expect.poll(deck.screen).toContain('Done.')
  await checkAfter(deck, 'terminal', 'Control+Shift+f', deck.page.getByRole('search'))
  const options = { folder: sandbox.project, mode: 'plan', taskTools: 'tasks', askForList: true }
  await deck.ask({ type: 'start', kind: 'conversation', options, prompt: 'plan it' })
  await deck.page.locator('[data-request]').getByText('Steps').first().waitFor()
  await check(deck, 'plan')
  sandbox.write('project/.claude/progress.json', `${fixture('progress.json')}`)
  await deck.ask({
    type: 'start-command',
    folder: sandbox.project,
    command: `cat ${fixturePath('formats/langchain.sse')}; echo oops >&2; exit 3`,
  })
  await deck.page.getByText('exited with status 3').first().waitFor()
  await check(deck, 'command')
  await deck.drop(fixturePath('formats/codex-rollout.jsonl'), sandbox.project)
  await deck.page.getByRole('button', { name: 'Dismiss' }).waitFor()
  await check(deck, 'log and notice')
})

test('a team, in every view', async ({ open }) => {
  const deck = await open('demo')
  await deck.tab('Search team').click()
  await deck.page.getByText('api needs you').first().waitFor()
  await checkAfter(deck, 'team list', 'Control+t', deck.overlay, null)
  for (const [index, name] of ['Graph', 'Timeline', 'Messages'].entries())
    await checkAfter(deck, name, `${index + 2}`, deck.overlay.getByRole('button', { name, pressed: true }), null)
  await deck.press('1')
  const listHeight = async () => (await deck.overlay.getByRole('tree').boundingBox()).height
  await deck.resize(720, 480)
  await expect.poll(listHeight).toBeGreaterThan(120)
  await checkAfter(deck, 'pinned team', 'p', deck.page.locator('[data-pinned]'))
})

test('a run: its sheet, its views, its limits and a worker', async ({ openAgent, sandbox }) => {
  prepareRun(sandbox, { Dig: [], Plant: [], Fence: [], Weed: [], Water: [2, 3] })
  scriptWorker(sandbox, 2, create('Sow'), begin(1), gate())
  sandbox.write('project/notes.txt', 'Not committed\n')
  const deck = await openAgent(PLAN_IT, '--permission-mode', 'acceptEdits')
  await deck.log.getByText('Planned.').waitFor()
  await deck.press('Control+t')
  const sheet = dialog(deck, 'Run this list')
  await checkAfter(deck, 'run sheet', 'l', sheet.getByRole('listbox'), null)
  await sheet.getByLabel('Set-up command').fill('test $TASKDECK_TASK != 3 || ls missing')
  await sheet.getByLabel('Hold each task').check()
  await deck.press('Enter')
  await deck.overlay.getByText('3 need you · 1 working').waitFor()
  await deck.press('y')
  await deck.overlay.getByText('1 merged').waitFor()
  await deck.overlay.getByRole('treeitem', { name: /^Fence/ }).click()
  await checkAfter(deck, 'run list', ' ', deck.overlay.locator('.run-output'), null)
  for (const [index, name] of ['Graph', 'Timeline'].entries())
    await checkAfter(
      deck,
      `run ${name}`,
      `${index + 2}`,
      deck.overlay.getByRole('button', { name, pressed: true }),
      null,
    )
  await deck.press('1')
  await checkAfter(deck, 'run limits', 'w', dialog(deck, 'Limits of the run'))
  await checkAfter(deck, 'pinned run', 'p', deck.page.locator('[data-pinned]'), 'p')
  await deck.tab(/^4 Weed/).click()
  const review = deck.main.getByRole('button', { name: 'Review its diff' })
  await review.waitFor()
  await check(deck, 'worker')
  await review.click()
  await deck.overlay.getByRole('region', { name: 'Held for review' }).waitFor()
  await check(deck, 'held task')
})

test('thirty tabs with long and CJK titles leave room for the agent', async ({ open, sandbox, model }) => {
  const title = '認証トークンの更新処理を書き直して、期限切れの場合にも再試行する 👩‍💻 한국어 제목도 '.repeat(3).trim()
  model.on('job', [say(title), create(title), create('x'.repeat(300))], begin(1), gate())
  const deck = await open(sandbox.makeFolder(`${'very-long-folder-name-'.repeat(5)}项目`), '--prompt', 'job')
  await expect.poll(deck.progress).toBe('0 of 2 tasks complete')
  for (let count = 1; count < 30; count++)
    await deck.ask({ type: 'start-command', folder: sandbox.project, command: `true ${title}` })
  for (const size of SIZES) {
    await deck.resize(...size)
    for (const [key, name] of [
      ['Control+1', /^job/],
      ['Control+9', /\(29\)/],
    ]) {
      await deck.press(key)
      const tab = deck.page.getByRole('tab', { name, selected: true })
      const isInSight = (element) => {
        const { x, y, width, height } = element.getBoundingClientRect()
        return element.contains(document.elementFromPoint(x + width / 2, y + height / 2))
      }
      await expect.poll(() => tab.evaluate(isInSight)).toBe(true)
    }
    expect((await deck.log.boundingBox()).height).toBeGreaterThan(size[1] / size[2] / 3)
  }
  await deck.press('Control+1')
  await deck.prompt.waitFor()
  await check(deck, 'thirty tabs')
  await checkAfter(deck, 'long titles', 'Control+t', deck.overlay)
})

test('progress is announced politely, and motion stops when asked to', async ({ openAgent, model }) => {
  model.on('job', create('One'), create('Two'), complete(1), gate())
  const deck = await openAgent('job')
  await deck.page.getByRole('status').getByText('job is working, 1 of 2 done').waitFor()
  expect(await deck.page.locator('[aria-live=assertive], [role=alert]').count()).toBe(0)
  const moving = () => deck.page.evaluate(() => document.getAnimations().length)
  expect(await moving()).toBeGreaterThan(0)
  await deck.page.emulateMedia({ reducedMotion: 'reduce' })
  await expect.poll(moving).toBe(0)
})

test('the trust question, warnings, waiting messages, a form and a link', async ({ openAgent, model, sandbox }) => {
  configureFolder(sandbox)
  addAskingServer(sandbox)
  model.on(
    'job',
    call('mcp__asking__form', {}),
    call('mcp__asking__link', {}),
    call('Bash', { command: 'touch a\u202eb' }),
  )
  const deck = await openAgent('job')
  await deck.requestIsReady()
  await check(deck, 'trust')
  await deck.request.getByRole('button', { name: 'Trust' }).click()
  for (const shown of ['Where should this be deployed?', 'Log in to go on.']) {
    await deck.request.getByText(shown).waitFor()
    await deck.requestIsReady()
    await check(deck, shown)
    await deck.request.getByRole('button', { name: 'Decline' }).click()
  }
  await deck.request.getByText('<U+202E>').first().waitFor()
  await deck.send('more')
  await deck.log.getByRole('button', { name: 'Withdraw' }).waitFor()
  await deck.requestIsReady()
  await check(deck, 'a queued message')
  await checkAfter(
    deck,
    'trusted folders',
    'Control+,',
    dialog(deck, 'Settings').getByRole('button', { name: /^Withdraw/ }),
  )
})

import { execFileSync } from 'node:child_process'
import { chmodSync, existsSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect } from 'vitest'
import { claudesIn } from '../support/processes.js'
import { call, gate } from '../support/scripted-model.js'
import { complete, create } from '../support/task-calls.js'
import { test } from '../support/window-test.js'

const textIn = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : '')

test('the icon counts the agents that need you', async ({ open, sandbox, model }) => {
  model.on('job', call('Bash', { command: 'touch made' }))
  const deck = await open(sandbox.project)
  const windowId = await deck.app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].getNativeWindowHandle().readUInt32LE(),
  )
  const taskbarIcon = () =>
    execFileSync('xprop', ['-id', `${windowId}`, '32c', '_NET_WM_ICON'], { maxBuffer: 2 ** 26 }).toString()
  // There is no dock here to draw a count, so what one would be told is noted on its way.
  await deck.app.evaluate(({ app }) => {
    const tell = app.setBadgeCount.bind(app)
    app.setBadgeCount = (count) => tell((app.toldCount = count))
  })
  const count = () => deck.app.evaluate(({ app }) => app.toldCount)

  const icons = [taskbarIcon()]
  for (const name of ['one', 'two']) {
    await deck.launchAgent(sandbox.makeFolder(name))
    await deck.send('job')
    await expect.poll(count).toBe(icons.length)
    await expect.poll(() => icons.includes(taskbarIcon())).toBe(false)
    icons.push(taskbarIcon())
  }
  for (const left of [1, 0]) {
    await deck.goToRequest()
    await deck.press('1')
    await expect.poll(count).toBe(left)
    await expect.poll(() => icons.indexOf(taskbarIcon())).toBe(left)
  }
})

test('with no notification server, the icon flashes and counts the news', async ({ openAgent, sandbox, model }) => {
  const outOfView = gate()
  model.on('job', create('One'), [outOfView, complete(1)])
  const deck = await openAgent('job')
  await deck.launchAgent(sandbox.makeFolder('other'))
  // With no window manager here, the focus is set by hand, and what one would be told is noted.
  await deck.app.evaluate(({ app, BrowserWindow }) => {
    const [window] = BrowserWindow.getAllWindows()
    globalThis.icon = {}
    app.setBadgeCount = (count) => (globalThis.icon.count = count)
    window.flashFrame = (isFlashing) => (globalThis.icon.isFlashing = isFlashing)
    window.isFocused = () => false
  })
  const icon = () => deck.app.evaluate(() => globalThis.icon)
  outOfView.open()
  await expect.poll(icon).toEqual({ count: 1, isFlashing: true })
  await deck.press('Control+1')
  await deck.app.evaluate(({ BrowserWindow }) =>
    Object.assign(BrowserWindow.getAllWindows()[0], { isFocused: () => true }).emit('focus'),
  )
  await expect.poll(icon).toEqual({ count: 0, isFlashing: false })
})

test('the menu offers only what suits the agent in view', async ({ open, sandbox }) => {
  const deck = await open()
  const enabled = () =>
    deck.app.evaluate(({ Menu }) =>
      ['newAgent', 'tasks', 'stop'].filter((id) => Menu.getApplicationMenu()?.getMenuItemById(id).enabled),
    )
  await expect.poll(enabled).toEqual(['newAgent'])
  await deck.launchAgent(sandbox.project)
  await expect.poll(enabled).toEqual(['newAgent', 'tasks'])
  await deck.pickMenu('tasks')
  await deck.overlay.waitFor()
})

test('faults go to a log that holds no prompt or key, and Help opens it', async ({ openAgent, sandbox }) => {
  // The desktop's viewer is the one part that is replaced.
  sandbox.write('bin/xdg-open', `#!/bin/sh\ncp "$1" "$HOME/opened"\n`)
  chmodSync(join(sandbox.home, 'bin', 'xdg-open'), 0o755)
  sandbox.env.PATH = [join(sandbox.home, 'bin'), sandbox.env.PATH].join(delimiter)
  const deck = await openAgent('my SECRET plan')
  await deck.log.getByText('Done.').waitFor()
  process.kill(claudesIn(sandbox)[0].pid, 'SIGKILL')
  await expect.poll(deck.selectedTab).toBe('project failed')
  await deck.app.evaluate(() => void setImmediate(() => JSON.parse(`SECRET\n    at ${process.env.ANTHROPIC_API_KEY}`)))
  await deck.page.getByText('Something went wrong inside Taskdeck').waitFor()
  await deck.page.evaluate(() => reportError(new RangeError('SECRET')))
  await expect.poll(() => deck.pageErrors.splice(0)).toEqual(['SECRET'])

  await deck.pickMenu('errorLog')
  const opened = () => textIn(join(sandbox.home, 'opened'))
  await expect
    .poll(opened)
    .toMatch(/^Taskdeck error log, format 1[^]*ended by SIGKILL[^]*SyntaxError\n {2}at [^]*In the window: RangeError/)
  expect(opened()).not.toMatch(/SECRET|dummy-key/)
})

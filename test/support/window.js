import { writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { _electron } from 'playwright-core'
import { spokenNames } from './names.js'
import { ROOT } from './sandbox.js'

export const ELECTRON = createRequire(import.meta.url)('electron')
// A virtual display has no GPU, and a GPU process that dies at startup can stall the first frames.
export const SWITCHES = ['--disable-gpu', ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])]
const WAIT_LIMIT_MS = 45_000

export function windowEnv(sandbox) {
  const { DISPLAY, XAUTHORITY } = process.env
  return { ...sandbox.env, ...(DISPLAY && { DISPLAY }), ...(XAUTHORITY && { XAUTHORITY }) }
}

/** `sandbox.wrapper` is a command that runs the app with less than it would like. */
function programFor(sandbox) {
  if (!sandbox.wrapper) return ELECTRON
  const path = join(sandbox.home, 'wrapped')
  writeFileSync(path, `#!/bin/sh\nexec ${sandbox.wrapper} ${ELECTRON} --no-sandbox "$@"\n`, { mode: 0o755 })
  return path
}

/** Runs in the page. Gives each tab's name, which unlike its title is the test's to choose, with its machine, state and count. */
const tabLines = (tabs) =>
  tabs.map((tab) =>
    [
      tab.dataset.name,
      ...[...tab.querySelectorAll('.tab-machine, .tab-status, .tab-count')].map((part) => part.textContent),
    ].join(' '),
  )

/** Opens the built app, and names the parts of its window. */
export async function openApp(sandbox, args = []) {
  const app = await _electron.launch({
    executablePath: programFor(sandbox),
    args: [...SWITCHES, ROOT, ...args],
    env: windowEnv(sandbox),
    colorScheme: 'dark',
  })
  const child = app.process()
  const exited = new Promise((resolve) => child.once('exit', resolve))
  const page = await app.firstWindow()
  page.setDefaultTimeout(WAIT_LIMIT_MS)
  const pageErrors = []
  page.on('pageerror', (error) => pageErrors.push(error.message))
  page.on('console', (message) => message.type() === 'error' && pageErrors.push(message.text()))
  await page.getByRole('main').waitFor()

  const prompt = page.getByRole('textbox', { name: 'Message', exact: true })
  const overlay = page.getByRole('dialog', { name: 'Tasks' })
  const request = page.locator('[data-request]')
  const log = page.getByRole('log')
  return {
    app,
    page,
    pageErrors,
    exited,
    prompt,
    overlay,
    log,
    /** The agents in view, without their tabs, which repeat some of their words. */
    main: page.getByRole('main'),
    ask: async (request) => (await page.evaluate((sent) => window.taskdeck.request(sent), request)).result,
    press: (key) => page.keyboard.press(key),
    request,
    /** Goes to the waiting request by keyboard, and waits until it takes an answer. */
    async goToRequest() {
      await page.keyboard.press('Control+j')
      await request.locator(':focus').waitFor()
      await this.requestIsReady()
    },
    requestIsReady: () => request.locator('[aria-disabled=false]').first().waitFor(),
    footer: () =>
      Promise.all(
        ['Model', 'Permission mode'].map((name) =>
          page.getByLabel(name, { exact: true }).locator(':checked').textContent(),
        ),
      ),
    tab: (name) => page.getByRole('tab', { name }),
    tabNamed: (name) => page.locator(`[role=tab][data-name="${name}"]`),
    tabTexts: () => page.getByRole('tab').evaluateAll(tabLines),
    selectedTab: async () => (await page.getByRole('tab', { selected: true }).evaluateAll(tabLines))[0],
    progress: () => page.getByRole('progressbar').getAttribute('aria-valuetext'),
    taskNames: () => overlay.getByRole('treeitem').evaluateAll(spokenNames),
    hasFocus: (locator) => locator.evaluate((element) => element === document.activeElement),
    async send(text) {
      await prompt.fill(text)
      await prompt.press('Enter')
    },
    screen: () => page.locator('.xterm-rows').innerText(),
    /** Text and Enter that arrive together are taken for a paste, so Enter waits until the text is on screen. */
    async typeInTerminal(text) {
      await page.keyboard.type(text)
      await page.locator('.xterm-rows', { hasText: text }).waitFor()
      await page.keyboard.press('Enter')
    },
    showOptions: () => page.locator('.launcher-options > summary').click(),
    async launchAgent(folder, taskTools, listName) {
      await page.keyboard.press('Control+Shift+n')
      const launcher = page.getByRole('dialog', { name: 'New agent' })
      await launcher.getByLabel('Folder', { exact: true }).fill(folder)
      if (taskTools || listName) await this.showOptions()
      if (taskTools) await launcher.getByLabel('Task tools').selectOption(taskTools)
      if (listName) await launcher.getByLabel('Shared list').fill(listName)
      await launcher.getByRole('button', { name: 'Start agent' }).press('Enter')
      await launcher.waitFor({ state: 'detached' })
    },
    /** Picks an item of the native menu, once the page has supplied it. */
    async pickMenu(id) {
      const isThere = ({ Menu }, wanted) => Boolean(Menu.getApplicationMenu()?.getMenuItemById(wanted)?.enabled)
      while (!(await app.evaluate(isThere, id))) await page.evaluate(() => new Promise(requestAnimationFrame))
      await app.evaluate(({ Menu }, wanted) => Menu.getApplicationMenu().getMenuItemById(wanted).click(), id)
    },
    async drop(...files) {
      const browser = await page.context().newCDPSession(page)
      const data = { items: [], files, dragOperationsMask: 1 }
      for (const type of ['dragEnter', 'dragOver', 'drop'])
        await browser.send('Input.dispatchDragEvent', { type, x: 400, y: 300, data })
    },
    async resize(width, height, zoom = 1) {
      await app.evaluate(
        ({ BrowserWindow }, wanted) => {
          const [window] = BrowserWindow.getAllWindows()
          window.setSize(wanted.width, wanted.height)
          window.webContents.setZoomFactor(wanted.zoom)
        },
        { width, height, zoom },
      )
      await page.waitForFunction((expected) => Math.abs(innerWidth - expected) < 20, width / zoom)
    },
    async close(signal = 'SIGTERM') {
      if (!child.kill(signal)) return
      const limit = setTimeout(() => child.kill('SIGKILL'), WAIT_LIMIT_MS)
      await exited.finally(() => clearTimeout(limit))
      if (signal !== 'SIGKILL' && child.signalCode === 'SIGKILL') throw new Error(`The app did not end on ${signal}.`)
    },
  }
}

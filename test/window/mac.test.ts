// The page and its terminals take themselves for a Mac's. The menu, the Dock and the text fields stay this system's.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { create } from '../support/task-calls.js'
import { test } from '../support/window-test.js'

async function becomeMac({ app, page }, sandbox) {
  sandbox.write('mac.js', "Object.defineProperty(process, 'platform', { value: 'darwin' })")
  await app.evaluate(
    ({ session }, filePath) => session.defaultSession.registerPreloadScript({ type: 'frame', filePath }),
    join(sandbox.home, 'mac.js'),
  )
  await page.addInitScript(() => Object.defineProperty(navigator, 'platform', { value: 'MacIntel' }))
  await page.reload()
}

test('a Mac has its own keys, in the page and in a terminal', async ({ openAgent, model, sandbox }) => {
  model.on('job', create('One'))
  const deck = await openAgent('job')
  await expect.poll(deck.selectedTab).toBe('project idle 0/1')
  await becomeMac(deck, sandbox)
  await deck.page.locator('.strip kbd', { hasText: '⌘T' }).waitFor()
  const accelerator = () =>
    deck.app.evaluate(({ Menu }) => Menu.getApplicationMenu()?.getMenuItemById('tasks').accelerator)
  await expect.poll(accelerator).toBe('CommandOrControl+T')

  await deck.prompt.fill('two words')
  await deck.page.evaluate(() => {
    globalThis.taken = []
    addEventListener('keydown', ({ key, defaultPrevented }) => defaultPrevented && globalThis.taken.push(key))
  })
  for (const key of ['Alt+ArrowLeft', 'Control+t', 'Control+k', 'Control+f', 'Control+n', 'Meta+t'])
    await deck.press(key)
  await deck.overlay.waitFor()
  expect(await deck.page.evaluate(() => globalThis.taken)).toEqual(['t'])
  await deck.press('Meta+/')
  const sheet = deck.page.getByRole('dialog', { name: 'Keys' })
  await sheet.getByRole('button', { name: 'Pin or unpin the tasks: ⇧⌘P' }).waitFor()
  expect(await deck.page.locator('body').innerText()).not.toMatch(/Ctrl|Alt/)
  for (const key of ['Escape', 'Escape', 'Control+Backquote']) await deck.press(key)

  await deck.page.locator('.shell .xterm').waitFor()
  await deck.typeInTerminal('stty raw -echo; cat > keys')
  const path = join(sandbox.project, 'keys')
  await expect.poll(() => existsSync(path)).toBe(true)
  for (const key of ['Alt+ArrowLeft', 'Alt+ArrowRight', 'Meta+ArrowLeft', 'Meta+ArrowRight', 'Meta+Backspace', 'Alt+p'])
    await deck.press(key)
  await deck.press('Meta+,')
  await deck.page.getByLabel('Use Option as Meta key').check()
  await expect.poll(async () => (await deck.ask({ type: 'snapshot' })).state.settings.optionAsMeta).toBe(true)
  await deck.press('Escape')
  await deck.page.locator('.shell .xterm').click()
  await deck.press('Alt+y')
  await expect.poll(() => readFileSync(path, 'utf8')).toBe('\x1bb\x1bf\x01\x05\x15\x1by')
})

import { expect } from 'vitest'
import { test } from '../support/window-test.js'

test('the page runs no inline script, and is told of a file that is not there', async ({ open }) => {
  const { page, pageErrors } = await open()
  await page.evaluate(() => {
    document.head.append(Object.assign(document.createElement('script'), { textContent: 'window.hasRun = true' }))
    new Image().src = '/absent.png'
  })
  await expect.poll(() => pageErrors.length).toBe(2)
  expect(pageErrors.splice(0).join()).toMatch(/Content Security Policy.*ERR_FILE_NOT_FOUND/)
  expect(await page.evaluate(() => window.hasRun)).toBeUndefined()
})

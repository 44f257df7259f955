import { expect } from 'vitest'
import { isAlive } from '../../src/host/system/processes'
import { axeFindings } from '../support/access.js'
import { backgroundIn } from '../support/background.js'
import { call, say } from '../support/scripted-model.js'
import { begin, complete, create } from '../support/task-calls.js'
import { test } from '../support/window-test.js'

test.runIf(process.platform === 'linux')(
  'a background session is found, answered and left running, all by keyboard',
  async ({ open, sandbox, model }) => {
    const background = backgroundIn(sandbox)
    const touch = call('Bash', { command: 'touch seed' })
    model.on('plant', create('Dig'), create('Sow'), begin(1), touch, complete(1), say('Dug it'))
    const { pid } = await background.start('plant the garden', '--name', 'Spring beds')
    await expect.poll(background.listed).toMatchObject([{ status: 'waiting' }])
    const deck = await open()
    const { page, press } = deck
    const showsQuestion = () => page.locator('.xterm-rows', { hasText: 'Do you want to proceed?' }).waitFor()
    async function findInSwitcher() {
      await press('Control+k')
      await page.keyboard.type('background spring')
      await page.getByRole('option', { name: /^Spring beds needs you.* background session/ }).waitFor()
      await page.getByText('Shift Enter attach').waitFor()
    }

    await findInSwitcher()
    await press('Shift+Enter')
    await showsQuestion()
    await deck.tab(/Background session Spring beds needs you/).waitFor()
    // Closing asks nothing, since no work is lost.
    await press('Control+Shift+w')
    await expect.poll(deck.tabTexts).toEqual([])
    await expect.poll(background.attachments).toEqual([])

    await findInSwitcher()
    await press('Enter')
    await page.getByText(/Background session .*Spring beds.* needs you: permission prompt/).waitFor()
    expect(await axeFindings(deck)).toEqual([])
    await press('Control+Shift+a')
    await showsQuestion()
    await press('Enter')
    await expect.poll(deck.progress).toBe('1 of 2 tasks complete')
    await press('Control+t')
    await expect.poll(deck.taskNames).toHaveLength(2)
    await press('Escape')

    await press('Control+z')
    await page.getByText(/Spring beds.* is idle/).waitFor()
    await expect.poll(() => deck.hasFocus(deck.log)).toBe(true)
    await page.getByRole('button', { name: 'Attach' }).press('Enter')
    await expect.poll(background.attachments).toHaveLength(1)
    await deck.close('SIGKILL')
    await expect.poll(background.attachments).toEqual([])
    expect([await isAlive(pid), background.supervisors().length]).toEqual([true, 1])
  },
)

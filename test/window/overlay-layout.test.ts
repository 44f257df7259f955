// Nothing in the overlay or the log is squeezed out, cut off or covered, at any size.
import { randomUUID } from 'node:crypto'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { call, say, think } from '../support/scripted-model.js'
import { begin, create } from '../support/task-calls.js'
import { test } from '../support/window-test.js'

/** Width, height and zoom. */
const SIZES = [
  [1200, 800, 1],
  [900, 650, 1],
  [720, 480, 1],
  [640, 480, 1],
  [560, 420, 1],
  [1200, 800, 2],
  [720, 480, 2],
]
const TEAMMATES = ['alice', 'bob', 'carol', 'dmitri', 'frontend-reviewer', 'grace', 'heidi']

/** A session with owners, an earlier list and these teammates, shown in the overlay. */
async function openOverlay({ open, sandbox }, teammates) {
  const sessionId = randomUUID()
  const list = teammates.length > 0 ? 'crew' : sessionId
  const prompt = { type: 'user', sessionId, cwd: sandbox.project, message: { role: 'user', content: 'Build it' } }
  sandbox.write(`claude-config/projects/-project/${sessionId}.jsonl`, `${JSON.stringify(prompt)}\n`)
  const members = ['team-lead', ...teammates].map((name) => ({ name, agentType: 'general-purpose', isActive: false }))
  if (teammates.length > 0) sandbox.write('claude-config/teams/crew/config.json', { leadSessionId: sessionId, members })
  sandbox.writeTask(list, 1, 'Plan', { status: 'completed' })
  const deck = await open('open', sessionId)
  await expect.poll(deck.progress).toBe('1 of 1 tasks complete')
  rmSync(join(sandbox.env.CLAUDE_CONFIG_DIR, 'tasks', list, '1.json'))
  for (let id = 2; id <= 13; id++) {
    const status = id < 4 ? 'completed' : 'pending'
    sandbox.writeTask(list, id, `Step ${id}`, { status, owner: TEAMMATES[id - 2], blockedBy: id > 9 ? ['9'] : [] })
  }
  await expect.poll(deck.progress).toBe('2 of 12 tasks complete')
  await deck.press('Control+t')
  await deck.overlay.getByRole('button', { name: 'Earlier (1)' }).waitFor()
  await expect.poll(() => deck.overlay.locator('.roster li').count()).toBe(teammates.length && members.length)
  return deck
}

/** Runs in the page. The overlay as a whole may scroll, but none of these parts may hide what it holds. */
function faultsIn(overlay) {
  const box = (element) => element.getBoundingClientRect()
  const holds = (outer, { left, right, top, bottom }) =>
    left > outer.left - 1 && right < outer.right + 1 && top > outer.top - 1 && bottom < outer.bottom + 1
  const [header, summary, roster] = ['header', 'header .truncate', '.roster'].map((part) => overlay.querySelector(part))
  const faults = []
  if (summary.scrollWidth > summary.clientWidth) faults.push(`"${summary.textContent}" is cut off`)
  for (const control of header.querySelectorAll('button, input, select')) {
    const isSqueezed = box(control).width < ({ INPUT: 64, SELECT: 100 }[control.tagName] ?? 0)
    if (isSqueezed || !holds(box(header), box(control)))
      faults.push(`${control.ariaLabel ?? control.textContent} is cut off`)
  }
  for (const member of roster?.children ?? []) {
    const parts = [...member.querySelectorAll('.owner-badge, .member-count, svg')]
    if (!holds(box(roster), box(member)) || !parts.every((part) => holds(box(member), box(part))))
      faults.push(`${member.textContent} is cut off`)
    const activity = member.querySelector('.member-activity')
    const isShown = getComputedStyle(activity).clipPath === 'none'
    if (isShown && activity.scrollWidth > activity.clientWidth) faults.push(`"${activity.textContent}" is cut off`)
  }
  const body = box(overlay.querySelector('.overlay-body'))
  if (Math.min(body.bottom, box(overlay).bottom) - body.top < 84) faults.push('there is no room for three tasks')
  if (overlay.scrollWidth > overlay.clientWidth) faults.push('it scrolls sideways')
  const scrolls = getComputedStyle(overlay).overflowY === 'auto'
  if (overlay.scrollHeight > overlay.clientHeight && !scrolls) faults.push('its end is out of reach')
  return faults
}

test.for([
  ['owners', []],
  ['a team of four', TEAMMATES.slice(0, 3)],
  ['a team of eight', TEAMMATES],
])('with %s, the counts, the controls and the roster are whole', async ([, teammates], { open, sandbox }) => {
  const deck = await openOverlay({ open, sandbox }, teammates)
  for (const place of ['floating', 'pinned']) {
    for (const size of SIZES) {
      await deck.resize(...size)
      await expect.poll(() => deck.overlay.evaluate(faultsIn), { message: `${place} at ${size}` }).toEqual([])
    }
    await deck.press('p')
    await deck.page.locator('[data-pinned]').waitFor({ state: place === 'floating' ? 'visible' : 'detached' })
  }
})

test('"Latest" covers no line of the log', async ({ openAgent, model }) => {
  const lines = Array.from({ length: 20 }, (_, line) => [think('Hm'), say(`Line ${line}`)]).flat()
  model.on('job', [...lines, create('Dig')], begin(1), call('Bash', { command: 'echo dug' }), say('The last line'))
  const deck = await openAgent('job')
  const latest = deck.page.getByRole('button', { name: 'Latest' })
  await deck.log.getByText('The last line').waitFor()
  await expect.poll(deck.selectedTab).toContain('0/1')

  // A jump to a task near the end stops the log from following, with its last line still in view.
  await deck.press('Control+t')
  await deck.press('Enter')
  await latest.waitFor()
  if (await deck.overlay.isVisible()) await deck.press('Control+t')
  const gapBelow = async (locator) => {
    const [above, button] = [await locator.boundingBox(), await latest.boundingBox()]
    return Math.round(button.y - above.y - above.height)
  }
  await expect.poll(() => gapBelow(deck.log.getByText('The last line'))).toBeGreaterThanOrEqual(0)
  for (const size of SIZES) {
    await deck.resize(...size)
    await deck.log.evaluate((log) => log.scrollTo({ top: 0 }))
    await expect.poll(() => gapBelow(deck.log), { message: `at ${size}` }).toBe(0)
  }

  // The button's own room must not count as having left the end.
  await deck.resize(...SIZES[0])
  await latest.click()
  const row = deck.log.getByRole('button', { name: /^Bash/ })
  await row.click()
  await latest.click()
  await row.click()
  await expect.poll(() => latest.count()).toBe(0)
})

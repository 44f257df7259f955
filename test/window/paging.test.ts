// A log of several pages, of which the window at first has only the last.
import { expect } from 'vitest'
import { tool, wrote } from '../support/streams.js'
import { answered, typed, writeSession } from '../support/transcripts.js'
import { test as base } from '../support/window-test.js'

const turns = (from, to) =>
  Array.from({ length: to - from }, (_, n) => [typed(`Question ${from + n}.`), answered(`Answer ${from + n}.`)]).flat()

const test = base.extend({
  openSession: ({ open, sandbox }, use) =>
    use(async (...records) => {
      const sessionId = writeSession(sandbox, records)
      const deck = await open()
      await deck.ask({ type: 'open-session', sessionId })
      return deck
    }),
})

/** How far below the top of the log a text is drawn. Undefined while it is out of sight. */
const placeOf = (deck, text) =>
  deck.log.evaluate((log, wanted) => {
    const row = [...log.querySelectorAll('.log-row')].find(({ textContent }) => textContent.includes(wanted))
    const top = row && Math.round(row.getBoundingClientRect().top - log.getBoundingClientRect().top)
    return top > -row?.clientHeight && top < log.clientHeight ? top : undefined
  }, text)
const comesIntoSight = (deck, text) => expect.poll(() => placeOf(deck, text)).toBeDefined()
const scrollToTop = (deck) => deck.log.evaluate((log) => void (log.scrollTop = 0))

test('scrolling up brings earlier pages and holds the place, up to the first entry', async ({ openSession }) => {
  const deck = await openSession(turns(0, 800))
  await comesIntoSight(deck, 'Answer 799.')
  await scrollToTop(deck)
  await expect.poll(() => deck.log.evaluate((log) => log.scrollTop)).toBeGreaterThan(1_000)
  await expect.poll(() => placeOf(deck, 'Question 650.')).toBe(12)
  await expect.poll(() => scrollToTop(deck).then(() => placeOf(deck, 'Question 0.'))).toBeDefined()
})

test('a match in a page that was not sent is shown, and stays in place across a reload', async ({ openSession }) => {
  const deck = await openSession(turns(0, 800))
  await comesIntoSight(deck, 'Answer 799.')
  await deck.press('Control+f')
  await deck.page.keyboard.insertText('Answer 250.')
  await comesIntoSight(deck, 'Answer 250.')
  await deck.page.reload()
  await comesIntoSight(deck, 'Answer 250.')
})

test("a jump reaches a task's work in a page that was not sent", async ({ openSession }) => {
  const deck = await openSession(turns(0, 200), wrote('> Dig the bed', '- Sow'), turns(200, 800))
  await comesIntoSight(deck, 'Answer 799.')
  await deck.press('Control+t')
  await deck.overlay.getByRole('treeitem', { name: /Dig the bed/ }).press('Enter')
  await comesIntoSight(deck, 'Dig the bed')
  await comesIntoSight(deck, 'Question 200.')
})

test('pages that fold to less than a screen bring the ones before them', async ({ openSession }) => {
  const deck = await openSession(turns(0, 400), ...Array.from({ length: 900 }, () => tool('TaskList', {})))
  await comesIntoSight(deck, 'Answer 399.')
})

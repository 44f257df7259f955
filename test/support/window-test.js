import { expect } from 'vitest'
import { test as base } from './host.js'
import { openApp } from './window.js'

export const test = base.extend({
  /** Opens the app with these arguments. It is closed after the test, and must have logged no error. */
  open: async ({ sandbox }, use) => {
    const decks = []
    await use(async (...args) => decks[decks.push(await openApp(sandbox, args)) - 1])
    for (const deck of decks) await deck.close()
    expect(decks.flatMap(({ pageErrors }) => pageErrors)).toEqual([])
  },
  /** Opens the app with one agent, at work on this prompt. */
  openAgent: ({ open, sandbox }, use) => use((prompt, ...flags) => open(sandbox.project, '--prompt', prompt, ...flags)),
})

import { flushSync } from 'react-dom'

/** An element of the selected agent, and never its like in an agent beside that. */
export const inSelectedAgent = (selector: string) =>
  document.querySelector<HTMLElement>(`.agent[data-selected] ${selector}`)

/** A watched agent has no prompt, so its log takes the focus. */
export const focusPrompt = () => (inSelectedAgent('[data-prompt]') ?? inSelectedAgent('.log'))?.focus()

/** Until its terminal is there, the shell's panel has the focus. */
export const isInShell = () => Boolean(document.activeElement?.matches('.shell, .shell .xterm *'))

/** Draws a change at once, so that the focus can go to what it leaves on screen. */
export function refocusAfter(change: () => void): void {
  flushSync(change)
  focusPrompt()
}

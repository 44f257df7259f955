import { flushSync } from 'react-dom'

/** A watched agent has no prompt, so its log takes the focus. */
export const focusPrompt = () => (document.getElementById('prompt') ?? document.getElementById('log'))?.focus()

/** Draws a change at once, so that the focus can go to what it leaves on screen. */
export function refocusAfter(change: () => void): void {
  flushSync(change)
  focusPrompt()
}

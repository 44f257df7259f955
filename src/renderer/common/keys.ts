import type { KeyboardEvent } from 'react'
import { plainKeyOf } from './key-press'

/**
 * Runs the handler for an unmodified key, if there is one, and marks the key as used.
 * A letter is named in lower case. A handler returns false to leave the key to the browser.
 */
export function onKeys(event: KeyboardEvent, handlers: Record<string, (() => unknown) | undefined>): void {
  const key = plainKeyOf(event.nativeEvent)
  if (key === undefined || event.nativeEvent.isComposing || event.defaultPrevented) return
  const handler = handlers[key] ?? handlers[event.key]
  if (handler && handler() !== false) event.preventDefault()
}

/** The item `step` places on from `index`, going round at the ends. */
export function stepThrough<T>(items: T[], index: number, step: number): T | undefined {
  return items.at((index + step) % items.length)
}

/** A ref for the item that the arrows have moved to. */
export const reveal = (element: HTMLElement | null) => void element?.scrollIntoView({ block: 'nearest' })

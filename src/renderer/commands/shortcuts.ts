import { useEffect } from 'react'
import { focusPrompt } from '../common/focus'
import { keysOf, matches } from './bindings'
import { ALL_COMMANDS, isAvailable, type Command } from './commands'

export function commandFor(event: KeyboardEvent): Command | undefined {
  const isMeant = (command: Command) => keysOf(command).some((key) => matches(event, key)) && isAvailable(command)
  return ALL_COMMANDS.find(isMeant)
}

/** Typing while the focus is on the log or a button is meant for the prompt. */
function isStrayTyping({ key, target, ctrlKey, metaKey }: KeyboardEvent): boolean {
  const focused = target as Element
  if (focused.closest('input, textarea, [role=dialog], [data-request], .shell')) return false
  if (ctrlKey || metaKey) return key === 'v'
  return key.length === 1 && !(key === ' ' && focused.closest('button, select, summary'))
}

function onKeyDown(event: KeyboardEvent): void {
  // A key that closed a dialog, a menu or an input method has done its job. Above all, it must not interrupt.
  if (event.defaultPrevented || event.isComposing || document.querySelector('dialog[open]')) return
  const command = commandFor(event)
  if (!command) return isStrayTyping(event) ? focusPrompt() : undefined
  event.preventDefault()
  if (!event.repeat || command.repeats) command.run(event)
}

export function useShortcuts(): void {
  useEffect(() => {
    addEventListener('keydown', onKeyDown)
    return () => removeEventListener('keydown', onKeyDown)
  }, [])
}

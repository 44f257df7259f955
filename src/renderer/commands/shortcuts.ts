import { useEffect } from 'react'
import { focusPrompt } from '../common/focus'
import { isMac, matches, typesCharacter } from '../common/key-press'
import { currentSettings } from '../state/settings'
import { keysOf } from './bindings'
import { ALL_COMMANDS, isAvailable, type Command } from './commands'

const PASTE_KEYS = ['$mod+v', '$mod+Shift+v', 'Shift+Insert']

/** In a Mac's text field, Ctrl+T swaps two characters. It is ours where there are none, or if the person has bound it. */
function isTransposing(event: KeyboardEvent): boolean {
  if (!isMac() || !matches(event, 'Control+t')) return false
  const { target } = event
  const isField =
    target instanceof HTMLTextAreaElement || (target instanceof HTMLInputElement && target.type === 'text')
  const isChosen = Object.values(currentSettings().keys).flat().includes('Control+t')
  return isField && target.value !== '' && !target.closest('.xterm') && !isChosen
}

export function commandFor(event: KeyboardEvent): Command | undefined {
  if (isTransposing(event)) return undefined
  const isMeant = (command: Command) => keysOf(command).some((key) => matches(event, key)) && isAvailable(command)
  return ALL_COMMANDS.find(isMeant)
}

/** Typing while the focus is on the log or a button is meant for the prompt. */
function isStrayTyping(event: KeyboardEvent): boolean {
  const focused = event.target as Element
  if (focused.closest('input, textarea, [role=dialog], [data-request], .shell')) return false
  if (PASTE_KEYS.some((key) => matches(event, key))) return true
  return typesCharacter(event) && !(event.key === ' ' && focused.closest('button, select, summary'))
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

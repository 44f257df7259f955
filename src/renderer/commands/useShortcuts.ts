import { useEffect } from 'react'
import { matchKeyBindingPress, parseKeybinding } from 'tinykeys'
import { COMMANDS, type Command } from './commands'

function matches(event: KeyboardEvent, binding: string): boolean {
  // On a layout with no Latin letters, a letter means the key in that letter's usual place.
  const isLatin = /^[\x20-\x7e]+$/.test(event.key)
  const wanted = isLatin ? binding : binding.replace(/\+([a-z])$/, (_, letter: string) => `+Key${letter.toUpperCase()}`)
  return parseKeybinding(wanted).some((press) => matchKeyBindingPress(event, press))
}

function runShortcut(event: KeyboardEvent): void {
  // A key that closed a dialog, a menu or an input method has done its job. Above all, it must not interrupt.
  if (event.defaultPrevented || event.isComposing || document.querySelector('dialog[open]')) return
  const command = Object.values<Command>(COMMANDS).find(({ keys }) => keys.some((key) => matches(event, key)))
  if (!command) return
  event.preventDefault()
  if (!event.repeat || command.repeats) command.run(event)
}

export function useShortcuts(): void {
  useEffect(() => {
    addEventListener('keydown', runShortcut)
    return () => removeEventListener('keydown', runShortcut)
  }, [])
}

import type { Terminal } from '@xterm/xterm'
import { commandFor } from '../commands/shortcuts'

/** What Claude Code, like readline, takes for a new line within a message. */
const META_RETURN = '\x1b\r'

/** Whether xterm should handle a key. One that it does not goes on to the app and the browser. */
export function isForTerminal(event: KeyboardEvent, terminal: Terminal): boolean {
  const { type, code, key, ctrlKey, shiftKey, altKey, metaKey, isComposing } = event
  if (isComposing) return true
  if (commandFor(event)) return false

  if (key === 'Enter' && shiftKey && !ctrlKey && !altKey && !metaKey) {
    if (type === 'keydown') terminal.input(META_RETURN)
    event.preventDefault()
    return false
  }
  if (ctrlKey && shiftKey && code === 'KeyC') {
    if (type === 'keydown' && terminal.hasSelection()) void navigator.clipboard.writeText(terminal.getSelection())
    event.preventDefault()
    return false
  }
  // The browser pastes on Ctrl+Shift+V, and xterm takes that paste.
  return !(ctrlKey && shiftKey && code === 'KeyV')
}

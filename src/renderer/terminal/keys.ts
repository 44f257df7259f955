import type { Terminal } from '@xterm/xterm'
import { commandFor } from '../commands/shortcuts'
import { isMac, matches } from '../common/key-press'

/** What Claude Code, like readline, takes for a new line within a message. */
const NEW_LINE = { 'Shift+Enter': '\x1b\r' }

/** A Mac's keys for editing text, as the readline keys that do the same. xterm sends nothing that a shell knows for them. */
const ON_MAC = {
  ...NEW_LINE,
  'Alt+ArrowLeft': '\x1bb',
  'Alt+ArrowRight': '\x1bf',
  'Alt+Delete': '\x1bd',
  'Meta+ArrowLeft': '\x01',
  'Meta+ArrowRight': '\x05',
  'Meta+Backspace': '\x15',
  'Meta+Delete': '\x0b',
}

/** What we send for a key in xterm's place, if anything. */
export function inputFor(event: KeyboardEvent, platform?: string): string | undefined {
  const inputs = isMac(platform) ? ON_MAC : NEW_LINE
  return Object.entries(inputs).find(([binding]) => matches(event, binding, platform))?.[1]
}

function actionFor(event: KeyboardEvent, terminal: Terminal): (() => unknown) | undefined {
  const input = inputFor(event)
  if (input) return () => terminal.input(input)
  if (matches(event, 'Control+Shift+c'))
    return () => terminal.hasSelection() && navigator.clipboard.writeText(terminal.getSelection())
  if (isMac() && matches(event, 'Meta+ArrowUp')) return () => terminal.scrollToTop()
  if (isMac() && matches(event, 'Meta+ArrowDown')) return () => terminal.scrollToBottom()
  return undefined
}

/** Whether xterm should handle a key. One that it does not goes on to the app and the browser. */
export function isForTerminal(event: KeyboardEvent, terminal: Terminal): boolean {
  if (event.isComposing) return true
  if (commandFor(event)) return false
  const action = actionFor(event, terminal)
  // The browser pastes on Ctrl+Shift+V, and xterm takes that paste.
  if (!action) return !matches(event, 'Control+Shift+v')
  if (event.type === 'keydown') action()
  event.preventDefault()
  return false
}

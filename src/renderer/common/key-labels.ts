// How a key is written: for the reader, and for Electron's menu.
import { isMac, SIGNS } from './key-press'

const NAMES: Record<string, string> = {
  ' ': 'Space',
  Escape: 'Esc',
  ArrowLeft: '←',
  ArrowRight: '→',
  ArrowUp: '↑',
  ArrowDown: '↓',
}
const PC_NAMES: Record<string, string> = { ...NAMES, $mod: 'Ctrl', Control: 'Ctrl', Delete: 'Del' }
const MAC_NAMES: Record<string, string> = { ...NAMES, Enter: '↩', Tab: '⇥', Backspace: '⌫', Delete: '⌦' }
/** In the order in which a Mac writes them. */
const MAC_MODIFIERS = { Control: '⌃', Alt: '⌥', Shift: '⇧', Meta: '⌘', $mod: '⌘' }

/** A key that is bound by its place is named by what a US keyboard has there. */
const plainName = (part: string) =>
  part.length === 1 ? part.toUpperCase() : (SIGNS[part] ?? part.replace(/^(Digit|Key)/, ''))

/** "Ctrl Shift P", or on a Mac "⇧⌘P". */
export function bindingLabel(binding: string, platform?: string): string {
  const parts = binding.split('+')
  if (!isMac(platform)) return parts.map((part) => PC_NAMES[part] ?? plainName(part)).join(' ')
  if (binding === 'Delete') return '⌘⌫'
  const key = parts.pop() ?? ''
  const held = Object.entries(MAC_MODIFIERS).flatMap(([name, sign]) => (parts.includes(name) ? sign : []))
  return [...held, MAC_NAMES[key] ?? plainName(key)].join('')
}

export function acceleratorFor(binding: string): string {
  const nameOf = (part: string) => (part === '$mod' ? 'CommandOrControl' : plainName(part).replace(/^Arrow/, ''))
  return binding.split('+').map(nameOf).join('+')
}

// Which keys a command has now, and how they are written.
import { matchKeyBindingPress, parseKeybinding } from 'tinykeys'
import { isLiveTerminal } from '../../core/agent/status'
import { isInShell } from '../common/focus'
import { currentSettings } from '../state/settings'
import { selectedAgent } from '../state/host-state'
import type { Command } from './commands'

const KEY_NAMES: Record<string, string> = {
  Control: 'Ctrl',
  Escape: 'Esc',
  ArrowLeft: '←',
  ArrowRight: '→',
  ArrowUp: '↑',
  ArrowDown: '↓',
}

/** Keys that are bound by their place, with what a US keyboard has there. */
const SIGNS: Record<string, string> = {
  Backquote: '`',
  Minus: '-',
  Equal: '=',
  BracketLeft: '[',
  BracketRight: ']',
  Backslash: '\\',
  Semicolon: ';',
  Quote: "'",
  Comma: ',',
  Period: '.',
  Slash: '/',
}

export const isMac = () => window.taskdeck.platform === 'darwin'

export const boundKeys = ({ id, keys, fixedLabel }: Command) =>
  fixedLabel ? keys : (currentSettings().keys[id] ?? keys)

/** In a terminal, Ctrl and a letter belong to Claude Code and readline, so ours take Shift. That form works everywhere. */
export function formsOf(binding: string, isInTerminal = false): string[] {
  if (isMac() || !/^\$mod\+[a-z]$/.test(binding)) return [binding]
  const shifted = binding.replace('+', '+Shift+')
  return isInTerminal ? [shifted] : [binding, shifted]
}

export function keysOf(command: Command): string[] {
  const isInTerminal = isLiveTerminal(selectedAgent()?.info) || isInShell()
  return boundKeys(command).flatMap((binding) => formsOf(binding, isInTerminal))
}

export function matches(event: KeyboardEvent, binding: string): boolean {
  // On a layout with no Latin letters, a letter means the key in that letter's usual place.
  const isLatin = /^[\x20-\x7e]+$/.test(event.key)
  const wanted = isLatin ? binding : binding.replace(/\+([a-z])$/, (_, letter: string) => `+Key${letter.toUpperCase()}`)
  return parseKeybinding(wanted).some((press) => matchKeyBindingPress(event, press))
}

function partsOf(binding: string, nameOf: (part: string) => string | undefined): string[] {
  return binding
    .split('+')
    .map(
      (part) => nameOf(part) ?? (part.length === 1 ? part.toUpperCase() : (SIGNS[part] ?? part.replace(/^Digit/, ''))),
    )
}

export function bindingLabel(binding: string): string {
  return partsOf(binding, (part) => (part === '$mod' ? (isMac() ? '⌘' : 'Ctrl') : KEY_NAMES[part])).join(' ')
}

/** Empty for a command that has no key. */
export const keyLabel = (command: Command) => bindingLabel(command.fixedLabel ?? keysOf(command)[0] ?? '')

export const tooltipOf = (command: Command) =>
  [command.title, keyLabel(command) && `(${keyLabel(command)})`].join(' ').trim()

/** In Electron's notation, for the menu to show. */
export function acceleratorOf(command: Command): string | undefined {
  const [binding] = keysOf(command)
  const nameOf = (part: string) => (part === '$mod' ? 'CommandOrControl' : /^Arrow(.+)/.exec(part)?.[1])
  return binding && partsOf(binding, nameOf).join('+')
}

// Which keys a command has now.
import { isLiveTerminal } from '../../core/agent/status'
import { isInShell } from '../common/focus'
import { acceleratorFor, bindingLabel } from '../common/key-labels'
import { isMac } from '../common/key-press'
import { currentSettings } from '../state/settings'
import { selectedAgent } from '../state/host-state'
import type { Command } from './commands'

export const defaultKeys = ({ keys, macKeys }: Command, platform?: string) => (isMac(platform) && macKeys) || keys

/** A key that the person has given to one command is no other's default, even if a later release makes it so. */
export function boundKeys(command: Command): string[] {
  if (command.fixedLabel) return defaultKeys(command)
  const chosen = currentSettings().keys
  const isFree = (key: string) => !Object.values(chosen).some((keys) => keys.includes(key))
  return chosen[command.id] ?? defaultKeys(command).filter(isFree)
}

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

/** Empty for a command that has no key. */
export const keyLabel = (command: Command) => bindingLabel(command.fixedLabel ?? keysOf(command)[0] ?? '')

/** `words`, and then the command's key in brackets if it has one. */
export const withKey = (words: string, command: Command) =>
  keyLabel(command) ? `${words} (${keyLabel(command)})` : words

export const tooltipOf = (command: Command) => withKey(command.title, command)

/** In Electron's notation, for the menu to show. */
export function acceleratorOf(command: Command): string | undefined {
  const [binding] = keysOf(command)
  return binding && acceleratorFor(binding)
}

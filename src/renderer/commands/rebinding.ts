import { bindingLabel } from '../common/key-labels'
import { isChord, isMac, latinKeyOf, matches, typesCharacter } from '../common/key-press'
import { changeSettings, currentSettings } from '../state/settings'
import { boundKeys, defaultKeys, formsOf } from './bindings'
import { ALL_COMMANDS, type Command } from './commands'
import { reservedUseOf } from './reserved-keys'

export const isModifier = ({ key }: KeyboardEvent) => /^(Control|Shift|Alt|AltGraph|Meta|CapsLock|Dead)$/.test(key)

function keyOf(event: KeyboardEvent): string {
  const { code, shiftKey, altKey } = event
  const key = latinKeyOf(event)
  if (/^[a-z]$/.test(key)) return key
  // What a sign's key types depends on the layout and the modifiers, but its place does not.
  return key.length > 1 || (!shiftKey && !altKey && /^[!-'*,-~]$/.test(key)) ? key : code
}

function bindingOf(event: KeyboardEvent): string {
  const { ctrlKey, metaKey, altKey, shiftKey } = event
  const modifiers = isMac() ? { $mod: metaKey, Control: ctrlKey } : { $mod: ctrlKey, Meta: metaKey }
  const held = Object.entries({ ...modifiers, Alt: altKey, Shift: shiftKey }).flatMap(([name, is]) => (is ? name : []))
  return [...held, keyOf(event)].join('+')
}

function refusalOf(command: Command, event: KeyboardEvent, binding: string): string | undefined {
  const { key, code, ctrlKey } = event
  if (typesCharacter(event) || (!isChord(event) && !/^F\d+$/.test(key)))
    return `That key types or moves. Hold ${isMac() ? '⌘ or ⌃' : 'Ctrl or Alt'} with it, or use a function key.`
  const shifted = new KeyboardEvent('keydown', { key, code, ctrlKey, shiftKey: true })
  for (const form of formsOf(binding)) {
    const press = form === binding ? event : shifted
    const isAmong = (bindings: string[]) => bindings.some((other) => matches(press, other))
    const owner = ALL_COMMANDS.find(
      (other) => other !== command && isAmong(boundKeys(other).flatMap((its) => formsOf(its))),
    )
    const use = owner ? `"${owner.title}"` : reservedUseOf(press)
    const why = form === binding ? '' : ', which it would be in a terminal,'
    if (use) return `${bindingLabel(form)}${why} is taken by ${use}.`
  }
  return undefined
}

export function bind({ id }: Command, bindings: string[]): void {
  void changeSettings({ keys: { ...currentSettings().keys, [id]: bindings } })
}

/** Gives a command the key that was pressed. Returns why not, if it cannot have it. */
export function rebind(command: Command, event: KeyboardEvent): string | undefined {
  const binding = bindingOf(event)
  const refusal = refusalOf(command, event, binding)
  // `Control+t` is the same press as `$mod+t`, but takes no Shift in a terminal.
  const usual = defaultKeys(command).find((key) => matches(event, key))
  if (!refusal) bind(command, [usual ?? binding])
  return refusal
}

import { changeSettings, currentSettings } from '../state/settings'
import { bindingLabel, boundKeys, formsOf, isMac, matches } from './bindings'
import { ALL_COMMANDS, type Command } from './commands'

const CARET_KEYS = ['$mod', '$mod+Shift', ...(isMac() ? ['Alt', 'Alt+Shift'] : [])].map(
  (held) => `${held}+(Arrow.*|Backspace|Delete|Insert|Home|End)`,
)
const RESERVED: [bindings: string[], use: string][] = [
  [['$mod+([acvxyz])', '$mod+Shift+([cvz])', ...CARET_KEYS], 'editing text'],
  [['$mod+(-|=|0|q)', '$mod+Shift+([ri]|Equal)', 'F11', 'Alt+F4'], 'the window'],
]

export const isModifier = ({ key }: KeyboardEvent) => /^(Control|Shift|Alt|AltGraph|Meta|CapsLock|Dead)$/.test(key)

function keyOf({ key, code, shiftKey, altKey }: KeyboardEvent): string {
  if (/^[a-z]$/i.test(key)) return key.toLowerCase()
  if (/^Key[A-Z]$/.test(code) && !/^[\x20-\x7e]$/.test(key)) return code.slice(3).toLowerCase()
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
  const { key, code, ctrlKey, metaKey, altKey } = event
  if (!ctrlKey && !metaKey && !altKey && !/^F\d+$/.test(key))
    return `That key types or moves. Hold ${bindingLabel('$mod')} or Alt with it, or use a function key.`
  const shifted = new KeyboardEvent('keydown', { key, code, ctrlKey, shiftKey: true })
  for (const form of formsOf(binding)) {
    const isAmong = (bindings: string[]) => bindings.some((other) => matches(form === binding ? event : shifted, other))
    const owner = ALL_COMMANDS.find(
      (other) => other !== command && isAmong(boundKeys(other).flatMap((its) => formsOf(its))),
    )
    const use = owner ? `"${owner.title}"` : RESERVED.find(([bindings]) => isAmong(bindings))?.[1]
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
  const usual = command.keys.find((key) => matches(event, key))
  if (!refusal) bind(command, [usual ?? binding])
  return refusal
}

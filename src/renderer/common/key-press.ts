// What a key press means, whatever the keyboard's layout.
import { matchKeyBindingPress, parseKeybinding } from 'tinykeys'

export const isMac = (platform = window.taskdeck.platform) => platform === 'darwin'

/** What a US keyboard types in each place that has a sign. */
export const SIGNS: Record<string, string> = {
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

/**
 * The places where Hebrew, Greek and Cyrillic layouts type an ASCII sign. Any other such sign means itself, since Dvorak
 * and AZERTY also have signs where a US keyboard has letters.
 */
const DISPLACED_SIGNS = new Set(['KeyQ /', 'KeyQ ;', "KeyW '", 'Slash .'])
const ASCII = /^[\x20-\x7e]+$/
const NAMED_KEY = /^[A-Z][A-Za-z\d]+$/

/** AltGr types a character, although Windows may report it as Ctrl and Alt. */
const isByAltGraph = (event: KeyboardEvent) => event.getModifierState('AltGraph') && !NAMED_KEY.test(event.key)

/** Whether Ctrl, Alt or Cmd is held, other than as AltGr. */
export const isChord = (event: KeyboardEvent) =>
  event.metaKey || ((event.ctrlKey || event.altKey) && !isByAltGraph(event))

/** Whether the press puts a character into a text field. On a Mac, Option is what AltGr is elsewhere. */
export function typesCharacter(event: KeyboardEvent, platform?: string): boolean {
  const isByOption = isMac(platform) && !event.ctrlKey && !event.metaKey
  return event.key !== '' && !NAMED_KEY.test(event.key) && (isByOption || !isChord(event))
}

/**
 * `event.key`, with a letter in lower case. Where the layout has another script, it is what a US keyboard has in that
 * place. A Latin layout keeps its own arrangement.
 */
export function latinKeyOf(event: KeyboardEvent): string {
  const { key, code, keyCode } = event
  if (/^[a-z]$/i.test(key)) return key.toLowerCase()
  if (isByAltGraph(event)) return key
  const letter = /^Key([A-Z])$/.exec(code)?.[1]
  const inPlace = letter?.toLowerCase() ?? SIGNS[code] ?? key
  // The legacy code stays that of the letter where Shift gives a sign or a dead key, as on Arabic and Greek layouts.
  if (ASCII.test(key)) return DISPLACED_SIGNS.has(`${code} ${key}`) || keyCode === letter?.charCodeAt(0) ? inPlace : key
  // Only a digit stands for a digit: a Thai letter in that row must not answer a request.
  if (/^\p{Nd}$/u.test(key)) return /^Digit(\d)$/.exec(code)?.[1] ?? key
  if (letter && isChord(event)) return inPlace
  return !/\p{Script=Latin}/u.test(key) && (letter || /[\p{L}\p{M}]/u.test(key)) ? inPlace : key
}

/** For the keys that need no modifier, and undefined for a chord. Most Macs have no Delete key, so ⌘⌫ stands for it. */
export function plainKeyOf(event: KeyboardEvent, platform?: string): string | undefined {
  if (isMac(platform) && matches(event, '$mod+Backspace', platform)) return 'Delete'
  return isChord(event) ? undefined : latinKeyOf(event)
}

/** `binding` is in the notation of tinykeys, where `$mod` is Cmd on macOS and Ctrl elsewhere. */
export function matches(event: KeyboardEvent, binding: string, platform?: string): boolean {
  if (isByAltGraph(event)) return false
  const held = { Control: event.ctrlKey, Alt: event.altKey, Shift: event.shiftKey, Meta: event.metaKey }
  const getModifierState = (name: string) => held[name as keyof typeof held] === true
  const [press] = parseKeybinding(binding.replace('$mod', isMac(platform) ? 'Meta' : 'Control'))
  const fits = (key: string) =>
    press !== undefined && matchKeyBindingPress({ key, code: event.code, getModifierState } as KeyboardEvent, press)
  return fits(event.key) || fits(latinKeyOf(event))
}

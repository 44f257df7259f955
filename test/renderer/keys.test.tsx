import { render, screen } from '@testing-library/react'
import { afterEach, describe, expect, test } from 'vitest'
import { DEFAULT_SETTINGS } from '../../src/core/settings/defaults'
import { request } from '../support/render.js'
import { boundKeys, defaultKeys } from '../../src/renderer/commands/bindings'
import { ALL_COMMANDS, COMMANDS } from '../../src/renderer/commands/commands'
import { rebind } from '../../src/renderer/commands/rebinding'
import { reservedUseOf } from '../../src/renderer/commands/reserved-keys'
import { acceleratorFor, bindingLabel } from '../../src/renderer/common/key-labels'
import { latinKeyOf, matches, plainKeyOf, SIGNS } from '../../src/renderer/common/key-press'
import { onKeys } from '../../src/renderer/common/keys'
import { useHostState } from '../../src/renderer/state/host-state'
import { inputFor } from '../../src/renderer/terminal/keys'

const PLATFORMS = ['linux', 'win32', 'darwin']

function press(key, code = key, held = '', keyCode = 0) {
  const [ctrlKey, altKey, shiftKey, metaKey, modifierAltGraph] = ['Control', 'Alt', 'Shift', 'Meta', 'Graph'].map(
    (name) => held.includes(name),
  )
  return new KeyboardEvent('keydown', {
    key,
    code,
    keyCode,
    ctrlKey,
    altKey,
    shiftKey,
    metaKey,
    modifierAltGraph,
    bubbles: true,
  })
}
const modOf = (platform) => (platform === 'darwin' ? 'Meta' : 'Control')

afterEach(() => {
  window.taskdeck.platform = 'linux'
  useHostState.setState({ settings: DEFAULT_SETTINGS })
})

describe('layouts', () => {
  test.for([
    ['Russian', 'м', 'KeyV', 'v'],
    ['Russian', 'М', 'KeyV', 'v'],
    ['Russian', 'б', 'Comma', ','],
    ['Russian', '.', 'Slash', '/'],
    ['Greek', 'ω', 'KeyV', 'v'],
    ['Greek', ';', 'KeyQ', 'q'],
    ['Hebrew', 'ה', 'KeyV', 'v'],
    ['Hebrew', "'", 'KeyW', 'w'],
    ['Hebrew', '/', 'KeyQ', 'q'],
    ['Arabic', 'لا', 'KeyB', 'b'],
    ['Hindi', 'ि', 'KeyF', 'f'],
    ['Persian', '۱', 'Digit1', '1'],
    ['Thai', 'ภ', 'Digit4', 'ภ'],
    ['Dvorak', 'k', 'KeyV', 'k'],
    ['Dvorak', ',', 'KeyW', ','],
    ['Dvorak', "'", 'KeyQ', "'"],
    ['AZERTY', 'a', 'KeyQ', 'a'],
    ['AZERTY', ',', 'KeyM', ','],
    ['AZERTY', 'é', 'Digit2', 'é'],
    ['German', 'ü', 'BracketLeft', 'ü'],
    ['Turkish F', 'ğ', 'KeyE', 'ğ'],
  ])('on %s, %s at %s means %s', ([, key, code, meant]) => {
    expect(latinKeyOf(press(key, code))).toBe(meant)
  })

  test.for(PLATFORMS)('a shortcut follows the letter, or else the place, on %s', (platform) => {
    const isPressed = (binding, key, code, shift = '', keyCode = 0) =>
      matches(press(key, code, modOf(platform) + shift, keyCode), binding, platform)
    expect([
      isPressed('$mod+v', 'м', 'KeyV'),
      isPressed('$mod+,', 'б', 'Comma'),
      isPressed('$mod+v', 'v', 'Period'),
      isPressed('$mod+Shift+v', '{', 'KeyV', 'Shift', 86),
      isPressed('$mod+Shift+w', 'Dead', 'KeyW', 'Shift', 87),
    ]).not.toContain(false)
    expect([
      isPressed('$mod+v', 'k', 'KeyV', '', 75),
      isPressed('$mod+w', ',', 'KeyW', '', 188),
      isPressed('$mod+v', 'М', 'KeyV', 'Shift'),
    ]).not.toContain(true)
  })

  test('AltGr types, and is no shortcut', () => {
    expect(matches(press('ć', 'KeyC', 'Control Alt Graph', 67), '$mod+Alt+c', 'win32')).toBe(false)
    expect(matches(press('c', 'KeyC', 'Control Alt', 67), '$mod+Alt+c', 'win32')).toBe(true)
    expect(plainKeyOf(press('/', 'KeyQ', 'Control Alt Graph', 81), 'win32')).toBe('/')
  })

  test("a view's single keys work in any script, and never in a chord", () => {
    const pressed = []
    render(<button onKeyDown={(event) => onKeys(event, { a: () => pressed.push(event.key) })} />)
    for (const event of [press('ф', 'KeyA'), press('A', 'KeyA'), press('q', 'KeyA'), press('α', 'KeyA', 'Control')])
      screen.getByRole('button').dispatchEvent(event)
    expect(pressed).toEqual(['ф', 'A'])
  })
})

test.for(PLATFORMS)("no default key on %s is another's, or the system's", (platform) => {
  const bindings = ALL_COMMANDS.flatMap((command) => defaultKeys(command, platform))
  const faults = bindings.flatMap((binding) => {
    const parts = binding.replace('$mod', modOf(platform)).replace('(Digit[1-9])', 'Digit3').split('+')
    const key = parts.pop()
    const event = press(SIGNS[key] ?? key, key, parts.join())
    const owners = bindings.filter((other) => matches(event, other, platform))
    return owners.length !== 1 || reservedUseOf(event, platform) ? binding : []
  })
  // A Mac's text field has Ctrl+T whenever it has any text.
  expect(faults).toEqual(platform === 'darwin' ? ['Control+t'] : [])
})

test.for([
  ['$mod+Shift+p', 'Ctrl Shift P', '⇧⌘P', 'CommandOrControl+Shift+P'],
  ['Control+Backquote', 'Ctrl `', '⌃`', 'Control+`'],
  ['Alt+KeyL', 'Alt L', '⌥L', 'Alt+L'],
  ['$mod+Enter', 'Ctrl Enter', '⌘↩', 'CommandOrControl+Enter'],
  ['Delete', 'Del', '⌘⌫', 'Delete'],
])('%s is written %s, and on a Mac %s', ([binding, onPc, onMac, accelerator]) => {
  expect(PLATFORMS.map((platform) => bindingLabel(binding, platform))).toEqual([onPc, onPc, onMac])
  expect(acceleratorFor(binding)).toBe(accelerator)
})

describe('on a Mac', () => {
  test.for([
    [press('h', 'KeyH', 'Meta'), '⌘H is taken by macOS.'],
    [press('m', 'KeyM', 'Meta'), '⌘M is taken by macOS.'],
    [press('q', 'KeyQ', 'Meta'), '⌘Q is taken by macOS.'],
    [press('`', 'Backquote', 'Meta'), '⌘` is taken by macOS.'],
    [press('Tab', 'Tab', 'Meta'), '⌘⇥ is taken by macOS.'],
    [press('e', 'KeyE', 'Control'), '⌃E is taken by editing text.'],
    [press('ArrowLeft', 'ArrowLeft', 'Alt'), '⌥← is taken by editing text.'],
    [press('@', 'KeyL', 'Alt'), 'That key types or moves. Hold ⌘ or ⌃ with it, or use a function key.'],
  ])('rebinding refuses: $1', ([event, why]) => {
    window.taskdeck.platform = 'darwin'
    expect(rebind(COMMANDS.demo, event)).toBe(why)
    expect(request).not.toHaveBeenCalled()
  })

  test('stored keys keep working, even one that has since become a default', () => {
    window.taskdeck.platform = 'darwin'
    useHostState.setState({ settings: { ...DEFAULT_SETTINGS, keys: { newAgent: ['$mod+t'], find: ['Alt+p'] } } })
    expect([boundKeys(COMMANDS.newAgent), boundKeys(COMMANDS.tasks)]).toEqual([['$mod+t'], ['Control+t']])
    expect(matches(press('π', 'KeyP', 'Alt'), boundKeys(COMMANDS.find)[0])).toBe(true)
  })

  test('⌘⌫ is Delete, and the editing keys reach a terminal as readline knows them', () => {
    const onEach = (read, event) => PLATFORMS.map((platform) => read(event, platform))
    expect(onEach(plainKeyOf, press('Backspace', 'Backspace', 'Meta'))).toEqual([undefined, undefined, 'Delete'])
    expect(onEach(inputFor, press('ArrowLeft', 'ArrowLeft', 'Alt'))).toEqual([undefined, undefined, '\x1bb'])
    expect(onEach(inputFor, press('Enter', 'Enter', 'Shift'))).toEqual(['\x1b\r', '\x1b\r', '\x1b\r'])
  })
})

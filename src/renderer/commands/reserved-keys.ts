// The keys that no command may be given, since something else has them.
import { isMac, matches } from '../common/key-press'

type Reserved = [use: string, bindings: string[]][]

const caretKeys = (...modifiers: string[]) =>
  modifiers
    .flatMap((held) => [held, `${held}+Shift`])
    .map((held) => `${held}+(Arrow.*|Backspace|Delete|Insert|Home|End)`)

const ON_PC: Reserved = [
  ['editing text', ['$mod+([acvxyz])', '$mod+Shift+([cvz])', ...caretKeys('$mod')]],
  ['the window', ['$mod+(-|=|0|q)', '$mod+Shift+(i|Equal)', 'F11', 'Alt+F4']],
]
const ON_MAC: Reserved = [
  [
    'editing text',
    [
      '$mod+([acvxz])',
      '$mod+Shift+([vz])',
      'Control+([abdefhklnoptvy])',
      'Control+Shift+([abefnpv])',
      'Control+Alt+([bf])',
      ...caretKeys('$mod', 'Alt'),
    ],
  ],
  ['the window', ['$mod+(-|=|0)', '$mod+Shift+(w|Equal)', '$mod+Alt+i', '$mod+Control+f']],
  [
    'macOS',
    [
      '$mod+([hmq]|Tab|Space|Backquote)',
      '$mod+Shift+(q|Tab|Backquote|Slash|Digit[345])',
      '$mod+Alt+([dhm]|Escape|Space)',
      '$mod+Control+([dq]|Space)',
      'Control+(Arrow.*|Space)',
      'F11',
    ],
  ],
]

/** What has this key, if anything does. */
export function reservedUseOf(event: KeyboardEvent, platform?: string): string | undefined {
  const reserved = isMac(platform) ? ON_MAC : ON_PC
  return reserved.find(([, bindings]) => bindings.some((binding) => matches(event, binding, platform)))?.[0]
}

// The editors with a window of their own, and how each is told of a file and a line.

export interface EditorForm {
  /** Arguments, with placeholders. */
  here: string[]
  /** The arguments for a file that the editor reaches through ssh. */
  far?: (machine: string, file: string, line: number) => string[]
}

const VS_CODE: EditorForm = {
  here: ['--goto', '{file}:{line}'],
  far: (machine, file, line) => ['--remote', `ssh-remote+${machine}`, '--goto', `${file}:${line}`],
}
const ZED: EditorForm = {
  here: ['{file}:{line}'],
  // Zed's manual gives this address no line.
  far: (machine, file) => [`ssh://${machine}${file.split('/').map(encodeURIComponent).join('/')}`],
}
const LINE_FLAG: EditorForm = { here: ['--line', '{line}', '{file}'] }
const PLUS_LINE: EditorForm = { here: ['+{line}', '{file}'] }

const named = (names: string, form: EditorForm) => names.split(' ').map((name) => [name, form] as const)

/** By program, in the order in which they are looked for. */
export const KNOWN_EDITORS = new Map([
  ...named('code cursor windsurf codium code-insiders', VS_CODE),
  ...named('zed zeditor', ZED),
  ...named('subl', { here: ['{file}:{line}'] }),
  ...named('idea webstorm pycharm goland clion rider phpstorm rubymine kate', LINE_FLAG),
  ...named('gvim mvim gedit', PLUS_LINE),
])

export const formOf = (program: string) =>
  KNOWN_EDITORS.get(program.replace(/^.*[\\/]/, '').replace(/\.(exe|cmd|bat|sh)$/i, ''))

import spawn from 'cross-spawn'

/** The half of cross-spawn that works out what to start. Its types leave it out. */
interface Parser {
  _parse(
    program: string,
    args: string[],
  ): { command: string; args: string[]; options: { windowsVerbatimArguments?: true } }
}

/** On Windows, npm installs `claude` as a `.cmd` file, which only `cmd.exe` can start. Elsewhere nothing changes. */
export function ptyCommand(program: string, args: string[]): [program: string, args: string[] | string] {
  const parsed = (spawn as unknown as Parser)._parse(program, args)
  if (!parsed.options.windowsVerbatimArguments) return [parsed.command, parsed.args]
  // `cmd.exe` would take a line break for the end of the command. As one string, node-pty quotes nothing again.
  return [parsed.command, parsed.args.join(' ').replace(/[\r\n]+/g, ' ')]
}

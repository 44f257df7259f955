import spawn from 'cross-spawn'
import type { Environment } from './environment'
import { isBatchFile, realCommand, windowsLine, type Command } from './programs'

/** The half of cross-spawn that works out what to start. Its types leave it out. */
interface Parser {
  _parse(program: string, args: string[]): { command: string; args: string[] }
}

/** On Windows the arguments are one string, since node-pty's own quoting splits a word that begins and ends with a quote. */
export function ptyCommand(
  command: Command,
  env: Environment,
  platform = process.platform,
): [program: string, args: string[] | string] {
  const [program, args] = realCommand(command, env, platform)
  if (platform !== 'win32') return [program, args]
  if (!isBatchFile(program)) return [program, windowsLine(args)]
  const throughCmd = (spawn as unknown as Parser)._parse(program, args)
  return [throughCmd.command, throughCmd.args.join(' ')]
}

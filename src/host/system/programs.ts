// What to hand the system, so that a program gets its arguments unchanged. Only Windows needs any help.
import { existsSync, readFileSync } from 'node:fs'
import { delimiter, dirname, extname, isAbsolute, join, resolve } from 'node:path'
import { plural } from '../../core/text'
import { pathName, type Environment } from './environment'

export type Command = [program: string, args: string[]]

/** The longest command line that Windows takes, and that `cmd.exe` does. Each is less some room for quoting. */
const MAX_LINE = 32_000
const MAX_BATCH_LINE = 8_000
const EXTENSIONS = ['.exe', '.com', '.cmd', '.bat']

/** The last line of the `.cmd` that npm writes for a package's program, or for its script. */
const SHIM_CALL = /^(?:endLocal & .* & ("%_prog%"))? *"%dp0%\\([^"%]+)" +%\*$/
/** Its other lines. A file with any more is someone's own wrapper, which must run. */
const SHIM_FRAME =
  /^(@ECHO off|GOTO start|:find_dp0|SET dp0=%~dp0|EXIT \/b|:start|SETLOCAL|CALL :find_dp0|IF EXIST "%dp0%\\node\.exe" \(|SET "_prog=(%dp0%\\node\.exe|node)"|SET PATHEXT=%PATHEXT:;\.JS;=;%|\) ELSE \(|\))$/

export const isBatchFile = (program: string) => /\.(cmd|bat)$/i.test(program)

/** Unlike Windows itself, this never looks in the current folder, which may not be trusted. */
export function findOnWindowsPath(name: string, env: Environment): string | undefined {
  const folders = (env[pathName(env)] ?? '').replaceAll('"', '').split(delimiter).filter(isAbsolute)
  const names = EXTENSIONS.includes(extname(name).toLowerCase()) ? [name] : EXTENSIONS.map((ending) => name + ending)
  return folders.flatMap((folder) => names.map((file) => join(folder, file))).find((path) => existsSync(path))
}

function throughNode(script: string, env: Environment, folder = dirname(script)): Command | undefined {
  const node = [join(folder, 'node.exe'), findOnWindowsPath('node.exe', env)].find((path) => path && existsSync(path))
  return node ? [node, [script]] : undefined
}

function behindShim(shim: string, env: Environment): Command | undefined {
  const lines = readFileSync(shim, 'utf8')
    .trim()
    .split(/\s*\n\s*/)
  const [, byNode, path] = SHIM_CALL.exec(lines.pop() ?? '') ?? []
  if (!path || !lines.every((line) => SHIM_FRAME.test(line))) return undefined
  const target = resolve(dirname(shim), ...path.split('\\'))
  return byNode ? throughNode(target, env, dirname(shim)) : [target, []]
}

/** Throws unless `cmd.exe` can take the line. It would run what comes before a line break, and drop the rest unsaid. */
export function checkLineForCmd(line: string, what: string, nextStep: string): void {
  if (/[\r\n]/.test(line)) throw new Error(`${what} runs in cmd.exe, which takes no line break. ${nextStep}`)
  if (line.length > MAX_BATCH_LINE)
    throw new Error(`${what} runs in cmd.exe, which takes at most ${plural(MAX_BATCH_LINE, 'character')}. ${nextStep}`)
}

/** Goes past npm's `.cmd` to the program behind it. Throws, with the cause, if the arguments cannot reach the program. */
export function realCommand([name, args]: Command, env: Environment, platform = process.platform): Command {
  if (platform !== 'win32') return [name, args]
  const found = /[\\/]/.test(name) ? name : (findOnWindowsPath(name, env) ?? name)
  const isThere = isAbsolute(found) && existsSync(found)
  const behind = isBatchFile(found) ? behindShim : /\.[cm]?js$/i.test(found) ? throughNode : undefined
  const [program, first] = (isThere && behind?.(found, env)) || [found, []]
  const command: Command = [program, [...first, ...args]]
  const line = windowsLine(command.flat())
  if (isBatchFile(program)) checkLineForCmd(line, program, 'Name the program that it starts instead.')
  if (line.length > MAX_LINE)
    throw new Error(`Windows takes at most ${plural(MAX_LINE, 'character')} in a command line. Shorten the prompt.`)
  return command
}

/** Takes what `realCommand` gave. cross-spawn would hand an unknown name to `cmd.exe`, and fail only after it has started. */
export function checkProgramExists(program: string, folder: string, platform = process.platform): void {
  if (platform === 'win32' && !['', ...EXTENSIONS].some((ending) => existsSync(resolve(folder, program + ending))))
    throw Object.assign(new Error(`${program} was not found`), { code: 'ENOENT' })
}

/** Quotes each word as a Windows program reads it back. A backslash is special only before a quote. */
export const windowsLine = (words: string[]) =>
  words
    .map((word) =>
      /^[^\s"]+$/.test(word) ? word : `"${word.replace(/(\\*)("|$)/g, '$1$1$2').replaceAll('"', '\\"')}"`,
    )
    .join(' ')

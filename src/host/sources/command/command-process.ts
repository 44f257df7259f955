import { once } from 'node:events'
import spawn from 'cross-spawn'
import type { OwnCommand } from '../../../core/launch/wiring'
import { environmentForAgents, isFromTerminal, type Environment } from '../../system/environment'
import { withLoginPath } from '../../system/login-shell'
import { errorCode, whyFileFailed } from '../../system/file-errors'
import { checkFolder } from '../../system/folders'
import { readPaced } from '../../system/paced-output'
import { rootOf, TREE_VARIABLE } from '../../system/process-tree'
import { guard } from '../../system/watchdog'

export interface CommandLaunch {
  folder: string
  /** A line for the system's shell, or a program and its arguments. */
  command: string | string[]
  env: Environment
  mark: string
  own: OwnCommand
}

export interface CommandListener {
  stdout(bytes: Uint8Array): void
  stderr(bytes: Uint8Array): void
  exit(exit: { code: number | null; signal: string | null }): void
}

export interface RunningCommand {
  /** Ends it and all that it started. */
  stop(): Promise<void>
}

/** Rejects, with the cause, if the program cannot start. */
export async function runCommand(
  { folder, command, env: appEnv, mark, own }: CommandLaunch,
  listener: CommandListener,
): Promise<RunningCommand> {
  await checkFolder(folder)
  const inherited = environmentForAgents(appEnv)
  const found = isFromTerminal(inherited) ? inherited : await withLoginPath(inherited)
  // Into a pipe, Python would hold its lines back until it has 8 KB of them.
  const env = { PYTHONUNBUFFERED: '1', ...found, PWD: folder, [TREE_VARIABLE]: mark }
  const [program = '', ...args] = [command].flat()
  const options = { cwd: folder, env, shell: typeof command === 'string', detached: process.platform !== 'win32' }
  const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] })
  await once(child, 'spawn').catch((error: unknown) => {
    throw new Error(
      `${program} cannot be run: ${errorCode(error) === 'ENOENT' ? 'there is no such program' : whyFileFailed(error)}.`,
    )
  })
  const read = Promise.all([
    readPaced(child, child.stdout, (bytes) => listener.stdout(bytes)),
    readPaced(child, child.stderr, (bytes) => listener.stderr(bytes)),
  ])
  child.on('close', (code, signal) => void read.then(() => listener.exit({ code, signal })))
  return { stop: guard(own, mark, rootOf(child)) }
}

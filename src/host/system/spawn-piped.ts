import { spawn } from 'node:child_process'
import { once } from 'node:events'
import crossSpawn from 'cross-spawn'
import type { OwnCommand } from '../../core/launch/wiring'
import type { Exit } from '../../core/log/problems'
import type { Environment } from './environment'
import { readPaced } from './paced-output'
import type { Started } from './process-slot'
import { rootOf } from './process-tree'
import { checkLineForCmd, checkProgramExists, realCommand, type Command } from './programs'
import { guard } from './watchdog'

export interface PipedLaunch {
  /** A line for the system's shell, or a program and its arguments. */
  command: string | string[]
  folder: string
  env: Environment
  /** The value of `TREE_VARIABLE` in `env`. */
  mark: string
  own: OwnCommand
  takesInput?: boolean
}

export interface PipeListener {
  stdout: (bytes: Buffer) => void
  stderr: (bytes: Buffer) => void
  /** Comes after the last of its output. */
  exit: (exit: Omit<Exit, 'stderr'>) => void
}

/** Starts a program in a process group of its own, under a watchdog. Rejects if it cannot start. */
export async function spawnPiped(
  { command, folder, env, mark, own, takesInput }: PipedLaunch,
  listener: PipeListener,
  platform = process.platform,
): Promise<Started & { write(text: string): void; endInput(): void }> {
  const [program = '', ...args] = [command].flat()
  const shell = typeof command === 'string'
  if (shell && platform === 'win32') checkLineForCmd(command, 'The command', 'Put it in a script.')
  const words: Command = shell ? [program, args] : realCommand([program, args], env, platform)
  if (!shell) checkProgramExists(words[0], folder, platform)
  // On Windows, cross-spawn takes a shell's exit with 1 for a missing program, and then reports no exit at all.
  const child = (shell ? spawn : crossSpawn)(...words, {
    cwd: folder,
    env,
    shell,
    // The host has no console, so Windows would open one for each child.
    windowsHide: true,
    detached: platform !== 'win32',
    stdio: [takesInput ? 'pipe' : 'ignore', 'pipe', 'pipe'],
  })
  await once(child, 'spawn')
  const read = Promise.all([
    readPaced(child, child.stdout, listener.stdout),
    readPaced(child, child.stderr, listener.stderr),
  ])
  // A write to a dying process fails; its exit is what gets reported.
  child.stdin?.on('error', () => {})
  child.on('close', (code, signal) => void read.then(() => listener.exit({ code, signal })))
  return {
    write: (text) => child.stdin?.write(text),
    endInput: () => child.stdin?.end(),
    stop: guard(own, mark, rootOf(child)),
  }
}

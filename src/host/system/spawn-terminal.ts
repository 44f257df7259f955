import { constants } from 'node:os'
import type * as NodePty from '@lydell/node-pty'
import type { Exit } from '../../core/log/problems'
import type { Environment } from './environment'
import type { Child } from './process-tree'
import { ptyCommand } from './pty-command'
import type { Pty, Screen } from './screen'

const LINES_SHOWN_OF_A_CRASH = 8
const RESET = '\x1bc'
/** These describe the terminal that Taskdeck was started from, not ours. */
const OUTER_TERMINAL =
  /^(TERM_PROGRAM.*|TERM_SESSION_ID|TMUX.*|STY|COLUMNS|LINES|KITTY_.*|ITERM_.*|WT_SESSION|VTE_VERSION)$/

/** On Windows, node-pty reports an exit a second or more late. Meanwhile the id is free, and a resize throws. */
type WindowsPty = NodePty.IPty & {
  _agent?: { exitCode?: number; inSocket: { destroy(): void }; _conoutSocketWorker: { dispose(): void } }
}

export interface TerminalCommand {
  program: string
  args: string[]
  folder: string
  env: Environment
  /** Sees each input first. What it returns true for does not reach the program. */
  intercepts?: (input: string) => boolean
}

/** Runs a program in a pseudo-terminal that draws on `screen`. `ended` is given the exit only if the program failed. */
function spawnTerminal(
  { spawn }: typeof NodePty,
  { program, args, folder, env, intercepts }: TerminalCommand,
  screen: Screen,
  ended: (failure?: Exit) => void,
): Child {
  const inherited = Object.fromEntries(Object.entries(env).filter(([name]) => !OUTER_TERMINAL.test(name)))
  const pty = spawn(...ptyCommand([program, args], env), {
    name: 'xterm-256color',
    cwd: folder,
    env: { ...inherited, COLORTERM: 'truecolor' },
    ...screen.size,
  })
  let hasExited = false
  const { _agent: onWindows } = pty as WindowsPty
  const isAlive = () => !hasExited && onWindows?.exitCode === undefined
  const input: Pty = {
    write: (data) => void (intercepts?.(data) || pty.write(data)),
    resize: (columns, rows) => void (isAlive() && pty.resize(columns, rows)),
    pause: () => pty.pause(),
    resume: () => pty.resume(),
  }
  screen.pty = input
  screen.hasTypedText = false
  screen.print(RESET)
  pty.onData((data) => screen.print(data))
  pty.onExit(({ exitCode, signal }) => {
    hasExited = true
    // Only `kill` frees the thread and the pipe that a terminal has there.
    onWindows?._conoutSocketWorker.dispose()
    onWindows?.inSocket.destroy()
    if (screen.pty === input) screen.pty = undefined
    if (exitCode === 0 && !signal) return ended()
    const name = Object.entries(constants.signals).find(([, number]) => number === signal)?.[0] ?? null
    void screen.lastLines(LINES_SHOWN_OF_A_CRASH).then((stderr) => ended({ code: exitCode, signal: name, stderr }))
  })
  // Never `pty.kill`: on Windows it throws if given a signal, and may end an id that has been reused.
  return { pid: pty.pid, isAlive, onExit: (listener) => void pty.onExit(listener) }
}

/** Gives `spawnTerminal`. Its library is loaded late, so that a machine with no prebuilt binary can still run conversations. */
export const loadTerminals = async () => spawnTerminal.bind(undefined, await import('@lydell/node-pty'))

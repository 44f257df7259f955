import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { resolve } from 'node:path'
import { messageOf, oneLine } from '../core/text'
import { isFromTerminal } from '../host/system/environment'
import { checkFolder } from '../host/system/folders'
import { usersEnvironment } from '../host/system/login-shell'
import { worktreeFolder } from '../host/git/checkout'
import { tabToWatch } from '../host/tabs/new-tabs'
import { dataFolderOf, whyCannotOpen } from '../host/storage/data-folder'
import { isPackagedIn } from './app-arguments'
import { ARGUMENTS_VARIABLE, EXIT_UNREADABLE, EXIT_USAGE, type WindowInvocation } from './arguments'
import { electronProgram, hasDisplay, installerIn, LIBRARY_ADVICE } from './electron-program'
import { findSandboxProblem, sandboxSwitches, type SandboxProblem } from './sandbox'

/** How Chromium ends itself on a fatal error. */
const ABORTS = ['SIGTRAP', 'SIGABRT', 'SIGILL']
const LOADER_FAILED = 127
const NOTIFY_LIMIT_MS = 3_000

function fail(message: string, status = 1): number {
  console.error(`taskdeck: ${oneLine(message)}`)
  return status
}

/** A mistake is better told in the terminal than in a window that opens for it. */
async function check(invocation: WindowInvocation): Promise<void> {
  if (invocation.type === 'watch')
    await tabToWatch(invocation.target, process.cwd(), await usersEnvironment(process.env))
  if (invocation.type !== 'start' || invocation.host) return
  await checkFolder(resolve(invocation.folder))
  if (invocation.worktree)
    await worktreeFolder(resolve(invocation.folder), invocation.worktree, await usersEnvironment(process.env))
}

/** npm may have been told to run no install scripts, or the download may have failed then. */
function fetchElectron(appFolder: string): string | undefined {
  spawnSync(process.execPath, [installerIn(appFolder)], { stdio: ['ignore', 2, 2] })
  return electronProgram()
}

function explain({ cause, fix }: SandboxProblem): number {
  // From a menu, nobody reads standard error.
  const notice = ['Taskdeck cannot start', `${cause} Run taskdeck doctor in a terminal for the fix.`]
  if (!isFromTerminal(process.env)) spawnSync('notify-send', notice, { stdio: 'ignore', timeout: NOTIFY_LIMIT_MS })
  console.error(`\ntaskdeck: the window cannot open. ${cause} Run this once, and start Taskdeck again:\n\n${fix}\n`)
  return 1
}

/** Runs the app until it ends, and resolves to its exit status. `asked` are the user's switches for Chromium. */
export async function openWindow(
  appFolder: string,
  invocation: WindowInvocation,
  args: string[],
  asked: string[],
): Promise<number> {
  try {
    await check(invocation)
  } catch (error) {
    return fail(messageOf(error), invocation.type === 'watch' ? EXIT_UNREADABLE : EXIT_USAGE)
  }
  if (!hasDisplay()) return fail('the window needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set.')
  const fault = whyCannotOpen(dataFolderOf(process.env))
  if (fault) return fail(fault)
  const program = electronProgram() ?? fetchElectron(appFolder)
  if (!program) return fail('the window needs Electron, and that could not be installed.')

  try {
    const switches = [...sandboxSwitches(), ...asked]
    const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env
    env[ARGUMENTS_VARIABLE] = JSON.stringify(args)
    const app = spawn(program, isPackagedIn(appFolder) ? switches : [...switches, appFolder], { env, stdio: 'inherit' })
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => app.kill(signal))
    const [status, signal] = (await once(app, 'exit')) as [number | null, string | null]
    const isSandboxed = !switches.includes('--no-sandbox') && !env.ELECTRON_DISABLE_SANDBOX
    const problem = isSandboxed && ABORTS.includes(signal ?? '') && (await findSandboxProblem(program))
    if (problem) return explain(problem)
    if (status === LOADER_FAILED && process.platform === 'linux')
      return fail(`the window lacks a library. ${LIBRARY_ADVICE}`, status)
    return status === 0 ? 0 : fail('the app ended abnormally. taskdeck doctor may say why.', status ?? 1)
  } catch (error) {
    return fail(messageOf(error))
  }
}

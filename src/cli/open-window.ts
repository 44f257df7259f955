import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { resolve } from 'node:path'
import { messageOf, oneLine } from '../core/text'
import { checkFolder } from '../host/system/folders'
import { worktreeFolder } from '../host/git/checkout'
import { tabToWatch } from '../host/tabs/new-tabs'
import { dataFolderOf, whyCannotOpen } from '../host/storage/data-folder'
import { ARGUMENTS_VARIABLE, EXIT_UNREADABLE, EXIT_USAGE, type WindowInvocation } from './arguments'
import { electronProgram, hasDisplay, installerIn } from './electron-program'

function fail(message: string, status = 1): number {
  console.error(`taskdeck: ${oneLine(message)}`)
  return status
}

/** A mistake is better told in the terminal than in a window that opens for it. */
async function check(invocation: WindowInvocation): Promise<void> {
  if (invocation.type === 'watch') await tabToWatch(invocation.target, process.cwd(), process.env)
  if (invocation.type !== 'start' || invocation.host) return
  await checkFolder(resolve(invocation.folder))
  if (invocation.worktree) await worktreeFolder(resolve(invocation.folder), invocation.worktree, process.env)
}

/** npm may have been told to run no install scripts, or the download may have failed then. */
function fetchElectron(appFolder: string): string | undefined {
  spawnSync(process.execPath, [installerIn(appFolder)], { stdio: ['ignore', 2, 2] })
  return electronProgram()
}

/** Runs the app until it ends, and resolves to its exit status. */
export async function openWindow(appFolder: string, invocation: WindowInvocation, args: string[]): Promise<number> {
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
    // Chromium refuses to sandbox itself as root.
    const switches = process.getuid?.() === 0 ? ['--no-sandbox'] : []
    const isPackaged = /\.asar[\\/]?$/.test(appFolder)
    const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env
    env[ARGUMENTS_VARIABLE] = JSON.stringify(args)
    const app = spawn(program, isPackaged ? switches : [...switches, appFolder], { env, stdio: 'inherit' })
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => app.kill(signal))
    const [status] = (await once(app, 'exit')) as [number | null]
    return status === 0 ? 0 : fail('the app ended abnormally. taskdeck doctor may say why.', status ?? 1)
  } catch (error) {
    return fail(messageOf(error))
  }
}

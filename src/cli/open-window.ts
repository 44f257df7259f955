import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createRequire } from 'node:module'
import { resolve } from 'node:path'
import { messageOf, oneLine } from '../core/text'
import { checkFolder } from '../host/folders'
import { tabToWatch } from '../host/new-tabs'
import { ARGUMENTS_VARIABLE, EXIT_UNREADABLE, EXIT_USAGE, type WindowInvocation } from './arguments'

function fail(message: string, status = 1): number {
  console.error(`taskdeck: ${oneLine(message)}`)
  return status
}

function electronProgram(): string {
  try {
    // Under Node, the package exports the path of its program.
    return createRequire(import.meta.url)('electron') as string
  } catch {
    throw new Error('Electron is not installed. Run npm start once in the Taskdeck folder.')
  }
}

/** Runs the app until it ends, and resolves to its exit status. */
export async function openWindow(appFolder: string, invocation: WindowInvocation, args: string[]): Promise<number> {
  try {
    if (invocation.type === 'start') await checkFolder(resolve(invocation.folder))
    if (invocation.type === 'watch') await tabToWatch(invocation.target, process.cwd(), process.env)
  } catch (error) {
    return fail(messageOf(error), invocation.type === 'watch' ? EXIT_UNREADABLE : EXIT_USAGE)
  }
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env
  if (process.platform === 'linux' && !env.DISPLAY && !env.WAYLAND_DISPLAY) {
    return fail('the window needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set.')
  }

  try {
    // Chromium refuses to sandbox itself as root.
    const switches = process.getuid?.() === 0 ? ['--no-sandbox'] : []
    env[ARGUMENTS_VARIABLE] = JSON.stringify(args)
    const app = spawn(electronProgram(), [...switches, appFolder], { env, stdio: 'inherit' })
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => app.kill(signal))
    const [status] = (await once(app, 'exit')) as [number | null]
    return status ?? 1
  } catch (error) {
    return fail(messageOf(error))
  }
}

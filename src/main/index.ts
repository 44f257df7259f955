import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { app, dialog } from 'electron'
import { userArguments } from '../cli/app-arguments'
import { ARGUMENTS_VARIABLE, opensWindow, parseArguments, type WindowInvocation } from '../cli/arguments'
import { requestFor } from '../cli/window-request'
import { Hub } from '../client/hub/hub'
import { SMALL_NURSERY } from '../client/start-host'
import { parseJson, textsIn } from '../core/json'
import { messageOf } from '../core/text'
import { dataFolderOf, electronFolderIn, whyCannotOpen } from '../client/data-folder'
import { carryOut, openApp } from './app'
import { windowsAppId } from './notifications'
import { declarePageScheme } from './page'
import { handOverOrClaim, MAX_COMMAND_LINE_BYTES } from './single-instance'

const REFUSAL_SHOWN_MS = 12_000
const appFolder = fileURLToPath(new URL('../..', import.meta.url))

/** Blocks until the command is done, so that Electron never gets as far as needing a display. */
function leaveToCommand(args: string[]): void {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
  const script = join(appFolder, 'out', 'main', 'cli.cjs')
  app.exit(spawnSync(process.execPath, [script, ...args], { env, stdio: 'inherit' }).status ?? 1)
}

/** From a dock or a menu, nobody reads standard error. The box closes by itself, so that no script waits for it. */
async function refuseToStart(why: string): Promise<void> {
  console.error(`taskdeck: ${why}`)
  setTimeout(() => app.exit(1), REFUSAL_SHOWN_MS)
  await app.whenReady()
  await dialog.showMessageBox({ type: 'error', title: 'Taskdeck', message: 'Taskdeck cannot start.', detail: why })
  app.exit(1)
}

async function runApp(invocation: WindowInvocation): Promise<void> {
  const dataFolder = dataFolderOf(process.env)
  const fault = whyCannotOpen(dataFolder)
  if (fault) throw new Error(fault)
  app.setPath('userData', electronFolderIn(dataFolder))
  declarePageScheme()
  app.commandLine.appendSwitch('js-flags', SMALL_NURSERY)
  if (!app.requestSingleInstanceLock() && !(await handOverOrClaim(invocation))) return app.exit()

  if (process.platform === 'win32') app.setAppUserModelId(windowsAppId(!process.defaultApp, process.execPath))
  // The host starts while Electron does.
  const hub = new Hub({ appFolder, env: { ...process.env } })
  await app.whenReady()
  openApp(appFolder, dataFolder, hub)
  await hub.ready
  const request = requestFor(invocation, hub.info.settings)
  if (request) await carryOut(request, hub)
}

const fromCommand = process.env[ARGUMENTS_VARIABLE]
delete process.env[ARGUMENTS_VARIABLE]
const args = fromCommand ? textsIn(parseJson(fromCommand)) : userArguments(process.argv, !process.defaultApp)
const invocation = parseArguments(args)
const canHandOver = Buffer.byteLength(process.argv.join(' ')) <= MAX_COMMAND_LINE_BYTES

if (opensWindow(invocation) && canHandOver) runApp(invocation).catch((error) => refuseToStart(messageOf(error)))
else leaveToCommand(args)

import { spawnSync } from 'node:child_process'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { app } from 'electron'
import { opensWindow, parseArguments } from '../cli/arguments'
import { openApp, type Call } from './app'
import { userArguments } from './arguments'
import { declarePageScheme } from './page'

const buildFolder = fileURLToPath(new URL('..', import.meta.url))

/** Blocks until the command is done, so that Electron never gets as far as needing a display. */
function runWithoutWindow(args: string[]): void {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
  const cli = join(buildFolder, 'main', 'cli.js')
  app.exit(spawnSync(process.execPath, [cli, ...args], { env, stdio: 'inherit' }).status ?? 1)
}

function runWithWindow(call: Call): void {
  const dataFolder = resolve(process.env.TASKDECK_HOME || app.getPath('userData'))
  // The single-instance lock lives here too, so there is one window for each data folder.
  app.setPath('userData', join(dataFolder, 'electron'))
  if (!app.requestSingleInstanceLock(call)) return app.exit()

  declarePageScheme()
  const opened = app.whenReady().then(() => openApp(buildFolder, dataFolder))
  const take = (next: Call) => void opened.then((carryOut) => carryOut(next))
  take(call)
  app.on('second-instance', (_event, _argv, _cwd, handedOver) => take(handedOver as Call))
}

const args = userArguments(process.argv, !process.defaultApp)
const invocation = parseArguments(args)
if (opensWindow(invocation)) runWithWindow({ invocation, cwd: process.cwd(), env: { ...process.env } })
else runWithoutWindow(args)

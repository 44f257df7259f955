import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { app } from 'electron'
import { ARGUMENTS_VARIABLE, opensWindow, parseArguments } from '../cli/arguments'
import { parseJson, textsIn } from '../core/json'
import { dataFolderOf } from '../host/storage/data-folder'
import { openApp, ownCommand, type Call } from './app'
import { userArguments } from './arguments'
import { declarePageScheme } from './page'
import { claimOrHandOver, MAX_COMMAND_LINE_BYTES, onHandOver } from './single-instance'

const buildFolder = fileURLToPath(new URL('..', import.meta.url))

/** Blocks until the command is done, so that Electron never gets as far as needing a display. */
function leaveToCommand(args: string[]): void {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
  const { program, script } = ownCommand(buildFolder)
  app.exit(spawnSync(program, [script, ...args], { env, stdio: 'inherit' }).status ?? 1)
}

function runApp(call: Call): void {
  const dataFolder = dataFolderOf(process.env)
  // The single-instance lock lives here too, so there is one window for each data folder.
  app.setPath('userData', join(dataFolder, 'electron'))
  if (!claimOrHandOver(call)) return app.exit()

  declarePageScheme()
  // Windows shows notifications only for an app that has this. It matches `appId` in electron-builder.yml.
  if (process.platform === 'win32') app.setAppUserModelId('app.taskdeck')
  const opened = app.whenReady().then(() => openApp(buildFolder, dataFolder))
  const take = (next: Call) => void opened.then((carryOut) => carryOut(next))
  take(call)
  onHandOver((message) => take(message as Call))
}

const fromCommand = process.env[ARGUMENTS_VARIABLE]
delete process.env[ARGUMENTS_VARIABLE]
const args = fromCommand ? textsIn(parseJson(fromCommand)) : userArguments(process.argv, !process.defaultApp)
const invocation = parseArguments(args)
const canHandOver = Buffer.byteLength(process.argv.join(' ')) <= MAX_COMMAND_LINE_BYTES

if (opensWindow(invocation) && canHandOver) runApp({ invocation, cwd: process.cwd(), env: { ...process.env } })
else leaveToCommand(args)

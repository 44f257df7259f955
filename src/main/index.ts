import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { app, dialog } from 'electron'
import { ARGUMENTS_VARIABLE, opensWindow, parseArguments } from '../cli/arguments'
import { parseJson, textsIn } from '../core/json'
import { dataFolderOf, electronFolderIn, whyCannotOpen } from '../client/data-folder'
import { openApp, ownCommand } from './app'
import { userArguments } from './arguments'
import type { Call } from './calls'
import { declarePageScheme } from './page'
import { claimOrHandOver, MAX_COMMAND_LINE_BYTES, onHandOver } from './single-instance'

const REFUSAL_SHOWN_MS = 12_000
const buildFolder = fileURLToPath(new URL('..', import.meta.url))

/** Blocks until the command is done, so that Electron never gets as far as needing a display. */
function leaveToCommand(args: string[]): void {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
  const { program, script } = ownCommand(buildFolder)
  app.exit(spawnSync(program, [script, ...args], { env, stdio: 'inherit' }).status ?? 1)
}

/** From a dock or a menu, nobody reads standard error. The box closes by itself, so that no script waits for it. */
async function refuseToStart(why: string): Promise<void> {
  console.error(`taskdeck: ${why}`)
  setTimeout(() => app.exit(1), REFUSAL_SHOWN_MS)
  await app.whenReady()
  await dialog.showMessageBox({ type: 'error', title: 'Taskdeck', message: 'Taskdeck cannot start.', detail: why })
  app.exit(1)
}

function runApp(call: Call): void {
  const dataFolder = dataFolderOf(process.env)
  const fault = whyCannotOpen(dataFolder)
  if (fault) return void refuseToStart(fault)
  app.setPath('userData', electronFolderIn(dataFolder))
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

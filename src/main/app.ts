import { join, resolve } from 'node:path'
import type { BrowserWindow } from 'electron'
import type { WindowInvocation } from '../cli/arguments'
import { messageOf } from '../core/text'
import type { OwnCommand } from '../core/mcp/wiring'
import { startDemo } from '../host/demo'
import { tabToWatch } from '../host/new-tabs'
import type { Environment } from '../host/claude/environment'
import { Workspace } from '../host/workspace'
import { CHANNELS } from '../preload/channels'
import { answerWindow, pickLog } from './ipc'
import { installMenu } from './menu'
import { Notifier } from './notifications'
import { servePage } from './page'
import { guardQuitting } from './quitting'
import { bringToFront, createWindow, firstShown } from './window'

/** One run of `taskdeck`: the first, or a later one handed over to it. */
export interface Call {
  invocation: WindowInvocation
  cwd: string
  env: Environment
}

async function carryOut({ invocation, cwd, env }: Call, workspace: Workspace): Promise<void> {
  if (invocation.type === 'demo') await startDemo(workspace)
  if (invocation.type === 'watch') workspace.watch(await tabToWatch(invocation.target, cwd, env), env)
  if (invocation.type === 'run') workspace.run(cwd, invocation.command, env)
  if (invocation.type !== 'start') return
  const { folder, terminal, todos, list: listName, team: teams, prompt } = invocation
  const options = {
    folder: resolve(cwd, folder),
    taskTools: todos ? 'todos' : 'tasks',
    askForList: true,
    listName,
    teams,
  } as const
  await workspace.start(terminal ? 'terminal' : 'conversation', options, env, prompt)
}

function connectWorkspace(window: BrowserWindow, dataFolder: string, own: OwnCommand): Workspace {
  const isInView = (agentId: string) => window.isFocused() && workspace.selectedId === agentId
  const withdrawSeen = () => {
    if (workspace.selectedId && isInView(workspace.selectedId)) notifier.withdraw(workspace.selectedId)
  }
  const notifier = new Notifier((agentId) => {
    if (workspace.info.order.includes(agentId)) workspace.select(agentId)
    bringToFront(window)
  })
  const workspace: Workspace = new Workspace(
    dataFolder,
    process.env,
    own,
    {
      terminalOutput: (output) => window.isDestroyed() || window.webContents.send(CHANNELS.terminalOutput, output),
      changes: (batch) => {
        if (window.isDestroyed()) return
        window.webContents.send(CHANNELS.changes, batch)
        withdrawSeen()
      },
      attention: (attention) => {
        if (!isInView(attention.agentId)) notifier.show(attention)
      },
    },
    firstShown(window),
  )
  window.on('focus', withdrawSeen)
  return workspace
}

export const ownCommand = (buildFolder: string): OwnCommand => ({
  program: process.execPath,
  script: join(buildFolder, 'main', 'cli.cjs'),
})

/** Opens the window on a new workspace. Returns what carries out a call. */
export function openApp(buildFolder: string, dataFolder: string): (call: Call) => void {
  servePage(join(buildFolder, 'renderer'))
  const window = createWindow(join(buildFolder, 'preload', 'index.cjs'))
  const workspace = connectWorkspace(window, dataFolder, ownCommand(buildFolder))
  installMenu(() => void pickLog(window, workspace))
  answerWindow(window, workspace, guardQuitting(window, workspace))
  return (call) => {
    carryOut(call, workspace).catch((error: unknown) => workspace.addNotice(messageOf(error)))
    bringToFront(window)
  }
}

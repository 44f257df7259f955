import { join, resolve } from 'node:path'
import { Menu, nativeTheme, type BrowserWindow } from 'electron'
import type { WindowInvocation } from '../cli/arguments'
import { messageOf } from '../core/text'
import type { OwnCommand } from '../core/launch/wiring'
import { startDemo } from '../host/tabs/demo'
import { tabToWatch } from '../host/tabs/new-tabs'
import type { Environment } from '../host/system/environment'
import { Workspace } from '../host/server/host'
import { CHANNELS } from '../preload/channels'
import { logFaults } from './faults'
import { answerWindow } from './ipc'
import { Notifier } from './notifications'
import { servePage } from './page'
import { guardQuitting } from './quitting'
import { bringToFront, createWindow, firstShown, showTheme } from './window'
import { WindowPlace } from './window-place'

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
  const { folder, terminal, conversation, todos, list: listName, team: teams, worktree, prompt } = invocation
  const { launch, runAs } = workspace.settings.current
  // TodoWrite lists cannot be shared, so a flag that shares one beats that default.
  const mustShare = launch.taskTools === 'todos' && (listName ?? teams)
  const taskTools = todos ? 'todos' : mustShare ? 'tasks' : launch.taskTools
  const options = { ...launch, folder: resolve(cwd, folder), taskTools, listName, teams, worktree }
  if (invocation.trust) workspace.trust.set(options.folder, 'trusted')
  await workspace.start(terminal ? 'terminal' : conversation ? 'conversation' : runAs, options, env, prompt)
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
        const { theme } = workspace.settings.current
        if (theme !== nativeTheme.themeSource) showTheme(window, theme)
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
  // The page brings its own.
  Menu.setApplicationMenu(null)
  // The window comes first, so that its process starts while the tabs are read. Trouble waits for those.
  const place = new WindowPlace(dataFolder, {
    add: (trouble) => queueMicrotask(() => workspace.notices.add(trouble)),
    withdraw: (trouble) => workspace.notices.withdraw(trouble),
  })
  const window = createWindow(join(buildFolder, 'preload', 'index.cjs'), place.bounds)
  const workspace: Workspace = connectWorkspace(window, dataFolder, ownCommand(buildFolder))
  showTheme(window, workspace.settings.current.theme)
  logFaults(window, workspace)
  answerWindow(window, workspace, guardQuitting(window, workspace, place.follow(window)))
  return (call) => {
    carryOut(call, workspace).catch((error: unknown) => workspace.notices.add(messageOf(error)))
    bringToFront(window)
  }
}

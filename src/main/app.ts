import { join } from 'node:path'
import { app, Menu, nativeTheme, type BrowserWindow } from 'electron'
import icon from '../../resources/icon.png?asset'
import type { Hub } from '../client/hub/hub'
import { CHANNELS } from '../preload/channels'
import { logFaults } from './faults'
import { answerWindow } from './ipc'
import { Notifier } from './notifications'
import { servePage } from './page'
import { bringToFront, drawEye } from './presence'
import { guardQuitting } from './quitting'
import { createWindow, showTheme } from './window'
import { WindowPlace } from './window-place'

/** Carries out what a command line asked for. A refusal is shown in the window. */
export async function carryOut(request: unknown, hub: Hub): Promise<void> {
  const reply = await hub.forward(request)
  if ('error' in reply) hub.notices.add(reply.error)
}

/** Passes the hosts' messages on to the page, and acts on those that concern the desktop. */
function followHosts(window: BrowserWindow, hub: Hub): void {
  const inView = () => (window.isFocused() ? hub.info.selectedId : undefined)
  const withdrawSeen = () => notifier.withdraw(inView() ?? '')
  const notifier = new Notifier({
    goTo(agentId) {
      // The agent's tab may have been closed since, so a refusal is ignored.
      void hub.forward({ type: 'select', agentId })
      bringToFront(window)
    },
    drawEye: () => drawEye(window),
    showUnannounced: (agentIds) => window.isDestroyed() || window.webContents.send(CHANNELS.unannounced, agentIds),
  })
  showTheme(window, hub.info.settings.theme)
  hub.listeners.add((message) => {
    if (window.isDestroyed() || message.type === 'closing') return
    if (message.type === 'handed-over') return void carryOut(message.request, hub)
    if (message.type === 'terminal') return window.webContents.send(CHANNELS.terminalOutput, message.output)
    if (message.type === 'attention') return message.attention.agentId === inView() || notifier.show(message.attention)
    window.webContents.send(CHANNELS.changes, message.batch)
    if (!message.batch.changes.some(({ type }) => type === 'host-changed')) return
    withdrawSeen()
    const { theme } = hub.info.settings
    if (theme !== nativeTheme.themeSource) showTheme(window, theme)
  })
  window.on('focus', () => {
    window.flashFrame(false)
    withdrawSeen()
  })
}

export function openApp(appFolder: string, dataFolder: string, hub: Hub): void {
  servePage(join(appFolder, 'out', 'renderer'))
  // No stock menu: the page sends the entries for ours.
  Menu.setApplicationMenu(null)
  const place = new WindowPlace(dataFolder, hub.notices)
  const window = createWindow(join(appFolder, 'out', 'preload', 'index.cjs'), place.bounds)
  followHosts(window, hub)
  logFaults(window, hub)
  answerWindow(window, hub, guardQuitting(window, hub, place.follow(window)))
  app.on('second-instance', () => bringToFront(window))
  // A click on the Dock's icon.
  app.on('activate', () => bringToFront(window))
  // Outside a bundle of our own, macOS would show Electron's name and icon.
  app.setAboutPanelOptions({ applicationName: 'Taskdeck', applicationVersion: app.getVersion() })
  if (process.defaultApp) app.dock?.setIcon(icon)
}

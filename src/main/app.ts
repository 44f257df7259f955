import { join } from 'node:path'
import { Menu, nativeTheme, type BrowserWindow } from 'electron'
import type { HostClient } from '../client/host-client'
import { startHost } from '../client/start-host'
import type { OwnCommand } from '../core/launch/wiring'
import { messageOf } from '../core/text'
import { CHANNELS } from '../preload/channels'
import { carryOut, type Call } from './calls'
import { logFaults } from './faults'
import { answerWindow } from './ipc'
import { Notifier } from './notifications'
import { servePage } from './page'
import { guardQuitting } from './quitting'
import { bringToFront, createWindow, firstShown, showTheme } from './window'
import { WindowPlace } from './window-place'

/** Passes the host's messages on to the page, and acts on those that concern the desktop. */
function followHost(window: BrowserWindow, host: HostClient): void {
  const inView = () => (window.isFocused() ? host.info.selectedId : undefined)
  const withdrawSeen = () => notifier.withdraw(inView() ?? '')
  const notifier = new Notifier((agentId) => {
    // The agent's tab may have been closed since, so a refusal is ignored.
    void host.forward({ type: 'select', agentId })
    bringToFront(window)
  })
  const followTheme = (isFirst: boolean) => {
    const theme = host.info.settings?.theme
    if (theme && (isFirst || theme !== nativeTheme.themeSource)) showTheme(window, theme)
  }
  host.listeners.add((message) => {
    if (window.isDestroyed()) return
    if (message.type === 'terminal') return window.webContents.send(CHANNELS.terminalOutput, message.output)
    if (message.type === 'attention') return message.attention.agentId === inView() || notifier.show(message.attention)
    window.webContents.send(CHANNELS.changes, message.batch)
    withdrawSeen()
    followTheme(message.batch.number === 1)
  })
  window.on('focus', withdrawSeen)
}

export const ownCommand = (buildFolder: string): OwnCommand => ({
  program: process.execPath,
  script: join(buildFolder, 'main', 'cli.cjs'),
})

/** Opens the window on a new host. Returns a function that carries out a `Call`. */
export function openApp(buildFolder: string, dataFolder: string): (call: Call) => void {
  servePage(join(buildFolder, 'renderer'))
  // No stock menu: the page sends the entries for ours.
  Menu.setApplicationMenu(null)
  // The window comes first, so that its process starts while the tabs are read. Trouble with its place waits for the host.
  const place = new WindowPlace(dataFolder, {
    add: (text) => queueMicrotask(() => host.notify(text)),
    withdraw: (text) => void host.ask({ type: 'dismiss-notices', text }),
  })
  const window = createWindow(join(buildFolder, 'preload', 'index.cjs'), place.bounds)
  const host = startHost({ dataFolder, env: process.env, own: ownCommand(buildFolder), shown: firstShown(window) })
  followHost(window, host)
  logFaults(window, host)
  answerWindow(window, host, guardQuitting(window, host, place.follow(window)))
  return (call) => {
    carryOut(call, host).catch((error: unknown) => host.notify(messageOf(error)))
    bringToFront(window)
  }
}

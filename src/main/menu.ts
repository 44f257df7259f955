import { app, Menu, type BrowserWindow, type ContextMenuParams } from 'electron'
import type { MenuEntry } from '../core/protocol/bridge'
import { CHANNELS } from '../preload/channels'
import { menuTemplate } from './menu-template'
import { bringToFront } from './presence'

export function showMenu(window: BrowserWindow, entries: MenuEntry[]): void {
  const pick = ({ id, isForAgent }: MenuEntry) => {
    // A Mac's menu is there while the window is not. Nothing is done to an agent that was out of sight.
    const isAway = window.isMinimized() || !window.isVisible()
    if (isAway) bringToFront(window)
    if (!isAway || !isForAgent) window.webContents.send(CHANNELS.menuPick, id)
  }
  const reload = () => window.webContents.reloadIgnoringCache()
  const template = menuTemplate(entries, { platform: process.platform, version: app.getVersion(), pick, reload })
  Menu.setApplicationMenu(Menu.buildFromTemplate(template))
  const inDock = entries.filter(({ id }) => id === 'newAgent')
  app.dock?.setMenu(
    Menu.buildFromTemplate(
      inDock.map((entry) => ({
        label: entry.label,
        click: () => {
          bringToFront(window)
          pick(entry)
        },
      })),
    ),
  )
}

export function showContextMenu(window: BrowserWindow, { isEditable, selectionText }: ContextMenuParams): void {
  const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const)
  if (isEditable || selectionText) Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window })
}

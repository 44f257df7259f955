import { app, Menu, type BrowserWindow, type ContextMenuParams, type MenuItemConstructorOptions } from 'electron'
import type { MenuEntry } from '../core/protocol/bridge'

type Items = MenuItemConstructorOptions[]

const LINE = { type: 'separator' } as const
const EDITING: Items = [
  { role: 'undo' },
  { role: 'redo' },
  LINE,
  { role: 'cut' },
  { role: 'copy' },
  { role: 'paste' },
  { role: 'selectAll' },
]
const VIEWING: Items = [
  { role: 'resetZoom' },
  { role: 'zoomIn' },
  { role: 'zoomIn', accelerator: 'CommandOrControl+=', visible: false },
  { role: 'zoomOut' },
  LINE,
  { role: 'togglefullscreen' },
  { role: 'forceReload', label: 'Reload Window' },
  { role: 'toggleDevTools' },
]

/** The page's commands, among the system's own. The stock menu would take some of their keys, such as Ctrl+W. */
export function showMenu(entries: MenuEntry[], pick: (id: string) => void): void {
  const isMac = process.platform === 'darwin'
  // The page handles its keys itself: only it knows when one belongs to a terminal.
  const commands = (wanted: MenuEntry['menu']): Items =>
    entries.flatMap(({ menu, ...entry }) =>
      menu === wanted ? { ...entry, registerAccelerator: false, click: () => pick(entry.id) } : [],
    )
  const about: Items = [LINE, { label: `Taskdeck ${app.getVersion()}`, enabled: false }]
  // No label has a mnemonic: Alt and a letter belong to readline.
  const menus: Items = [
    ...(isMac ? [{ role: 'appMenu' } as const] : []),
    { label: 'File', submenu: [...commands('file'), ...(isMac ? [] : [LINE, { role: 'quit' } as const])] },
    { label: 'Edit', submenu: [...EDITING, LINE, ...commands('edit')] },
    { label: 'View', submenu: [...commands('view'), LINE, ...VIEWING] },
    { label: 'Agent', submenu: commands('agent') },
    { label: 'Tabs', submenu: commands('tabs') },
    ...(isMac ? [{ role: 'windowMenu' } as const] : []),
    { label: 'Help', role: 'help', submenu: [...commands('help'), ...(isMac ? [] : about)] },
  ]
  Menu.setApplicationMenu(Menu.buildFromTemplate(menus))
}

export function showContextMenu(window: BrowserWindow, { isEditable, selectionText }: ContextMenuParams): void {
  const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const)
  if (isEditable || selectionText) Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window })
}

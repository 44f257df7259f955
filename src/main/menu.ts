import { Menu, type BrowserWindow, type ContextMenuParams, type MenuItemConstructorOptions } from 'electron'

/** Agent and task keys belong to the page. The stock menu would take some of them, such as Ctrl+W. */
export function installMenu(openLog: () => void): void {
  const open = { id: 'open-log', label: 'Open Log…', click: openLog }
  const first: MenuItemConstructorOptions[] =
    process.platform === 'darwin'
      ? [{ role: 'appMenu' }, { label: 'File', submenu: [open] }]
      : [{ label: 'File', submenu: [open, { role: 'quit' }] }]
  const view: MenuItemConstructorOptions[] = [
    { role: 'resetZoom' },
    { role: 'zoomIn' },
    { role: 'zoomIn', accelerator: 'CommandOrControl+=', visible: false },
    { role: 'zoomOut' },
    { type: 'separator' },
    { role: 'togglefullscreen' },
    { role: 'forceReload', label: 'Reload Window' },
    { role: 'toggleDevTools' },
  ]
  Menu.setApplicationMenu(Menu.buildFromTemplate([...first, { role: 'editMenu' }, { label: 'View', submenu: view }]))
}

export function showContextMenu(window: BrowserWindow, { isEditable, selectionText }: ContextMenuParams): void {
  const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const)
  if (isEditable || selectionText) Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window })
}

import type { MenuItemConstructorOptions } from 'electron'
import type { MenuEntry } from '../core/protocol/bridge'

type Items = MenuItemConstructorOptions[]

interface MenuContext {
  platform: string
  version: string
  pick: (entry: MenuEntry) => void
  reload: () => void
}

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
const ZOOMING: Items = [
  { role: 'resetZoom' },
  { role: 'zoomIn' },
  { role: 'zoomIn', accelerator: 'CommandOrControl+=', visible: false },
  { role: 'zoomOut' },
]
const HIDING: Items = [{ role: 'hide' }, { role: 'hideOthers' }, { role: 'unhide' }]

/** The page's commands, among the system's own. The stock menu would take some of their keys, such as Ctrl+W. */
export function menuTemplate(entries: MenuEntry[], { platform, version, pick, reload }: MenuContext): Items {
  const isMac = platform === 'darwin'
  const settings = entries.filter(({ id }) => isMac && id === 'settings')
  // The page handles its keys itself: only it knows when one belongs to a terminal. macOS registers them in any case,
  // but gives the menu only those that the page leaves.
  const itemFor = (entry: MenuEntry) => {
    const { id, label, accelerator, enabled } = entry
    return { id, label, accelerator, enabled, registerAccelerator: false, click: () => pick(entry) }
  }
  const commands = (wanted: MenuEntry['menu']): Items =>
    entries.filter((entry) => entry.menu === wanted && !settings.includes(entry)).map(itemFor)

  const appMenu: Items = [
    { role: 'about' },
    LINE,
    ...settings.map((entry) => itemFor({ ...entry, label: `${entry.label}…` })),
    LINE,
    { role: 'services' },
    LINE,
    ...HIDING,
    LINE,
    { role: 'quit' },
  ]
  const leaving: Items = [LINE, isMac ? { role: 'close', accelerator: 'Shift+Command+W' } : { role: 'quit' }]
  const viewing: Items = [
    ...ZOOMING,
    LINE,
    { role: 'togglefullscreen' },
    // Not the stock item, whose key is that of a rewind.
    { label: 'Reload Window', click: reload },
    { role: 'toggleDevTools' },
  ]
  const about: Items = [LINE, { label: `Taskdeck ${version}`, enabled: false }]
  // No label has a mnemonic: Alt and a letter belong to readline.
  return [
    ...(isMac ? [{ label: 'Taskdeck', submenu: appMenu }] : []),
    { label: 'File', submenu: [...commands('file'), ...leaving] },
    { label: 'Edit', submenu: [...EDITING, LINE, ...commands('edit')] },
    { label: 'View', submenu: [...commands('view'), LINE, ...viewing] },
    { label: 'Agent', submenu: commands('agent') },
    { label: 'Tabs', submenu: commands('tabs') },
    ...(isMac ? [{ role: 'windowMenu' } as const] : []),
    { label: 'Help', role: 'help', submenu: [...commands('help'), ...(isMac ? [] : about)] },
  ]
}

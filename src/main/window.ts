import { BrowserWindow, nativeTheme, shell, type Rectangle } from 'electron'
import icon from '../../resources/icon.png?asset'
import type { Settings } from '../core/settings/schema'
import { isWebLink } from '../core/text'
import { showContextMenu } from './menu'
import { PAGE_URL } from './page'

/** A page that dies again this soon after a reload would only loop. */
const CRASH_LOOP_MS = 5_000

/** If the GPU process dies at startup, a page may never be told its size and stay blank. Only a resize tells it. */
async function ensurePageHasSize(window: BrowserWindow): Promise<void> {
  if ((await window.webContents.executeJavaScript('innerWidth')) !== 0) return
  const { width, height } = window.getBounds()
  window.setSize(width + 1, height)
}

export function createWindow(preload: string, bounds: Partial<Rectangle>): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Taskdeck',
    icon,
    ...bounds,
    minWidth: 560,
    minHeight: 420,
    autoHideMenuBar: true,
    webPreferences: {
      preload,
      sandbox: true,
      contextIsolation: true,
      // The spell checker downloads its dictionaries, and the app calls no server.
      spellcheck: false,
      // A terminal's program waits for the page to draw, even while the window is hidden.
      backgroundThrottling: false,
    },
  })

  const { webContents } = window
  webContents.session.setSpellCheckerLanguages([])
  webContents.session.setPermissionRequestHandler((_page, name, allow) => allow(name === 'clipboard-sanitized-write'))
  webContents.on('will-navigate', (event) => {
    if (event.url !== PAGE_URL) event.preventDefault()
  })
  webContents.setWindowOpenHandler(({ url }) => {
    if (isWebLink(url)) void shell.openExternal(url)
    return { action: 'deny' }
  })
  webContents.on('context-menu', (_event, place) => showContextMenu(window, place))

  // Agents live in the host, so a new page shows all that the dead one did.
  let lastCrash = 0
  webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason !== 'clean-exit' && Date.now() - lastCrash > CRASH_LOOP_MS) setImmediate(() => webContents.reload())
    lastCrash = Date.now()
  })

  // The window may close before the page answers.
  webContents.on('did-finish-load', () => void ensurePageHasSize(window).catch(() => {}))
  void window.loadURL(PAGE_URL)
  return window
}

export function showTheme(window: BrowserWindow, theme: Settings['theme']): void {
  nativeTheme.themeSource = theme
  // The page's own background, so that nothing flashes before it loads.
  window.setBackgroundColor(nativeTheme.shouldUseDarkColors ? '#14161a' : '#ffffff')
}

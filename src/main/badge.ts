import { app, nativeImage, type BrowserWindow } from 'electron'
import icon from '../../resources/icon.png?asset'
import type { Badge } from '../core/protocol/bridge'
import { plural } from '../core/text'

let shown = 0

/** Counts the agents that need you on the dock or taskbar icon. */
export function showBadge(window: BrowserWindow, { count, picture }: Badge, platform = process.platform): void {
  if (count === shown) return
  shown = count
  const image = picture ? nativeImage.createFromDataURL(picture) : null
  if (platform === 'win32') return window.setOverlayIcon(image, count ? `${plural(count, 'agent')} waiting` : '')
  app.setBadgeCount(count)
  // Only some docks on Linux draw a count. A plain taskbar shows the window's own icon.
  if (platform === 'linux') window.setIcon(image ?? icon)
}

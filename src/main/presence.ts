// Bringing the window before the user, and putting it away.
import { app, type BrowserWindow } from 'electron'

export function bringToFront(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore()
  window.show()
  window.focus()
}

/** Bounces the Dock's icon once, or flashes the taskbar's until the window has the focus. */
export function drawEye(window: BrowserWindow, platform: string = process.platform): void {
  if (window.isDestroyed() || window.isFocused()) return
  // On macOS a flash would bounce without end.
  if (platform === 'darwin') app.dock?.bounce('informational')
  else window.flashFrame(true)
}

/** On macOS, a window that is hidden while in full screen leaves a black screen behind. */
export function putAway(window: BrowserWindow, platform: string = process.platform): void {
  if (platform !== 'darwin' || !window.isFullScreen()) return window.hide()
  window.once('leave-full-screen', () => window.hide())
  window.setFullScreen(false)
}

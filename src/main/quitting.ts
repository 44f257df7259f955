import { setTimeout as delay } from 'node:timers/promises'
import { app, Notification, type BrowserWindow, type Event } from 'electron'
import type { Hub } from '../client/hub/hub'
import { endsWithWindow, keptRunningText } from '../core/agent/kept'
import { CHANNELS } from '../preload/channels'
import { asPlainText } from './notifications'
import { bringToFront, putAway } from './presence'

/** A host that hangs must not hold the window. Once it goes on, it sees that the window has gone, and ends the same agents. */
const PING_LIMIT_MS = 2_000
const LEAVE_LIMIT_MS = 10_000

/** Says so both in the terminal that the window was opened from and on the desktop, since there may be either. */
function tellWhatRunsOn(text: string | undefined): void {
  if (!text) return
  // The terminal may have gone, which can be why we quit.
  process.stdout.on('error', () => {}).write(`${text}\n`)
  new Notification({ title: 'Taskdeck has quit', body: asPlainText(text), silent: true }).show()
}

/** Makes every way of quitting end the agents that are not kept first. Returns a function that quits without asking. */
export function guardQuitting(
  window: BrowserWindow,
  hub: Hub,
  savePlace: () => Promise<void>,
  platform: string = process.platform,
): () => void {
  let phase: 'running' | 'ending agents' | 'done' = 'running'

  const quitNow = () => {
    if (phase !== 'running') return
    phase = 'ending agents'
    const saved = savePlace()
    putAway(window, platform)
    tellWhatRunsOn(keptRunningText(hub.agents))
    void Promise.all([saved, Promise.race([hub.leave(), delay(LEAVE_LIMIT_MS)])]).finally(() => {
      phase = 'done'
      app.quit()
    })
  }

  const askFirst = (event: Event) => {
    if (phase === 'done') return
    event.preventDefault()
    if (phase !== 'running') return
    // The reply comes after every change that the host still owes us.
    void Promise.race([hub.forward({ type: 'ping' }), delay(PING_LIMIT_MS)]).then(() => {
      if (phase !== 'running') return
      if (!hub.agents.some(endsWithWindow) || window.webContents.isCrashed()) return quitNow()
      bringToFront(window)
      window.webContents.send(CHANNELS.quitRequested)
    })
  }

  // A Mac app outlives its window: it stays in the Dock, and goes on counting and notifying, until it is quit.
  const hideInstead = (event: Event) => {
    if (phase === 'done') return
    event.preventDefault()
    putAway(window, platform)
  }

  window.on('close', platform === 'darwin' ? hideInstead : askFirst)
  app.on('before-quit', askFirst)
  // Electron sets its own handlers as it gets ready, so ours must come after.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, quitNow)
  return quitNow
}

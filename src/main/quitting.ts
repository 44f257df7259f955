import { app, type BrowserWindow, type Event } from 'electron'
import type { HostClient } from '../client/host-client'
import { CHANNELS } from '../preload/channels'
import { bringToFront } from './window'

/** Makes every way of quitting end the agents first. Returns a function that quits without asking. */
export function guardQuitting(window: BrowserWindow, host: HostClient, savePlace: () => Promise<void>): () => void {
  let phase: 'running' | 'ending agents' | 'done' = 'running'

  const quitNow = () => {
    if (phase !== 'running') return
    phase = 'ending agents'
    const saved = savePlace()
    window.hide()
    void Promise.all([saved, host.ask({ type: 'shut-down' })]).finally(() => {
      phase = 'done'
      app.quit()
    })
  }

  const askFirst = (event: Event) => {
    if (phase === 'done') return
    event.preventDefault()
    void host.ask({ type: 'has-work-to-lose' }).then((mustAsk) => {
      if (!mustAsk || window.webContents.isCrashed()) return quitNow()
      bringToFront(window)
      window.webContents.send(CHANNELS.quitRequested)
    }, quitNow)
  }

  window.on('close', askFirst)
  app.on('before-quit', askFirst)
  // Electron sets its own handlers as it gets ready, so ours must come after.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, quitNow)
  return quitNow
}

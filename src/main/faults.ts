import { app, type BrowserWindow } from 'electron'
import type { Hub } from '../client/hub/hub'
import { FAULT, traceOf } from '../core/error-trace'

/** Logs uncaught errors. Left to itself, Electron would stop every agent's tab behind a dialog. */
export function logFaults(window: BrowserWindow, hub: Hub): void {
  const log = (text: string) => void hub.forward({ type: 'log-error', text })
  const onFault = (error: unknown) => {
    log(`In Taskdeck ${app.getVersion()}: ${traceOf(error)}`)
    hub.notices.add(FAULT)
  }
  process.on('uncaughtException', onFault).on('unhandledRejection', onFault)
  window.webContents.on('render-process-gone', (_event, { reason, exitCode }) => {
    if (reason !== 'clean-exit') log(`The window's process ended: ${reason}, status ${exitCode}.`)
  })
}

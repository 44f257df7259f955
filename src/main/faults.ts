import { app, type BrowserWindow } from 'electron'
import type { HostClient } from '../client/host-client'
import { traceOf } from '../core/error-trace'

const FAULT =
  'Something went wrong inside Taskdeck. Your agents run on. "Open the error log", under Help, has the details.'

/** Logs uncaught errors. Left to itself, Electron would stop every agent's tab behind a dialog. */
export function logFaults(window: BrowserWindow, host: HostClient): void {
  const log = (text: string) => void host.ask({ type: 'log-error', text })
  const onFault = (error: unknown) => {
    log(`In Taskdeck ${app.getVersion()}: ${traceOf(error)}`)
    host.notify(FAULT)
  }
  process.on('uncaughtException', onFault).on('unhandledRejection', onFault)
  window.webContents.on('render-process-gone', (_event, { reason, exitCode }) => {
    if (reason !== 'clean-exit') log(`The window's process ended: ${reason}, status ${exitCode}.`)
  })
}

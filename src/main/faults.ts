import { app, type BrowserWindow } from 'electron'
import { traceOf } from '../core/error-trace'
import type { Workspace } from '../host/server/host'

const FAULT =
  'Something went wrong inside Taskdeck. Your agents run on. "Open the error log", under Help, has the details.'

/** Left to itself, Electron would stop every agent's tab behind a dialog. */
export function logFaults(window: BrowserWindow, workspace: Workspace): void {
  const { errors } = workspace
  const onFault = (error: unknown) => {
    errors.add(`In Taskdeck ${app.getVersion()}: ${traceOf(error)}`)
    workspace.notices.add(FAULT)
  }
  process.on('uncaughtException', onFault).on('unhandledRejection', onFault)
  window.webContents.on('render-process-gone', (_event, { reason, exitCode }) => {
    if (reason !== 'clean-exit') errors.add(`The window's process ended: ${reason}, status ${exitCode}.`)
  })
}

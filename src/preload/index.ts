import { contextBridge, ipcRenderer, webUtils } from 'electron'
import type { Bridge, ChangeBatch, TerminalOutput } from '../core/api'
import { CHANNELS } from './channels'

const bridge: Bridge = {
  platform: process.platform,
  request: (request) => ipcRenderer.invoke(CHANNELS.request, request),
  onChanges: (listener) => void ipcRenderer.on(CHANNELS.changes, (_event, batch: ChangeBatch) => listener(batch)),
  onTerminalOutput: (listener) =>
    void ipcRenderer.on(CHANNELS.terminalOutput, (_event, output: TerminalOutput) => listener(output)),
  pickFolder: () => ipcRenderer.invoke(CHANNELS.pickFolder),
  pickLog: () => void ipcRenderer.invoke(CHANNELS.pickLog),
  pathOf: (file) => webUtils.getPathForFile(file as File),
  onQuitRequested: (listener) => void ipcRenderer.on(CHANNELS.quitRequested, () => listener()),
  quit: () => void ipcRenderer.invoke(CHANNELS.quit),
}

contextBridge.exposeInMainWorld('taskdeck', bridge)

import { contextBridge, ipcRenderer, webUtils } from 'electron'
import type { ChangeBatch } from '../core/protocol/state'
import type { TerminalOutput } from '../core/protocol/messages'
import type { Bridge } from '../core/protocol/bridge'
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
  openErrorLog: () => void ipcRenderer.invoke(CHANNELS.openErrorLog),
  openInEditor: (place) => ipcRenderer.invoke(CHANNELS.openInEditor, place),
  showMenu: (entries) => void ipcRenderer.invoke(CHANNELS.showMenu, entries),
  onMenuPick: (listener) => void ipcRenderer.on(CHANNELS.menuPick, (_event, id: string) => listener(id)),
  showBadge: (badge) => void ipcRenderer.invoke(CHANNELS.showBadge, badge),
  onUnannounced: (listener) => void ipcRenderer.on(CHANNELS.unannounced, (_event, ids: string[]) => listener(ids)),
  onQuitRequested: (listener) => void ipcRenderer.on(CHANNELS.quitRequested, () => listener()),
  quit: () => void ipcRenderer.invoke(CHANNELS.quit),
}

contextBridge.exposeInMainWorld('taskdeck', bridge)

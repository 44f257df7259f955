import { dialog, ipcMain, type BrowserWindow } from 'electron'
import { handleRequest } from '../host/requests'
import type { Workspace } from '../host/workspace'
import { CHANNELS } from '../preload/channels'
import { PAGE_URL } from './page'

export function answerWindow(window: BrowserWindow, workspace: Workspace, quit: () => void): void {
  const handle = (channel: string, answer: (sent: unknown) => unknown) =>
    ipcMain.handle(channel, ({ senderFrame }, sent: unknown) => {
      if (senderFrame?.url !== PAGE_URL) throw new Error("Only Taskdeck's own page may ask.")
      return answer(sent)
    })

  handle(CHANNELS.request, (request) => handleRequest(workspace, request))
  handle(CHANNELS.quit, quit)
  handle(CHANNELS.pickFolder, async () => {
    const { filePaths } = await dialog.showOpenDialog(window, { properties: ['openDirectory', 'createDirectory'] })
    return filePaths[0] ?? null
  })
}

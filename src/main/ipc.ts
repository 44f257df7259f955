import { dialog, ipcMain, shell, type BrowserWindow } from 'electron'
import type { Hub } from '../client/hub/hub'
import { badgeSchema, filePlaceSchema, menuEntriesSchema } from '../core/protocol/bridge'
import { messageOf } from '../core/text'
import { CHANNELS } from '../preload/channels'
import { showBadge } from './badge'
import { showMenu } from './menu'
import { PAGE_URL } from './page'

async function pickLog(window: BrowserWindow, hub: Hub): Promise<void> {
  const { filePaths } = await dialog.showOpenDialog(window, {
    title: 'Open a log',
    properties: ['openFile', 'multiSelections', 'showHiddenFiles'],
  })
  for (const path of filePaths) {
    const reply = await hub.forward({ type: 'open-log', path })
    if ('error' in reply) hub.notices.add(reply.error)
  }
}

async function openErrorLog(hub: Hub): Promise<void> {
  const path = await hub.ask({ type: 'find-error-log' })
  const trouble = await shell.openPath(path)
  if (trouble) hub.notices.add(`The error log is ${path}. No program could open it: ${trouble}`)
}

async function showInEditor(place: unknown, hub: Hub): Promise<void> {
  // Loaded late, so that it adds nothing to the window's start.
  const { openInEditor } = await import('../client/editor/open-in-editor')
  await openInEditor(filePlaceSchema.parse(place), hub.info.settings.editor, process.env)
}

export function answerWindow(window: BrowserWindow, hub: Hub, quit: () => void): void {
  const handle = (channel: string, answer: (sent: unknown) => unknown) =>
    ipcMain.handle(channel, ({ senderFrame }, sent: unknown) => {
      if (senderFrame?.url !== PAGE_URL) throw new Error("Only Taskdeck's own page may ask.")
      return answer(sent)
    })

  handle(CHANNELS.request, (request) => hub.forward(request))
  handle(CHANNELS.quit, quit)
  handle(CHANNELS.pickLog, () => pickLog(window, hub))
  handle(CHANNELS.openErrorLog, () => openErrorLog(hub).catch((error) => hub.notices.add(messageOf(error))))
  handle(CHANNELS.openInEditor, (place) => showInEditor(place, hub).catch(messageOf))
  handle(CHANNELS.showBadge, (badge) => showBadge(window, badgeSchema.parse(badge)))
  handle(CHANNELS.showMenu, (entries) => showMenu(window, menuEntriesSchema.parse(entries)))
  handle(CHANNELS.pickFolder, async () => {
    const { filePaths } = await dialog.showOpenDialog(window, { properties: ['openDirectory', 'createDirectory'] })
    return filePaths[0] ?? null
  })
}

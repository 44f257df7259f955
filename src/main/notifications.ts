import { Notification } from 'electron'
import type { Attention } from '../core/protocol/messages'

/** A notification that has been neither shown nor refused by now is taken for lost. */
const REPORT_LIMIT_MS = 3_000

/** Linux notification servers read a body as markup. */
export function asPlainText(body: string, platform: string = process.platform): string {
  if (platform !== 'linux') return body
  return body.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
}

/**
 * Windows shows notifications only under the id of a Start menu shortcut. The installer's has `appId` of
 * electron-builder.yml, and one that is pinned to a bare Electron has that program's path.
 */
export const windowsAppId = (isPackaged: boolean, program: string) => (isPackaged ? 'app.taskdeck' : program)

interface Desktop {
  goTo: (agentId: string) => void
  /** Bounces or flashes the app's icon. */
  drawEye: () => void
  /** Counts these agents on the icon, beside those that need you. */
  showUnannounced: (agentIds: string[]) => void
}

/** Desktop notifications, at most one for each agent. Where one does not appear, the app's icon tells instead. */
export class Notifier {
  /** Keeps each notification alive, since one that is collected as garbage no longer reports its click. */
  readonly #shown = new Map<string, Notification>()
  readonly #unannounced = new Set<string>()

  constructor(
    private readonly desktop: Desktop,
    private readonly platform: string = process.platform,
  ) {}

  show(attention: Attention): void {
    const { agentId, title, body } = attention
    this.withdraw(agentId)
    if (!Notification.isSupported()) return this.#fallBack(attention)

    const notification = new Notification({ title, body: asPlainText(body, this.platform) })
    this.#shown.set(agentId, notification)
    notification.on('click', () => this.desktop.goTo(agentId))
    // Windows reports a notification as shown even when it drops it, so there the icon always tells too.
    if (this.platform === 'win32') this.#fallBack(attention)
    else this.#whenLost(notification, () => this.#shown.get(agentId) === notification && this.#fallBack(attention))
    notification.show()
  }

  withdraw(agentId: string): void {
    this.#shown.get(agentId)?.close()
    this.#shown.delete(agentId)
    if (this.#unannounced.delete(agentId)) this.desktop.showUnannounced([...this.#unannounced])
  }

  /** From Electron 42 on, an unsigned app on macOS is told `failed`. Electron 41 reports no failure there. */
  #whenLost(notification: Notification, onLost: () => void): void {
    const limit = setTimeout(onLost, REPORT_LIMIT_MS)
    notification.once('show', () => clearTimeout(limit))
    notification.once('failed', () => {
      clearTimeout(limit)
      onLost()
    })
  }

  #fallBack({ kind, agentId }: Attention): void {
    this.desktop.drawEye()
    // The icon counts a request anyway, and for just as long as it waits.
    if (kind !== 'needsYou') this.desktop.showUnannounced([...this.#unannounced.add(agentId)])
  }
}

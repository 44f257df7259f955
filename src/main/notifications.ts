import { Notification } from 'electron'
import type { Attention } from '../core/protocol/messages'

/** Linux notification servers read a body as markup. */
export function asPlainText(body: string): string {
  if (process.platform !== 'linux') return body
  return body.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
}

/** Desktop notifications, at most one for each agent. */
export class Notifier {
  /** Keeps each notification alive, since one that is collected as garbage no longer reports its click. */
  readonly #shown = new Map<string, Notification>()

  constructor(private readonly goTo: (agentId: string) => void) {}

  show({ agentId, title, body }: Attention): void {
    this.withdraw(agentId)
    const notification = new Notification({ title, body: asPlainText(body) })
    notification.on('click', () => this.goTo(agentId))
    notification.show()
    this.#shown.set(agentId, notification)
  }

  withdraw(agentId: string): void {
    this.#shown.get(agentId)?.close()
    this.#shown.delete(agentId)
  }
}

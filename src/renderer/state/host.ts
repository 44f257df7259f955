import { resultIn } from '../../core/protocol/messages'
import type { PageRequest, ResultOf } from '../../core/protocol/requests'
import type { Bridge } from '../../core/protocol/bridge'
import { messageOf } from '../../core/text'
import { endTyping } from './between-keys'
import { useUi } from './ui'

declare global {
  interface Window {
    taskdeck: Bridge
  }
}

/** Rejects with the host's reason. */
export async function ask<Asked extends PageRequest>(request: Asked): Promise<ResultOf<Asked['type']>> {
  const reply = await window.taskdeck.request(request)
  // A caller may count on what its request has changed. A draft is saved at every key, and nobody counts on that.
  if (request.type !== 'save-draft') endTyping()
  return resultIn<Asked>(reply)
}

export const showError = (error: unknown) => useUi.setState({ error: messageOf(error) })

/** For requests with no result: a refusal is shown to the person. Resolves to whether it was carried out. */
export async function tell(request: PageRequest): Promise<boolean> {
  try {
    await ask(request)
    return true
  } catch (error) {
    showError(error)
    return false
  }
}

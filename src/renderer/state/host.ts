import { resultIn } from '../../core/protocol/messages'
import type { PageRequest, ResultOf } from '../../core/protocol/requests'
import type { Bridge } from '../../core/protocol/bridge'
import { messageOf } from '../../core/text'
import { useUi } from './ui'

declare global {
  interface Window {
    taskdeck: Bridge
  }
}

/** Rejects with the host's reason. */
export async function ask<Asked extends PageRequest>(request: Asked): Promise<ResultOf<Asked['type']>> {
  return resultIn<Asked>(await window.taskdeck.request(request))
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

// Requests from a client's terminal. One whose tab has just closed may still send some, so that is no error.
import { asPaste, commandLine } from '../../../core/text'
import { storePastedImage } from '../../storage/pasted-images'
import type { Caller, Handlers } from './handler'

const screenOf = (agentId: string, { tabs }: Caller) => tabs.find(agentId)?.source.terminal

export const TERMINAL_HANDLERS = {
  'attach-terminal'({ agentId }, caller) {
    const screen = screenOf(agentId, caller)
    screen?.attach(caller.client.viewerOf(screen, agentId))
  },
  'write-terminal': ({ agentId, data }, caller) => screenOf(agentId, caller)?.type(data),
  async 'paste-images'({ agentId, images }, caller) {
    const { id } = caller.tabs.get(agentId)
    for (const image of images) {
      const path = await storePastedImage(caller.host.services.dataFolder, id, image)
      screenOf(id, caller)?.type(asPaste(commandLine([path])))
    }
  },
  'resize-terminal': ({ agentId, columns, rows }, caller) => screenOf(agentId, caller)?.resize(columns, rows),
  'acknowledge-output'({ agentId, length }, caller) {
    const screen = screenOf(agentId, caller)
    screen?.acknowledge(caller.client.viewerOf(screen, agentId), length)
  },
} satisfies Partial<Handlers>

// Requests from a client's terminal. One whose tab has just closed may still send some, so that is no error.
import type { TerminalName } from '../../../core/protocol/messages'
import { asPaste, commandLine } from '../../../core/text'
import { storePastedImage } from '../../storage/pasted-images'
import type { Caller, Handlers } from './handler'

function screenOf({ agentId, isShell }: TerminalName, { tabs }: Caller) {
  const tab = tabs.find(agentId)
  return isShell ? tab?.shell.screen : tab?.source.terminal
}

export const TERMINAL_HANDLERS = {
  'attach-terminal'(name, caller) {
    const screen = screenOf(name, caller)
    screen?.attach(caller.client.viewerOf(screen, name))
  },
  'write-terminal': ({ data, ...name }, caller) => screenOf(name, caller)?.type(data),
  async 'paste-images'({ agentId, images }, caller) {
    const { id } = caller.tabs.get(agentId)
    for (const image of images) {
      const path = await storePastedImage(caller.host.services.dataFolder, id, image)
      screenOf({ agentId }, caller)?.type(asPaste(commandLine([path])))
    }
  },
  'resize-terminal': ({ columns, rows, ...name }, caller) => screenOf(name, caller)?.resize(columns, rows),
  'acknowledge-output'({ length, ...name }, caller) {
    const screen = screenOf(name, caller)
    screen?.acknowledge(caller.client.viewerOf(screen, name), length)
  },
} satisfies Partial<Handlers>

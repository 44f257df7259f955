import type { KeyboardEvent } from 'react'
import { flushSync } from 'react-dom'
import type { AgentInfo } from '../../core/agent/info'
import { inSelectedAgent, isInShell, refocusAfter } from '../common/focus'
import { isChord, typesCharacter } from '../common/key-press'
import { tell } from '../state/host'
import { changeView, viewOf } from '../state/ui'

const CONTROL_KEYS: Record<string, string> = { Enter: '\r', Backspace: '\x7f' }

let opening: Promise<unknown> = Promise.resolve()

export const hideShell = (agentId: string) => refocusAfter(() => changeView(agentId, { showsShell: false }))

/** Opens the shell or goes to it. From within, hides it, and it runs on. */
export function toggleShell({ id: agentId, hasShell }: AgentInfo): void {
  if (viewOf(agentId).showsShell && isInShell()) return hideShell(agentId)
  // The panel takes the focus at once, so that nothing meant for the shell is typed into the prompt.
  flushSync(() => changeView(agentId, { showsShell: true }))
  ;(inSelectedAgent('.shell textarea') ?? inSelectedAgent('.shell'))?.focus()
  if (!hasShell) opening = tell({ type: 'open-shell', agentId }).then((isOpen) => isOpen || hideShell(agentId))
}

/** For a key that is pressed before the shell's terminal is there. It reaches the shell once that has started. */
export function typeAhead(agentId: string, { key, nativeEvent }: KeyboardEvent): void {
  const data = typesCharacter(nativeEvent) ? key : !isChord(nativeEvent) && CONTROL_KEYS[key]
  if (data) void opening.then(() => tell({ type: 'write-terminal', agentId, isShell: true, data }))
}

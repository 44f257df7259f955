import { flushSync } from 'react-dom'
import type { AgentInfo } from '../../core/agent/info'
import { inSelectedAgent, isInShell, refocusAfter } from '../common/focus'
import { tell } from '../state/host'
import { changeView, viewOf } from '../state/ui'

export const hideShell = (agentId: string) => refocusAfter(() => changeView(agentId, { showsShell: false }))

/** Opens the shell or goes to it. From within, hides it, and it runs on. */
export function toggleShell({ id: agentId, hasShell }: AgentInfo): void {
  if (viewOf(agentId).showsShell && (isInShell() || document.activeElement?.matches('.shell')))
    return hideShell(agentId)
  // The panel takes the focus at once, so that nothing meant for the shell is typed into the prompt.
  flushSync(() => changeView(agentId, { showsShell: true }))
  ;(inSelectedAgent('.shell textarea') ?? inSelectedAgent('.shell'))?.focus()
  if (!hasShell) void tell({ type: 'open-shell', agentId }).then((isOpen) => isOpen || hideShell(agentId))
}

import type { AgentInfo } from '../../core/agent/info'
import { hasReplied } from '../../core/agent/news'
import { useShownIds } from '../agent/panes'
import { useUi } from '../state/ui'

/** Returns whether an agent has a reply that waits to be seen. One that is in view has none, even before its host knows so. */
export function useHasReplied(): (agent: AgentInfo) => boolean {
  const shownIds = useShownIds()
  const isAway = useUi((ui) => ui.isAway)
  return (agent) => hasReplied(agent) && (isAway || !shownIds.includes(agent.id))
}

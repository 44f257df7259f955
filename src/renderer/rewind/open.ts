import type { AgentInfo } from '../../core/agent/info'
import { isClaude } from '../../core/agent/status'
import { whyNoRewind } from '../../core/conversation/rewind'
import { showError } from '../state/host'
import { useUi } from '../state/ui'

/** Where one of its messages cannot be gone back to, the dialog says why. */
export const offersRewind = (agent: AgentInfo) => isClaude(agent) && !agent.isDemo

export const openRewind = (agentId: string, entryId: number) =>
  useUi.setState({ act: { kind: 'rewind', agentId, entryId } })

export function openLatestRewind(agent: AgentInfo): void {
  const entryId = agent.returnPoints?.at(-1)
  if (entryId !== undefined) return openRewind(agent.id, entryId)
  showError(
    whyNoRewind(agent) ?? 'There is no message to go back to. The agent has none from before a /clear or a compaction.',
  )
}

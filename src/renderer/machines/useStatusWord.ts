import type { AgentInfo } from '../../core/agent/info'
import { STATUS_WORDS } from '../../core/agent/status'
import { THIS_MACHINE } from '../../core/protocol/links'
import { useMachine, useTabStatus } from '../state/host-state'

/** How the agent stands or, where that cannot be known just now, why not. */
export function useStatusWord(agent: AgentInfo | undefined): string | undefined {
  const reach = useMachine(agent?.machine ?? THIS_MACHINE)?.reach
  const status = useTabStatus(agent)
  if (agent?.lastHeardAt === undefined) return status && STATUS_WORDS[status]
  return reach?.state === 'connecting' ? 'Reconnecting' : 'Not connected'
}

import type { AgentInfo } from '../api'

export type AgentStatus = 'working' | 'needs-you' | 'idle' | 'failed' | 'ended'

export const isBusy = (status: AgentStatus) => status === 'working' || status === 'needs-you'

/** Whether closing the agent would cut work short. */
export function hasWorkToLose({ status, backgroundWork, isConnected, isDemo }: AgentInfo): boolean {
  return isConnected && !isDemo && (isBusy(status) || backgroundWork !== null)
}

export const STATUS_WORDS: Record<AgentStatus, string> = {
  working: 'working',
  'needs-you': 'needs you',
  idle: 'idle',
  failed: 'failed',
  ended: 'ended',
}

/** Whether the tab is a Claude Code of ours, running or not, which can be sent messages. */
export const isClaude = ({ kind }: AgentInfo) => kind === 'conversation' || kind === 'terminal'

export const isLiveTerminal = (agent?: AgentInfo) => agent?.kind === 'terminal' && agent.isConnected

import type { AgentInfo } from '../../core/protocol/requests'
import { noFacts } from '../../core/agent/facts'

/** For an agent that is not Claude Code, and so has no session, requests or team. */
export const PLAIN_INFO = {
  ...noFacts,
  link: null,
  isLoading: false,
  waitingFor: null,
  memberId: null,
  phase: null,
  branch: null,
  command: null,
  isDemo: false,
  isConnected: false,
  backgroundWork: null,
  endedByInterrupt: null,
  outbox: [],
  omissions: [],
  modes: [],
  requests: [],
  problem: null,
  team: null,
  teamMessages: [],
  subagents: [],
  asker: null,
} satisfies Partial<AgentInfo>

import type { AgentState } from '../../core/protocol/state'

export type AgentProps = Pick<AgentState, 'info' | 'lists'>

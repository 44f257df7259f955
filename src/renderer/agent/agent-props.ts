import type { AgentState } from '../../core/protocol/requests'

export type AgentProps = Pick<AgentState, 'info' | 'lists'>

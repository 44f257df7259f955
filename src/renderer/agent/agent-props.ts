import type { AgentState } from '../../core/api'

export type AgentProps = Pick<AgentState, 'info' | 'lists'>

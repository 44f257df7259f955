export type AgentStatus = 'working' | 'needs-you' | 'idle' | 'failed' | 'ended'

/** Whether ending the agent would cut work short. */
export const isBusy = (status: AgentStatus) => status === 'working' || status === 'needs-you'

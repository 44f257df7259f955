import type { AgentRequest, Answer } from '../../core/requests/requests'

export interface RequestProps<Kind extends AgentRequest['kind']> {
  request: Extract<AgentRequest, { kind: Kind }>
  /** False while the request has only just appeared. */
  isReady: boolean
  onAnswer: (answer: Answer) => void
}

export const DECLINE: Answer = { type: 'deny', reason: '' }

import type { AgentInfo } from './info'

export interface EmptyReason {
  summary: string
  explanation: string
  /** Whether asking the agent for a list could help. */
  canAsk: boolean
}

/** Why an agent has no list. */
export function whyNoList({ problem, facts, isDemo, kind, session, isLoading, isConnected }: AgentInfo): EmptyReason {
  if (isLoading) return { summary: 'Reading its tasks…', explanation: '', canAsk: false }
  const unreadable = problem?.kind === 'unreadable' ? problem.cause : session?.link?.trouble
  if (unreadable) return { summary: 'Cannot tell: its tasks are unreadable', explanation: unreadable, canAsk: false }
  if (problem?.kind === 'missing-program') {
    return { summary: 'No tasks: Claude Code is missing', explanation: problem.nextStep, canAsk: false }
  }
  if (problem?.kind === 'bad-folder') {
    return { summary: 'No tasks: the agent could not start', explanation: problem.cause, canAsk: false }
  }
  if (problem?.kind === 'logged-out') {
    return { summary: 'No tasks: Claude Code is logged out', explanation: problem.nextStep, canAsk: false }
  }
  if (kind === 'command') {
    const explanation = 'A list shows once the program prints one as JSON, in a format that Taskdeck knows.'
    return { summary: isConnected ? 'No tasks yet' : 'No tasks: it printed no list', explanation, canAsk: false }
  }
  if (session?.memberId) return { summary: 'No list of its own', explanation: 'It has not made a list.', canAsk: false }
  if (facts.taskTools === 'none') {
    const explanation = 'This agent has no task tools. Asking for a list turns them on, in the same conversation.'
    return { summary: 'No tasks: task tools are off', explanation, canAsk: true }
  }
  const explanation = 'The agent has not made a list. It usually makes one for work of three or more steps.'
  return { summary: 'No tasks yet', explanation, canAsk: !isDemo && kind !== 'watched' }
}

import { summaryOf } from '../requests/requests'
import { requestsOf, type AgentInfo, type AgentStatus } from './info'

export const isBusy = (status: AgentStatus) => status === 'working' || status === 'needs-you'

/** Whether the agent waits on "Trust this folder?". Until that is answered, it has no process. */
export const asksForTrust = ({ controls }: Pick<AgentInfo, 'controls'>) => controls?.requests[0]?.kind === 'trust'

/** Whether closing the agent would cut work short. */
export function hasWorkToLose(agent: Omit<AgentInfo, 'id' | 'name'>): boolean {
  const { status, session, isConnected, isAttached, isDemo } = agent
  if (!isConnected || isAttached || isDemo || asksForTrust(agent)) return false
  return isBusy(status) || session?.backgroundWork !== undefined
}

/** Whether the user has a shell open beside the agent, or a `!` command running. */
export const hasOwnPrograms = ({ hasShell, typedCommands }: AgentInfo) =>
  hasShell === true || (typedCommands?.some(({ isRunning }) => isRunning) ?? false)

/** What the agent needs the user for, or why it failed. */
export function troubleOf(agent: AgentInfo): string | undefined {
  const { status, problem, session } = agent
  const [request] = requestsOf(agent)
  if (status === 'failed') return problem && [problem.cause, problem.detail].filter(Boolean).join(' ')
  if (status !== 'needs-you') return undefined
  return request ? summaryOf(request) : session?.waitingFor && `It is waiting: ${session.waitingFor}.`
}

/** How an agent stands together with its run. While some task goes on, a run that needs the user is still at work. */
export function statusWithRun({ status, run }: AgentInfo): AgentStatus {
  if (status === 'needs-you' || !run) return status
  return run.isAtWork || status === 'working' ? 'working' : run.needs ? 'needs-you' : status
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

export const isLiveConversation = ({ kind, isConnected }: AgentInfo) => kind === 'conversation' && isConnected === true

export const isLiveTerminal = (agent?: AgentInfo) =>
  agent?.kind === 'terminal' && agent.isConnected === true && !asksForTrust(agent)

/** Whether the tab shows a background session itself, and not one of its members. */
export const isBackground = ({ session }: AgentInfo) => session?.background !== undefined && !session.memberId

export const canAttach = (agent: AgentInfo) => isBackground(agent) && !agent.isConnected

/** Whether it can go from Conversation to Terminal, or back. */
export const canReopen = (agent: AgentInfo) =>
  isClaude(agent) && !agent.isDemo && !agent.isAttached && !isBackground(agent)

/** Whether its model and permission mode can be changed from here. A running terminal has its own keys for that. */
export const canChoose = (agent: AgentInfo) =>
  agent.controls !== undefined && !agent.cannotResume && !agent.isDemo && !agent.isLoading && !isLiveTerminal(agent)

/** Ctrl+Z, which is Claude Code's own key for leaving an attached session. */
export const DETACH_KEY = '\x1a'

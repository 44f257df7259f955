// The ways into the ending of a run, or of a worktree agent.
import type { AgentInfo } from '../../core/agent/info'
import { useUi } from '../state/ui'

/** `isClosing`: the person asked to close the tab, which is done once the work is finished. */
export const openFinish = (agentId: string, isClosing = false) =>
  useUi.setState({ act: { kind: 'finish', agentId, isClosing } })

export const hasOpenRun = ({ run }: AgentInfo) => run !== undefined && run.state !== 'ended'

/** A worktree that is yet to be made, or has been removed, is on no branch. */
export const hasWorktree = ({ session }: AgentInfo) => session?.worktree !== undefined && session.branch !== undefined

export const canFinish = (agent: AgentInfo) => hasOpenRun(agent) || hasWorktree(agent)

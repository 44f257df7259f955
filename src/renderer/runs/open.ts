// The ways into the sheet that starts a run, and into the limits of one that has begun.
import { create } from 'zustand'
import type { AgentInfo } from '../../core/agent/info'
import { isClaude } from '../../core/agent/status'
import { planOf } from '../../core/runs/plan'
import type { TaskList } from '../../core/tasks/model'
import { hasOpenRun } from '../finish/open'

type RunDialog = { kind: 'sheet'; agentId: string; listId: string } | { kind: 'limits'; agentId: string }

export const useRunDialog = create<{ shown?: RunDialog }>(() => ({}))

export const openSheet = (agentId: string, listId: string) =>
  useRunDialog.setState({ shown: { kind: 'sheet', agentId, listId } })
export const openLimits = (agentId: string) => useRunDialog.setState({ shown: { kind: 'limits', agentId } })
export const closeRunDialog = () => useRunDialog.setState({ shown: undefined })

/** Whether to offer the sheet. The host may still refuse, and the sheet then says why. */
export function offersRun(info: AgentInfo, list: TaskList | undefined): list is TaskList {
  if (!isClaude(info) || info.worker || hasOpenRun(info)) return false
  return list !== undefined && list.current && !list.subagent && planOf(list.tasks).open.size > 0
}

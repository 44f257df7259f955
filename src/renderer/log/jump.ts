import type { Entry } from '../../core/conversation/entries'
import { leavesUnder, type TaskNode } from '../../core/tasks/hierarchy'
import { changeView, useUi, viewOf } from '../state/ui'
import { useWorkspace } from '../state/workspace'
import { entryKey, markKey } from './rows'

/** The sub-agent calls that a call is folded under, innermost first. */
function callsAround(entries: Entry[], callId: string): Entry[] {
  const around: Entry[] = []
  let wanted: string | undefined = callId
  for (const entry of entries.toReversed()) {
    if (entry.kind !== 'tool' || entry.callId !== wanted) continue
    if (wanted !== callId) around.push(entry)
    wanted = entry.parentCallId
  }
  return around
}

/** Scrolls the log to where a task, or the first of its children, began. Returns false if it has no such place. */
export function jumpToTask(agentId: string, listId: string, node: TaskNode): boolean {
  const task = [node.task, ...leavesUnder(node)].find(({ beganAtCall }) => beganAtCall)
  if (!task?.beganAtCall) return false
  const { entries = [], info } = useWorkspace.getState().agents[agentId] ?? {}
  // An earlier session's work is not in this log.
  if (!entries.some((entry) => entry.kind === 'tool' && entry.callId === task.beganAtCall)) return false
  const opened = new Set([...viewOf(agentId).opened, ...callsAround(entries, task.beganAtCall).map(entryKey)])
  const rowKey = markKey(listId, task.id)
  changeView(agentId, {
    opened: [...opened],
    anchor: { rowKey, offset: 0 },
    showsTranscript: info?.kind === 'terminal' && info.isConnected,
  })
  useUi.setState({ jump: { rowKey } })
  return true
}

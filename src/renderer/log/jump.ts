import type { Whereabouts } from '../../core/api'
import type { Entry } from '../../core/conversation/entries'
import { leavesUnder, type TaskNode } from '../../core/tasks/hierarchy'
import { refocusAfter } from '../commands/actions'
import { ask } from '../state/host'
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

function showPlace(agentId: string, callId: string, taskId: string): void {
  const { entries = [] } = useWorkspace.getState().agents[agentId] ?? {}
  const around = callsAround(entries, callId)
  const opened = new Set([...viewOf(agentId).opened, ...around.map(entryKey)])
  const heldFrom = (around.at(-1) ?? entries.find((entry) => entry.kind === 'tool' && entry.callId === callId))?.id
  const rowKey = markKey(callId, taskId)
  changeView(agentId, { opened: [...opened], heldFrom, anchor: { rowKey, offset: 0 } })
  useUi.setState({ jump: { rowKey } })
}

/** Returns what is left to say in the tab that the jump began in. */
function arrive(fromId: string, { agentId: toId, callId, note }: Whereabouts, taskId = ''): string | undefined {
  const info = useWorkspace.getState().agents[toId ?? '']?.info
  if (!toId || !info) return note
  if (callId) showPlace(toId, callId, taskId)
  const showsTranscript = callId !== undefined && info.kind === 'terminal' && info.isConnected
  if (toId === fromId) {
    changeView(toId, { showsTranscript })
    return note ?? (callId ? undefined : 'That is the agent of this tab.')
  }
  refocusAfter(() => {
    changeView(toId, { showsTranscript, overlay: undefined, ...(!callId && { anchor: 'end' }) })
    useUi.setState({ arrival: { fromId, toId, note } })
  })
  return undefined
}

/** Goes to the agent that owns a task, or the first of its children, at the place where the task began. */
export async function jumpToOwner(agentId: string, listId: string, node: TaskNode): Promise<string | undefined> {
  const { id: taskId } = [node.task, ...leavesUnder(node)].find(({ beganAtCall }) => beganAtCall) ?? node.task
  return arrive(agentId, await ask({ type: 'go-to-owner', agentId, listId, taskId }), taskId)
}

export async function jumpToHelper(agentId: string, helperId: string | undefined): Promise<string | undefined> {
  return arrive(agentId, await ask({ type: 'go-to-helper', agentId, helperId }))
}

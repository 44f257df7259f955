import type { Whereabouts } from '../../core/protocol/results'
import type { Entry } from '../../core/log/entries'
import { isLiveTerminal } from '../../core/agent/status'
import { leavesUnder, type TaskNode } from '../../core/tasks/hierarchy'
import { refocusAfter } from '../common/focus'
import { ask } from '../state/host'
import { changeView, useUi, viewOf, type LogAnchor } from '../state/ui'
import { useHostState } from '../state/host-state'
import { abandonedKey, entryKey, foldKeyOf, markKey } from './rows'

const entriesOf = (agentId: string) => useHostState.getState().agents[agentId]?.entries ?? []

/** The sub-agent calls that an entry is folded under, innermost first. */
function callsAround(entries: Entry[], { id, parentCallId }: Entry): Entry[] {
  const parent = entries.findLast((entry) => entry.id < id && entry.kind === 'tool' && entry.callId === parentCallId)
  return parent ? [parent, ...callsAround(entries, parent)] : []
}

/** Opens what the entry lies under, and `keys` too, and holds the log at the anchor. */
function showAt(agentId: string, entry: Entry | undefined, anchor: LogAnchor, keys: string[] = []): void {
  const around = entry ? callsAround(entriesOf(agentId), entry) : []
  const top = around.at(-1) ?? entry
  const abandoned = top?.abandonedWith === undefined ? [] : [abandonedKey(top)]
  const opened = new Set([...viewOf(agentId).opened, ...abandoned, ...around.map(entryKey), ...keys])
  changeView(agentId, { opened: [...opened], heldFrom: top?.id, anchor })
}

export function showEntry(agentId: string, entryId: number, opensIt: boolean, offset: number): void {
  const entries = entriesOf(agentId)
  const entry = entries[entryId]
  if (!entry) return
  const rowKey = entryKey(entry)
  const keys = [foldKeyOf(entries, entry), opensIt && rowKey].filter((key) => typeof key === 'string')
  showAt(agentId, entry, { rowKey, offset }, keys)
}

function showPlace(agentId: string, callId: string, taskId: string): void {
  const call = entriesOf(agentId).find((entry) => entry.kind === 'tool' && entry.callId === callId)
  const rowKey = markKey(callId, taskId)
  showAt(agentId, call, { rowKey, offset: 0 })
  useUi.setState({ jump: { rowKey } })
}

/** Returns what is left to say in the tab that the jump began in. */
function arrive(fromId: string, { agentId: toId, callId, note }: Whereabouts, taskId = ''): string | undefined {
  const info = useHostState.getState().agents[toId ?? '']?.info
  if (!toId || !info) return note
  if (callId) showPlace(toId, callId, taskId)
  const showsTranscript = callId !== undefined && isLiveTerminal(info)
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

export async function jumpToMember(agentId: string, memberId: string | undefined): Promise<string | undefined> {
  return arrive(agentId, await ask({ type: 'go-to-member', agentId, memberId }))
}

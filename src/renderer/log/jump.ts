import type { Whereabouts } from '../../core/protocol/results'
import type { Entry } from '../../core/log/entries'
import type { Match } from '../../core/log/find'
import { callsAround } from '../../core/log/pages'
import { isLiveTerminal } from '../../core/agent/status'
import { leavesUnder, type TaskNode } from '../../core/tasks/hierarchy'
import { refocusAfter } from '../common/focus'
import { ask } from '../state/host'
import { changeView, useUi, viewOf, type LogAnchor } from '../state/ui'
import { useHostState } from '../state/host-state'
import { abandonedKey, entryKey, foldKeyOf, markKey, partKey } from './rows'
import { showLog } from './show-log'

const entriesOf = (agentId: string) => useHostState.getState().agents[agentId]?.entries ?? []

function entryOf(agentId: string, entryId: number): Entry | undefined {
  const { entries, logFrom = 0 } = useHostState.getState().agents[agentId] ?? {}
  return entries?.[entryId - logFrom]
}

let jumpsBegun = 0

/**
 * Calls `show` once the window has the entry and the calls that it lies under, unless a later jump has begun by then.
 * An agent that is still loading gives no entry.
 */
function withEntry(agentId: string, entryId: number, show: (entry: Entry | undefined) => void): void {
  const jump = ++jumpsBegun
  const entry = entryOf(agentId, entryId)
  const top = entry && (callsAround(entriesOf(agentId), entry).at(-1) ?? entry)
  if (top && top.parentCallId === undefined) return show(entry)
  void showLog(agentId, entryId).then((isSent) => isSent && jump === jumpsBegun && show(entryOf(agentId, entryId)))
}

/** Opens what the entry lies under, and `keys` too, and holds the log at the anchor. */
function showAt(agentId: string, entryId: number, anchor: LogAnchor, keys: string[] = []): void {
  const entry = entryOf(agentId, entryId)
  const around = entry ? callsAround(entriesOf(agentId), entry) : []
  const top = around.at(-1) ?? entry
  const abandoned = top?.abandonedWith === undefined ? [] : [abandonedKey(top)]
  const opened = new Set([...viewOf(agentId).opened, ...abandoned, ...around.map(entryKey), ...keys])
  changeView(agentId, { opened: [...opened], heldFrom: top?.id ?? entryId, anchor })
}

export function showEntry(agentId: string, { entryId, part, isFolded }: Omit<Match, 'nth'>, offset: number): void {
  withEntry(agentId, entryId, (entry) => {
    const rowKey = partKey(entryId, part)
    const keys = [
      entry && foldKeyOf(entriesOf(agentId), entry, viewOf(agentId).fresh?.entryId),
      isFolded && rowKey,
    ].filter((key) => typeof key === 'string')
    showAt(agentId, entryId, { rowKey, offset }, keys)
  })
}

function showPlace(agentId: string, entryId: number, rowKey: string): void {
  withEntry(agentId, entryId, () => {
    showAt(agentId, entryId, { rowKey, offset: 0 })
    useUi.setState({ jump: { rowKey } })
  })
}

/** Returns what is left to say in the tab that the jump began in. */
function arrive(
  fromId: string,
  { agentId: toId, callId, entryId, note }: Whereabouts,
  taskId = '',
): string | undefined {
  const info = useHostState.getState().agents[toId ?? '']?.info
  if (!toId || !info) return note
  if (entryId !== undefined) showPlace(toId, entryId, markKey(callId, taskId))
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

// What the switcher can find, and what choosing each does.
import type { AgentState } from '../../core/protocol/state'
import type { ListSummary } from '../../core/tasks/unfinished'
import type { TodoListHead } from '../../core/protocol/results'
import type { Said } from '../../core/log/said'
import { labelOf, type AgentInfo, type AgentStatus } from '../../core/agent/info'
import { tabStatusOf } from '../../core/agent/run-status'
import { canAttach, isBackground, isLiveTerminal } from '../../core/agent/status'
import { selfName, viewpointOf } from '../../core/agent/viewpoint'
import { titleOf } from '../../core/tasks/model'
import { summarise } from '../../core/tasks/unfinished'
import { oneLine } from '../../core/text'
import { attach, select } from '../commands/actions'
import { keyLabel } from '../commands/bindings'
import { ALL_COMMANDS, isAvailable } from '../commands/commands'
import { showEntry } from '../log/jump'
import { shownState, shownText, workerBehind, type ShownState } from '../runs/task-state'
import { tell } from '../state/host'
import { lookupIn, useHostState } from '../state/host-state'
import { changeView, NEW_OVERLAY } from '../state/ui'
import { focusOverlay } from '../tasks/focus'
import { placeAll } from '../tasks/placed'
import { sessionKey, type Session } from './useSessions'

export type Item = {
  key: string
  title: string
  open: () => void
  /** What Shift+Enter does. */
  takeOver?: { verb: 'resume' | 'attach'; run: () => void }
} & (
  | {
      kind: 'agent'
      folder: string
      status: AgentStatus
      isBackground: boolean
      summary?: ListSummary
      info: AgentInfo
    }
  | { kind: 'session'; folder: string; status: AgentStatus; isBackground: boolean; session: Session }
  | { kind: 'list'; list: TodoListHead; task?: string }
  | { kind: 'task'; agentName: string; state: ShownState; stateText: string }
  | { kind: 'said'; agentName: string; isByUser: boolean }
  | { kind: 'command'; keys: string }
)

export function agentItem({ info, lists }: AgentState): Item {
  const { id, folder } = info
  const status = tabStatusOf(info, lookupIn(useHostState.getState()))
  const summary = summarise(lists, viewpointOf(info))
  const open = () => select(id)
  const openAttached = () => {
    open()
    attach(info)
  }
  const takeOver = canAttach(info) ? ({ verb: 'attach', run: openAttached } as const) : undefined
  return {
    kind: 'agent',
    key: id,
    title: labelOf(info),
    folder,
    status,
    isBackground: isBackground(info),
    summary,
    info,
    open,
    takeOver,
  }
}

export function sessionItem(session: Session): Item & { kind: 'session' } {
  const { id: sessionId, machine, title, folder, status, background } = session
  const open = () => void tell({ type: 'open-session', machine, sessionId })
  const run = () =>
    void tell({ type: 'open-session', machine, sessionId, resumeAs: background ? 'terminal' : 'conversation' })
  const verb = background ? 'attach' : status === 'ended' ? 'resume' : undefined
  const item = {
    key: sessionKey(session),
    title: background?.name ?? (title || 'New session'),
    folder,
    status,
    session,
    open,
  }
  return { kind: 'session', ...item, isBackground: background !== undefined, takeOver: verb && { verb, run } }
}

/** `found` is the task that the list was found by. */
export function listItem(list: TodoListHead, found: string | undefined): Item {
  const open = () => void tell({ type: 'open-todo-list', listId: list.id })
  const title = oneLine(list.id) || 'Todo list'
  return { kind: 'list', key: `list ${list.id}`, title, list, task: found ?? list.summary?.currentTask, open }
}

export function taskItems({ info, lists }: AgentState): Item[] {
  return lists
    .filter((list) => list.current && !info.session?.memberId && !workerBehind(info.run, list))
    .flatMap((list) =>
      placeAll(list, selfName(info), info.run).map((placed): Item => {
        const { key, standing } = placed
        const open = () => {
          changeView(info.id, { overlay: { ...NEW_OVERLAY, selectedKey: key } })
          select(info.id)
          focusOverlay()
        }
        const shown = {
          title: titleOf(standing.task),
          agentName: labelOf(info),
          state: shownState(placed),
          stateText: shownText(placed),
        }
        return { kind: 'task', key: `${info.id} ${key}`, ...shown, open }
      }),
    )
}

/** Some of what came before the message stays in sight. */
const ABOVE_MESSAGE_PX = 40

export function saidItem({ agentId, entryId, excerpt, isByUser }: Said, info: AgentInfo): Item {
  const open = () => {
    showEntry(agentId, { entryId, isFolded: false }, -ABOVE_MESSAGE_PX)
    if (isLiveTerminal(info)) changeView(agentId, { showsTranscript: true })
    select(agentId)
  }
  return { kind: 'said', key: `said ${agentId}`, title: excerpt, agentName: labelOf(info), isByUser, open }
}

export function commandItems(): Item[] {
  return ALL_COMMANDS.filter((command) => !command.isKeyOnly && isAvailable(command)).map((command) => ({
    kind: 'command',
    key: command.id,
    title: command.title,
    keys: keyLabel(command),
    open: () => command.run(),
  }))
}

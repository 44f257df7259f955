// What the switcher can find, in the order in which it offers it.
import type { AgentState } from '../../core/protocol/state'
import type { ListSummary } from '../../core/tasks/unfinished'
import type { SessionHead } from '../../core/protocol/results'
import type { AgentStatus } from '../../core/agent/info'
import { viewpointOf } from '../../core/agent/viewpoint'
import { titleOf } from '../../core/tasks/model'
import { standingsOf, stateText, type TaskState } from '../../core/tasks/standing'
import { summarise } from '../../core/tasks/unfinished'
import { select } from '../commands/actions'
import { keyLabel } from '../commands/bindings'
import { ALL_COMMANDS, isAvailable } from '../commands/commands'
import { tell } from '../state/host'
import { changeView, NEW_OVERLAY } from '../state/ui'
import { focusOverlay } from '../tasks/focus'
import { taskKey } from '../tasks/placed'

export type Item = { key: string; title: string; open: () => void } & (
  | { kind: 'agent'; folder: string; status: AgentStatus; summary?: ListSummary }
  | { kind: 'session'; folder: string; status: AgentStatus; session: SessionHead; resume?: () => void }
  | { kind: 'task'; agentName: string; state: TaskState; stateText: string }
  | { kind: 'command'; keys: string }
)

const MAX_SESSIONS = 25
const MAX_TASKS = 15

function agentItem({ info, lists }: AgentState): Item {
  const { id, name, folder, status } = info
  const summary = summarise(lists, viewpointOf(info))
  return { kind: 'agent', key: id, title: name, folder, status, summary, open: () => select(id) }
}

function sessionItem(session: SessionHead): Item {
  const { id: sessionId, title, folder, status } = session
  const open = () => void tell({ type: 'open-session', sessionId })
  const resume = () => void tell({ type: 'open-session', sessionId, resumeAs: 'conversation' })
  const item = { key: sessionId, title: title || 'New session', folder, status, session, open }
  return { kind: 'session', ...item, resume: status === 'ended' ? resume : undefined }
}

function taskItems({ info, lists }: AgentState): Item[] {
  return lists
    .filter(({ current }) => current && !info.session?.memberId)
    .flatMap((list) =>
      standingsOf(list).map((standing): Item => {
        const key = taskKey(list, standing.task)
        const open = () => {
          changeView(info.id, { overlay: { ...NEW_OVERLAY, selectedKey: key } })
          select(info.id)
          focusOverlay()
        }
        const shown = {
          title: titleOf(standing.task),
          agentName: info.name,
          state: standing.state,
          stateText: stateText(standing),
        }
        return { kind: 'task', key: `${info.id} ${key}`, ...shown, open }
      }),
    )
}

function commandItems(): Item[] {
  return ALL_COMMANDS.filter((command) => !command.isKeyOnly && isAvailable(command)).map((command) => ({
    kind: 'command',
    key: command.id,
    title: command.title,
    keys: keyLabel(command),
    open: () => command.run(),
  }))
}

function rank(item: Item): number {
  if (item.kind !== 'agent' && item.kind !== 'session') return 3
  if (item.status === 'needs-you') return 0
  if (item.kind === 'agent') return 1
  return item.status === 'ended' ? 4 : 2
}

export function findItems(query: string, agents: AgentState[], sessions: SessionHead[]): Item[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean)
  const matches = (item: Item) => {
    const text = [item.title, 'folder' in item ? item.folder : '', item.kind === 'session' ? item.key : '']
      .join(' ')
      .toLowerCase()
    return words.every((word) => text.includes(word))
  }
  const byRank = (a: Item, b: Item) => rank(a) - rank(b)
  const unopened = sessions.filter(
    ({ id }) => !agents.some(({ info }) => info.facts.sessionId === id && !info.session?.memberId),
  )
  return [
    ...agents.map(agentItem).filter(matches),
    ...unopened.map(sessionItem).filter(matches).sort(byRank).slice(0, MAX_SESSIONS),
    ...(words.length > 0 ? agents.flatMap(taskItems).filter(matches).slice(0, MAX_TASKS) : []),
    ...(words.length > 0 ? commandItems().filter(matches) : []),
  ].sort(byRank)
}

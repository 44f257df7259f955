// What only this window knows: which dialog is up, and how each agent is being looked at.
import { create } from 'zustand'
import type { Image } from '../../core/conversation/input'
import type { FormValues } from '../../core/requests/form-fields'

/** A place in a log: its end, or some pixels into a row. */
export type LogAnchor = 'end' | { rowKey: string; offset: number }

export type OverlayMode = 'list' | 'graph' | 'timeline' | 'messages' | 'changes'

/** How the overlay is being looked at. It outlives a jump to another tab, and starts afresh each time it is opened. */
export interface OverlayView {
  mode: OverlayMode
  filter: string
  /** Shows only this owner's tasks. Empty for those that have none. */
  owner?: string
  isGrouped?: boolean
  showsEarlier?: boolean
  collapsed: string[]
  /** The keys of the tasks whose details are open. */
  detailed: string[]
  selectedKey?: string
  /** Whose changes the Changes view shows. */
  scope?: string
}

export interface AgentView {
  anchor: LogAnchor
  /** While the anchor is a row, the log is laid out from a page before this entry. */
  heldFrom?: number
  /** Where the "New" line stands, and when the agent was last seen before that. */
  fresh?: { entryId: number; since: number }
  /** Its shell is shown, if it has one. */
  showsShell?: boolean
  /** The keys of the log rows that are opened. */
  opened: string[]
  /** Set while the overlay is open. */
  overlay?: OverlayView
  /** The transcript is shown in place of the agent's terminal. */
  showsTranscript?: boolean
}

export interface Question {
  title: string
  body: string
  /** Listed below the body. They may hold paths, and anyone's words. */
  items?: string[]
  action: string
  confirm(): void
  /** A milder way to go on, which is offered first. */
  otherwise?: { action: string; confirm(): void }
}

/** A commit, an undo, a rewind or an ending that the person has asked for, and has yet to confirm. */
export type Act =
  | { kind: 'commit'; agentId: string; scope?: string }
  | { kind: 'undo'; agentId: string; scope: string; path?: string }
  | { kind: 'rewind'; agentId: string; entryId: number }
  | { kind: 'finish'; agentId: string; isClosing: boolean }

export interface Reply {
  /** The answers to the questions before this one. */
  answers: string[][]
  checked: string[]
  ownWords: string
  /** Of a form. */
  values: FormValues
}

interface Ui {
  views: Record<string, AgentView>
  drafts: Record<string, string>
  /** The images of each agent's draft. */
  images: Record<string, Image[]>
  dialog?: 'launcher' | 'keys' | 'switcher' | 'settings'
  /** The launcher's prompt, which stays if the launcher is left. */
  firstPrompt?: string
  question?: Question
  act?: Act
  error?: string
  /** The two agents that are side by side, left first. One of them is the selected one. */
  pair?: [string, string]
  /** The window does not have the focus, so nothing in it counts as seen. */
  isAway?: boolean
  renamingId?: string
  findingId?: string
  /** The jump that led to the tab in view, for as long as that stays in view. */
  arrival?: { fromId: string; toId: string; note?: string }
  /** Half-given answers, by request, so that they outlive a tab switch. */
  replies: Record<string, Reply>
  /** The agent whose request should take the focus, because the person asked for that. */
  answeringId?: string
  /** The log row that was last jumped to. A new object for each jump. */
  jump?: { rowKey: string }
}

const STORAGE_KEY = 'views'
const NEW_VIEW: AgentView = { anchor: 'end', opened: [] }
export const NEW_OVERLAY: OverlayView = { mode: 'list', filter: '', collapsed: [], detailed: [] }

// Session storage outlives a reload, but not the window.
export const useUi = create<Ui>(() => ({
  views: JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? '{}') as Ui['views'],
  drafts: {},
  images: {},
  replies: {},
  isAway: !document.hasFocus(),
}))
addEventListener('pagehide', () => sessionStorage.setItem(STORAGE_KEY, JSON.stringify(useUi.getState().views)))

for (const type of ['focus', 'blur', 'keydown', 'pointerdown'])
  addEventListener(type, () =>
    useUi.setState((ui) => (ui.isAway === (type === 'blur') ? ui : { isAway: type === 'blur' })),
  )

export const viewOf = (agentId: string) => useUi.getState().views[agentId] ?? NEW_VIEW

export function useView<T>(agentId: string, pick: (view: AgentView) => T): T {
  return useUi(({ views }) => pick(views[agentId] ?? NEW_VIEW))
}

export function changeView(agentId: string, change: Partial<AgentView>): void {
  useUi.setState(({ views }) => ({ views: { ...views, [agentId]: { ...viewOf(agentId), ...change } } }))
}

export function changeOverlay(agentId: string, change: Partial<OverlayView>): void {
  const { overlay } = viewOf(agentId)
  if (overlay) changeView(agentId, { overlay: { ...overlay, ...change } })
}

export const closeDialog = () => useUi.setState({ dialog: undefined })

const NO_REPLY: Reply = { answers: [], checked: [], ownWords: '', values: {} }

export function useReply(requestId: string): [Reply, (change: Partial<Reply>) => void] {
  const reply = useUi(({ replies }) => replies[requestId] ?? NO_REPLY)
  const change = (fields: Partial<Reply>) =>
    useUi.setState(({ replies }) => ({ replies: { ...replies, [requestId]: { ...reply, ...fields } } }))
  return [reply, change]
}

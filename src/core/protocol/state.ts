// A client's copy of the host's state, and the changes that keep it true. All of it is plain JSON.
import type { AgentInfo } from '../agent/info'
import type { Image } from '../conversation/input'
import type { Entry } from '../log/entries'
import { DEFAULT_SETTINGS } from '../settings/defaults'
import type { Settings } from '../settings/schema'
import type { Task, TaskList } from '../tasks/model'
import type { TrustAnswer } from '../trust/policy'
import type { Links } from './links'
import type { Patch } from './patch'

export interface AgentState {
  info: AgentInfo
  /** Every entry from `logFrom` to the end of the log. */
  entries: Entry[]
  /** The id of `entries[0]`. Undefined if this client has not been sent the log, and `entries` is then empty. */
  logFrom?: number
  lists: TaskList[]
  /** The unsent message. The window that types it owns it; the host keeps it for the next window. */
  draft: string
  draftImages: Image[]
}

export interface HostInfo {
  /** Agent ids, in tab order. */
  order: string[]
  /** The agent in view. Each client has its own. */
  selectedId?: string
  homeFolder: string
  /** Newest first. */
  recentFolders: string[]
  /** Messages sent, newest first. */
  history: string[]
  /** Trouble that belongs to no agent. */
  notices: string[]
  settings: Settings
  /** The answers to "Trust this folder?". */
  folderAnswers: { folder: string; answer: TrustAnswer }[]
}

/** A window's state also has what only it knows: its links to the hosts. */
export interface HostState extends HostInfo, Partial<Links> {
  agents: Record<string, AgentState>
}

export const EMPTY_STATE: HostState = {
  agents: {},
  order: [],
  homeFolder: '',
  recentFolders: [],
  history: [],
  notices: [],
  folderAnswers: [],
  settings: DEFAULT_SETTINGS,
}

export type AgentChange =
  | { type: 'info-changed'; patch: Patch }
  | { type: 'entry-set'; entry: Entry }
  | { type: 'entry-grew'; entryId: number; text: string }
  /** The log from entry `from` to its end, in place of whatever the client had. */
  | { type: 'log-set'; from: number; entries: Entry[] }
  /** The entries from `from` up to the first that the client had. */
  | { type: 'log-extended'; from: number; entries: Entry[] }
  /** Only the tasks that changed. `order` is sent when it is more than the old one plus new tasks at the end. */
  | { type: 'list-changed'; header: Omit<TaskList, 'tasks'>; tasks: Task[]; order?: string[] }
  /** A list that is not named has gone. */
  | { type: 'lists-ordered'; order: string[] }

export type Change =
  | { type: 'host-changed'; patch: Patch }
  /** A new agent, or one whose log was loaded afresh. It has no entries: a `log-set` brings those. */
  | { type: 'agent-set'; agent: AgentState }
  | { type: 'agent-changed'; agentId: string; changes: AgentChange[] }
  | { type: 'agent-removed'; agentId: string }
  /** A request of this client's has led to the agent. A window that shows several hosts follows it there. */
  | { type: 'went-to'; agentId: string }

export interface ChangeBatch {
  /** One more than the last batch that this client was sent. */
  number: number
  changes: Change[]
}

export interface Snapshot {
  /** The last batch that the state includes. */
  number: number
  state: HostState
}

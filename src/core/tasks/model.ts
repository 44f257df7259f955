import type { JsonObject } from '../json'

/** As the source says it. An unknown word is kept, and counts as open. */
export type TaskStatus = 'pending' | 'in_progress' | 'completed' | 'cancelled' | 'blocked' | (string & {})

/** What a source says about a task. */
export interface TaskFields {
  content: string
  status: TaskStatus
  activeForm?: string
  description?: string
  priority?: string
  owner?: string
  metadata?: JsonObject
}

export interface Task extends TaskFields {
  id: string
  blockedBy: string[]
  /** Milliseconds worked before `runningSince`. Absent when no work on it was timed. */
  workedMs?: number
  /** Set while the task is in progress and its agent is running. */
  runningSince?: number
  /** It was in progress before we could see it, so its time cannot be known. */
  untimed?: boolean
  /** The tool call that began the task: its place in the conversation. */
  beganAtCall?: string
}

export interface Subagent {
  /** The call that started it. */
  callId: string
  description: string
}

/** Names a list, and says what to make if it does not exist yet. */
export interface ListRef {
  /** The source's name for the list. Lists that follow one another under one name share it. */
  key: string
  source: string
  scope: 'session' | 'namespace' | 'team'
  namespaceId?: string
  teamName?: string
  sessionId: string
  /** Set on a sub-agent's own list. */
  subagent?: Subagent
}

/** Where a sub-agent's list hangs: under the task that was in progress when it was started. */
export interface ListParent {
  listId: string
  taskId?: string
}

export interface TaskList extends Omit<ListRef, 'sessionId'> {
  id: string
  tasks: Task[]
  /** Session ids. */
  linkedAgents: string[]
  parent?: ListParent
  /** False under "Earlier". */
  current: boolean
  /** Whether anything that could be working on the list is running. */
  working: boolean
  /** Higher means changed more recently. */
  revision: number
  /** Ids that the agent changed but that we never saw made: the list is known to be incomplete. */
  unseenIds: string[]
  /** How many tasks were left out for being over the limit. */
  omitted: number
  /** The finished tasks as they were before deletions began, in case those turn out to be a wipe. */
  beforeWipe?: Task[]
  /** When its last open task was completed. */
  finishedAt?: number
  /** The source has dropped these finished tasks. They stay until new ones come. */
  wiped?: boolean
}

/** Lists of Claude Code's Task tools: they have a folder, and ids that the agent knows. */
export const TASKS_SOURCE = 'claude-tasks'
export const TODOS_SOURCE = 'claude-todos'

export const isClosed = ({ status }: TaskFields) => status === 'completed' || status === 'cancelled'
export const isInternal = ({ metadata }: TaskFields) => Boolean(metadata?._internal)
export const titleOf = ({ content }: TaskFields) => content.trim() || '(no title)'

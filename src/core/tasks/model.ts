import { withoutDirectionControls } from '../invisibles'
import { asId, type JsonObject } from '../json'
import { clip, withoutEscapeCodes } from '../text'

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

/** Who last set a task in progress. */
export interface Claim {
  sessionId: string
  at?: number
  /** Absent for the session's main agent. */
  subagent?: Subagent
  /** What the session's agent is called, where several share the list. */
  agentName?: string
}

/** A stretch of time in which a task was worked on. */
export interface Span {
  from: number
  to: number
  owner?: string
}

/** What an agent spent while this was its only active task. */
export interface Effort {
  tokens: number
  files: string[]
}

/** What we have seen of a task, beyond what its source says. */
export interface Observed {
  /** Milliseconds worked before `runningSince`. Absent when no work on it was timed. */
  workedMs?: number
  /** Set while the task is in progress and its agent is running. */
  runningSince?: number
  /** The task was in progress before we could see it, so its time cannot be known. */
  untimed?: boolean
  /** The tool call that began the task: its place in the conversation. */
  beganAtCall?: string
  spans?: Span[]
  claim?: Claim
  effort?: Effort
  /** Its last owner, while it has none. */
  formerOwner?: string
}

export interface Task extends TaskFields, Observed {
  id: string
  blockedBy: string[]
}

export interface Subagent {
  /** The call that started it. A teammate outlives its call, and has an id made from its name. */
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

/** Whether each agent on a shared list is at work: by name, by session id or, for a teammate, by member id. */
export type Attendance = [who: string, isAtWork: boolean][]

/** In an `Attendance`, stands for any agent on the list that is not a teammate. No owner's name is empty. */
export const MAIN_AGENTS = ''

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
  attendance?: Attendance
  /** Higher means changed more recently. */
  revision: number
  /** Ids that the agent changed but that we never saw made: the list is known to be incomplete. */
  unseenIds: string[]
  /** How many tasks were left out for being over the limit. */
  omitted: number
  /** In a list that is written whole, the highest id before its last write. A dropped item's id is never used again. */
  lastId?: number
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
export const MCP_SOURCE = 'mcp-todos'

export function observedOf(task: Observed = {}): Observed {
  const { workedMs, runningSince, untimed, beganAtCall, spans, claim, effort, formerOwner } = task
  return { workedMs, runningSince, untimed, beganAtCall, spans, claim, effort, formerOwner }
}

export const isClosed = ({ status }: TaskFields) => status === 'completed' || status === 'cancelled'
/** Whether the source itself calls the task blocked, by its status or by `metadata.blocked`. */
export const isMarkedBlocked = ({ status, metadata }: TaskFields) => status === 'blocked' || metadata?.blocked === true
export const isInternal = ({ metadata }: TaskFields) => Boolean(metadata?._internal)
export function estimateOf({ metadata }: TaskFields): string | undefined {
  const minutes = asId(metadata?.estimated_minutes)
  return minutes && `about ${minutes} min`
}

/** Scripts that write task files colour their titles for a terminal. */
const plain = (text: string) => withoutDirectionControls(withoutEscapeCodes(text)).trim()

/** To lay out a title of a megabyte would stall a window. */
const MAX_SHOWN_TITLE = 1_000

export const wholeTitleOf = ({ content }: TaskFields) => plain(content) || '(no title)'
export const titleOf = ({ content }: TaskFields) => plain(clip(content, MAX_SHOWN_TITLE)) || '(no title)'

/** What is being done, while the task is in progress. */
export const activityOf = (task: TaskFields) => plain(clip(task.activeForm ?? '', MAX_SHOWN_TITLE)) || titleOf(task)

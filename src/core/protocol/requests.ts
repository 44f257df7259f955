// Everything that crosses between the host and a window. All of it is plain JSON.
import { z } from 'zod'
import { flagValueSchema, launchOptionsSchema } from '../launch/arguments'
import { imagesSchema, type Image, type Outgoing } from '../conversation/input'
import type { PendingMessage } from '../conversation/outbox'
import type { TrustAnswer } from '../trust/policy'
import type { Entry, ToolDetail } from '../log/entries'
import type { Facts } from '../agent/facts'
import type { Problem } from '../log/problems'
import { answerSchema, type AgentRequest } from '../requests/requests'
import type { ListName } from '../formats/claude/list-names'
import type { Match } from '../log/find'
import { MAX_IMAGES, MAX_LIST_NAME } from '../limits'
import { settingsSchema, type Settings } from '../settings/schema'
import type { Progress } from '../tasks/progress'
import type { AgentStatus } from '../agent/status'
import { editSchema } from '../steering/edits'
import type { ListParent, Subagent, Task, TaskList } from '../tasks/model'
import type { Phase } from '../tasks/phase'
import type { TeamMessage } from '../agent/members'
import type { Team } from '../team/team'

export type AgentKind = 'conversation' | 'terminal' | 'watched' | 'command'

/** Which Task list an agent is on, and how we know. */
export interface LinkInfo extends ListName {
  reason: string
  /** False if the list id could have come from an environment that we cannot see. */
  isCertain: boolean
  /** The other agents on the list. */
  others: string[]
  /** The sessions that began tasks on the list, and no longer run. */
  endedSessions: string[]
  /** Why some of its folder cannot be read. */
  trouble?: string
}

export interface RunningSubagent extends Subagent {
  /** The sub-agent that started it, if one did. */
  byCallId?: string
  parent?: ListParent
  action?: string
}

/** Who works beside an agent, or under it. */
export interface MembersInfo {
  /** Null while it has no teammate. */
  team: Team | null
  teamMessages: TeamMessage[]
  subagents: RunningSubagent[]
  /** Who is behind `waitingFor`, if the records leave no doubt. */
  asker: { name: string; action: string } | null
}

/** The folder's settings, by the user's choice; or our MCP server, which managed settings forbid. */
export type Omission = 'folder-settings' | 'subagent-lists'

export interface AgentInfo extends Facts, MembersInfo {
  id: string
  kind: AgentKind
  link: LinkInfo | null
  /** Its transcript is still being read. */
  isLoading: boolean
  /** What it needs you for, where that is not one of `requests`. */
  waitingFor: string | null
  /** Why no process of ours can take it up just now. */
  cannotResume: string | null
  /** What a progress file in its folder says, or why that cannot be read. */
  phase: Phase | { trouble: string } | null
  /** Set on a Command tab. `exit` is how its last run ended, in words. */
  command: { line: string; exit: string | null } | null
  /** Set on a tab that shows one sub-agent or teammate of its session. */
  memberId: string | null
  name: string
  folder: string
  /** Of the git checkout that it works in. */
  branch: string | null
  isDemo: boolean
  status: AgentStatus
  /** Whether a process of ours is behind the tab. */
  isConnected: boolean
  /** What runs beside its turn, in words. */
  backgroundWork: string | null
  /** The part of that which an interrupt would end. */
  endedByInterrupt: string | null
  /** Its messages that it has not taken. */
  outbox: PendingMessage[]
  /** What it was started without. */
  omissions: Omission[]
  /** The permission modes that it can be switched to. */
  modes: string[]
  requests: AgentRequest[]
  problem: Problem | null
}

export interface AgentState {
  info: AgentInfo
  entries: Entry[]
  lists: TaskList[]
  /** The unsent message. The window that types it owns it; the host keeps it for the next window. */
  draft: string
  draftImages: Image[]
}

export interface HostInfo {
  /** Agent ids, in tab order. */
  order: string[]
  selectedId: string | null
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

export interface HostState extends HostInfo {
  agents: Record<string, AgentState>
}

export type ListHeader = Omit<TaskList, 'tasks'>

export type AgentChange =
  | { type: 'info-changed'; patch: Partial<AgentInfo> }
  | { type: 'entry-set'; entry: Entry }
  | { type: 'entry-grew'; entryId: number; text: string }
  /** Only the tasks that changed. `order` is sent when it is more than the old one plus new tasks at the end. */
  | { type: 'list-changed'; header: ListHeader; tasks: Task[]; order?: string[] }
  /** A list that is not named has gone. */
  | { type: 'lists-ordered'; order: string[] }

export type Change =
  | { type: 'host-changed'; patch: Partial<HostInfo> }
  /** A new agent, or one whose log was loaded afresh. */
  | { type: 'agent-set'; agent: AgentState }
  | { type: 'agent-changed'; agentId: string; changes: AgentChange[] }
  | { type: 'agent-removed'; agentId: string }

export interface ChangeBatch {
  /** One more than the batch before. */
  number: number
  changes: Change[]
}

export interface Snapshot {
  /** The last batch that the state includes. */
  number: number
  state: HostState
}

export type LaunchPreview =
  { program: string; version: string; command: string[]; modes: string[] } | { problem: Problem }

/** A Claude Code session on this machine, whoever started it. */
export interface SessionHead {
  id: string
  folder: string
  /** Its first prompt. */
  title: string
  status: AgentStatus
  changedAt: number
}

export interface ListSummary extends Progress {
  /** The task in progress, or else the next one. */
  currentTask?: string
}

/** Where a jump has led. With no `agentId` it has led nowhere, and `note` says why. */
export interface Whereabouts {
  agentId?: string
  /** The call that began the task, if that agent's log has it. */
  callId?: string
  note?: string
}

/** Goes straight to a terminal, past the store. A `screen` replaces all that the terminal shows. */
export type TerminalOutput = { agentId: string; data: string } & (
  { type: 'data' } | { type: 'screen'; columns: number; rows: number }
)

const request = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape })

const agentId = z.string()
const runnableKind = z.enum(['conversation', 'terminal'])
export type RunnableKind = z.infer<typeof runnableKind>
const cells = z.int().min(2).max(2_000)
const someText = z.string().regex(/\S/, 'must not be empty')

export const requestSchema = z.discriminatedUnion('type', [
  request('snapshot', {}),
  request('preview-launch', { kind: runnableKind, options: launchOptionsSchema }),
  request('start', { kind: runnableKind, options: launchOptionsSchema, prompt: someText.optional() }),
  /** The line is run by the system's shell. */
  request('start-command', { folder: someText, line: someText }),
  request('open-log', { path: someText }),
  request('start-demo', {}),
  request('dismiss-notices', {}),
  request('change-settings', { change: settingsSchema.partial() }),
  /** For the error log. */
  request('report-error', { trace: z.string() }),
  request('forget-trust', { folder: z.string() }),
  request('list-names', {}),
  /** The newest, and all that are running. */
  request('list-sessions', { limit: z.int().positive().optional() }),
  request('summarise-session', { sessionId: z.string() }),
  request('find-unfinished', { folder: someText }),
  request('open-session', { sessionId: z.string(), resumeAs: runnableKind.optional() }),
  request('select', { agentId }),
  request('rename', { agentId, name: someText }),
  request('move', { agentId, index: z.int().nonnegative() }),
  request('close', { agentId }),
  request('save-draft', { agentId, text: z.string().optional(), images: imagesSchema.optional() }),
  request('send', { agentId, text: z.string(), images: imagesSchema.max(MAX_IMAGES).optional() }).refine(
    ({ text, images }) => /\S/.test(text) || images?.length,
    { path: ['text'], message: 'must not be empty' },
  ),
  request('send-again', { agentId, messageId: z.string() }),
  /** Removes a message that the agent has not taken, and gives it back. */
  request('take-back', { agentId, messageId: z.string() }),
  request('reconnect-server', { agentId, name: z.string() }),
  /** Restarts an agent that runs without its folder's settings, with the question asked again. */
  request('review-trust', { agentId }),
  request('complete-path', { agentId, typed: z.string() }),
  request('find-in-log', { agentId, text: z.string().min(1) }),
  request('ask-for-list', { agentId }),
  request('answer', { agentId, requestId: z.string(), answer: answerSchema }),
  request('interrupt', { agentId }),
  request('set-model', { agentId, model: flagValueSchema }),
  request('set-mode', { agentId, mode: flagValueSchema }),
  request('resume', { agentId }),
  request('reopen', { agentId, kind: runnableKind }),
  request('carry-on', { agentId }),
  request('pick-list', { agentId, listName: z.string().max(MAX_LIST_NAME) }),
  request('read-call', { agentId, callId: z.string() }),
  request('go-to-owner', { agentId, listId: z.string(), taskId: z.string() }),
  /** With no `memberId`, to the session's main agent. */
  request('go-to-member', { agentId, memberId: z.string().optional() }),
  /** With no `listId`, the edit adds the first task. */
  request('edit-task', { agentId, listId: z.string().optional(), edit: editSchema }),
  request('start-on-task', { agentId, listId: z.string(), taskId: z.string() }),
  request('attach-terminal', { agentId }),
  request('write-terminal', { agentId, data: z.string() }),
  request('resize-terminal', { agentId, columns: cells, rows: cells }),
  /** The terminal has drawn this many more characters. */
  request('acknowledge-output', { agentId, length: z.int().nonnegative() }),
])

export type Request = z.infer<typeof requestSchema>

interface Results {
  snapshot: Snapshot
  'preview-launch': LaunchPreview
  'list-names': string[]
  'list-sessions': SessionHead[]
  'summarise-session': ListSummary | null
  'find-unfinished': (SessionHead & ListSummary) | null
  'read-call': ToolDetail
  'complete-path': string[]
  'take-back': Outgoing
  /** The messages that waited, and will now not run. */
  interrupt: Outgoing[]
  'find-in-log': Match[]
  'go-to-owner': Whereabouts
  'go-to-member': Whereabouts
  /** The id of the task. */
  'edit-task': string
}

export type ResultOf<R extends Request> = R['type'] extends keyof Results ? Results[R['type']] : null
export type Reply<Result = unknown> = { result: Result } | { error: string }

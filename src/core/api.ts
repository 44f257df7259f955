// Everything that crosses between the host and a window. All of it is plain JSON.
import { z } from 'zod'
import { flagValueSchema, launchOptionsSchema } from './claude/launch'
import type { Entry } from './conversation/entries'
import type { Facts } from './conversation/facts'
import type { Problem } from './conversation/problems'
import { answerSchema, type AgentRequest } from './conversation/requests'
import type { AgentStatus } from './conversation/status'
import type { Task, TaskList } from './tasks/model'

export interface AgentInfo extends Facts {
  id: string
  name: string
  folder: string
  isDemo: boolean
  status: AgentStatus
  /** Whether a process is behind the tab. */
  isConnected: boolean
  backgroundAgents: number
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
}

export interface WorkspaceInfo {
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
}

export interface WorkspaceState extends WorkspaceInfo {
  agents: Record<string, AgentState>
}

export type ListHeader = Omit<TaskList, 'tasks' | 'beforeWipe'>

export type AgentChange =
  | { type: 'info-changed'; patch: Partial<AgentInfo> }
  | { type: 'entry-set'; entry: Entry }
  | { type: 'entry-grew'; entryId: number; text: string }
  /** Only the tasks that changed. `order` is sent when it is more than the old one plus new tasks at the end. */
  | { type: 'list-changed'; header: ListHeader; tasks: Task[]; order?: string[] }

export type Change =
  | { type: 'workspace-changed'; patch: Partial<WorkspaceInfo> }
  | { type: 'agent-added'; agent: AgentState }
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
  state: WorkspaceState
}

export type LaunchPreview = { version: string; command: string[]; modes: string[] } | { problem: Problem }

const request = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape })

const agentId = z.string()
const someText = z.string().regex(/\S/, 'must not be empty')

export const requestSchema = z.discriminatedUnion('type', [
  request('snapshot', {}),
  request('preview-launch', { options: launchOptionsSchema }),
  request('start', { options: launchOptionsSchema, prompt: someText.optional() }),
  request('start-demo', {}),
  request('dismiss-notices', {}),
  request('select', { agentId }),
  request('rename', { agentId, name: someText }),
  request('move', { agentId, index: z.int().nonnegative() }),
  request('close', { agentId }),
  request('save-draft', { agentId, text: z.string() }),
  request('send', { agentId, text: someText }),
  request('ask-for-list', { agentId }),
  request('answer', { agentId, requestId: z.string(), answer: answerSchema }),
  request('interrupt', { agentId }),
  request('set-model', { agentId, model: flagValueSchema }),
  request('set-mode', { agentId, mode: flagValueSchema }),
  request('resume', { agentId }),
])

export type Request = z.infer<typeof requestSchema>

interface Results {
  snapshot: Snapshot
  'preview-launch': LaunchPreview
}

export type ResultOf<R extends Request> = R['type'] extends keyof Results ? Results[R['type']] : null
export type Reply<Result = unknown> = { result: Result } | { error: string }

/** What the preload script gives the page. */
export interface Bridge {
  platform: string
  request(request: Request): Promise<Reply>
  onChanges(listener: (batch: ChangeBatch) => void): void
  pickFolder(): Promise<string | null>
  /** The person wants to quit while agents are busy. */
  onQuitRequested(listener: () => void): void
  quit(): void
}

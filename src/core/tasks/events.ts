import type { ListRef, TaskFields } from './model'

/** A task as a listing shows it: completed blockers are left out. */
export type ListedTask = TaskFields & { id: string; blockedBy: string[] }

export type ListChange =
  /** The whole list, as items without ids. */
  | { type: 'written'; items: TaskFields[] }
  | { type: 'created'; id: string; fields: TaskFields }
  | { type: 'updated'; id: string; fields: Partial<TaskFields>; addBlockedBy?: string[]; addBlocks?: string[] }
  | { type: 'deleted'; id: string }
  /** Every task that the source has. Corrects the fold. */
  | { type: 'listed'; tasks: ListedTask[] }
  /** One task as the source has it. */
  | { type: 'fetched'; task: ListedTask }

export type ListEvent = ListChange & { list: ListRef; callId?: string; at?: number }

export type TaskEvent =
  | ListEvent
  /** A session or a sub-agent (named by its call) started or stopped running. */
  | { type: 'activity'; worker: string; working: boolean; at?: number }
  /** A sub-agent was started, by the main agent or by the sub-agent `byCallId`. */
  | { type: 'delegated'; sessionId: string; callId: string; byCallId?: string }
  /** The agent left a session's lists behind, or only the one named. */
  | { type: 'left'; sessionId: string; key?: string; at?: number }

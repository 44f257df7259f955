// The results that only requests have.
import type { AgentInfo, AgentStatus, BackgroundInfo } from '../agent/info'
import type { Problem } from '../log/problems'
import type { reportRun } from '../runs/report'
import type { report } from '../tasks/report'
import type { ListSummary } from '../tasks/unfinished'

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
  background?: BackgroundInfo
}

/** A list that an outside client keeps through `taskdeck mcp`. */
export interface TodoListHead {
  id: string
  /** The name that its client gave, if any. */
  client: string
  folder: string
  changedAt: number
  /** The text of each task. */
  tasks: string[]
  summary?: ListSummary
  /** Its tab, if it has one. */
  agentId?: string
}

/** Where a jump has led. With no `agentId` it has led nowhere, and `note` says why. */
export interface Whereabouts {
  agentId?: string
  /** The call that began the task, if that agent's log has it. */
  callId?: string
  /** That call's entry, which the client may not have been sent. */
  entryId?: number
  note?: string
}

/** What came of an edit in a list's folder. */
export interface Edited {
  taskId: string
  /** Who was told of it, and who could not be. */
  note?: string
}

/** An agent as `taskdeck agent list --json` prints it. The fields are a public contract: add to them, never rename. */
export interface AgentRow extends Pick<AgentInfo, 'id' | 'name' | 'title' | 'folder' | 'kind' | 'status'> {
  /** Whether Taskdeck has a process for it. */
  running: boolean
  /** Whether it goes on with no window. */
  kept: boolean
  /** Its count and its task in hand, or what it asks for, or why it failed. */
  summary: string
  lists: ReturnType<typeof report>['lists']
  /** The latest run of its list. */
  run?: ReturnType<typeof reportRun>
  worker?: { lead: string; task: string }
}

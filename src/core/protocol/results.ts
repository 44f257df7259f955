// The results that only requests have.
import type { AgentStatus } from '../agent/info'
import type { Problem } from '../log/problems'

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

/** Where a jump has led. With no `agentId` it has led nowhere, and `note` says why. */
export interface Whereabouts {
  agentId?: string
  /** The call that began the task, if that agent's log has it. */
  callId?: string
  note?: string
}

/** What came of an edit in a list's folder. */
export interface Edited {
  taskId: string
  /** Who was told of it, and who could not be. */
  note?: string
}

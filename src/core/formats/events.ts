// What a record can say of a conversation: the same for every format, and for every version of Claude Code.
import type { JsonObject } from '../json'
import type { Mail } from '../team/mail'

export interface ToolCall {
  kind: 'call'
  id: string
  name: string
  input: JsonObject
  /** On another program's call that writes its list, the number of items. */
  writes?: number
}

export interface ToolResult {
  kind: 'call-result'
  id: string
  isError: boolean
  text: string
  /** The structured result. Sub-agents' results have none. */
  data?: JsonObject
  /** An interrupt cut the call short. Its error is then addressed to the model, and is no failure. */
  isInterrupted?: boolean
  /** A person, or a rule, would not let the call run. */
  isDenied?: boolean
}

export interface ApiError {
  kind: 'api-error'
  code: string
  status?: number
  text: string
  /** Set when a usage limit, not a passing fault, is the cause. */
  usageLimit?: { resetsAt?: number }
}

export interface Retry {
  kind: 'retry'
  attempt: number
  maxAttempts?: number
  delayMs?: number
  status?: number
  /** Set while it waits for a usage limit to lift. */
  limitResetsAt?: number
}

export interface TurnEnd {
  kind: 'turn-end'
  outcome: 'done' | 'failed' | 'interrupted'
  text: string
  costUsd?: number
  /** By model name. */
  contextWindows: Record<string, number>
  isStoppedByHook?: boolean
}

/** Something that Claude Code tells the user, beside the conversation. */
export interface Notice {
  kind: 'notice'
  text: string
  isWarning?: boolean
  /** More detail, in the words of the hook, server or program concerned. */
  detail?: string
  /** When the usage limit that it tells of lifts. */
  resetsAt?: number
  /** The notice is about something that lasts, and Claude Code repeats it, so it is shown only once. */
  isStanding?: boolean
  /** The MCP server that it reports as failed. */
  server?: string
}

/** The conversation goes on in this turn of its transcript. */
export interface Branching {
  kind: 'branching'
  turnId: string
  /** Set after a rewind: all the turns that are live now, in order, and those that it has abandoned. */
  move?: { live: string[]; left: string[] }
}

/** A command that the user ran with `!`. */
export interface Ran {
  command: string
  output: string
  /** How it ended, unless that was well. */
  failure?: string
}

export interface McpServer {
  name: string
  status: string
  error?: string
}

export type Meaning =
  | { kind: 'turn-start'; model?: string; mode?: string; folder?: string; tools: string[] }
  | TurnEnd
  | { kind: 'block-start' }
  | { kind: 'delta'; block: 'text' | 'thinking'; text: string }
  | { kind: 'block'; block: 'text' | 'thinking'; text: string }
  | ToolCall
  | ToolResult
  /** The tokens of one model call so far. Each of its blocks repeats them. */
  | { kind: 'usage'; messageId?: string; model?: string; input: number; output: number }
  /** The final count for the model call under way. */
  | { kind: 'output-tokens'; output: number }
  /** What a person sent, as a log has it, or what a member of the team did. `turnId` is the turn that it begins. */
  | { kind: 'prompt'; text: string; isMidTurn: boolean; mail?: Mail; turnId?: string; ran?: Ran[] }
  /** What Claude Code calls the session. `isChosen`: a person named it. */
  | { kind: 'title'; title: string; isChosen: boolean }
  | Branching
  /** A teammate has finished its turn. */
  | { kind: 'rest' }
  /** What a transcript says in passing of its session. */
  | { kind: 'context'; folder?: string; version?: string; model?: string; mode?: string; costUsd?: number }
  /** `member` is who the session is, if not the lead. `spawned` has just joined. */
  | { kind: 'in-team'; name: string; member?: string; spawned?: string }
  /** The CLI has taken up a message that we sent. */
  | { kind: 'echo'; uuid: string; text: string }
  /** How far a message that we sent has got in the CLI's queue. */
  | { kind: 'queue'; uuid: string; state: string }
  | Notice
  /** A hook has ended the turn. */
  | { kind: 'hook-stop' }
  | { kind: 'servers'; servers: McpServer[] }
  | { kind: 'commands'; commands: JsonObject[] }
  /** Another model stands in, for the rest of the turn. */
  | { kind: 'fallback'; model: string }
  /** A usage limit has refused a request. The error that follows may not say when it lifts. */
  | { kind: 'limit-reached'; resetsAt?: number }
  | { kind: 'command-output'; text: string; uuid?: string }
  | ApiError
  | Retry
  | { kind: 'mode'; mode: string }
  | { kind: 'compacting' }
  /** `isAhead`: a transcript has it before the `/compact` that asked for it. */
  | { kind: 'compacted'; contextTokens?: number; isAhead?: boolean }
  | { kind: 'cleared' }
  /** `workId` stays the same when a later call wakes the sub-agent again. */
  | { kind: 'subagent-start'; callId: string; workId?: string; isBackground: boolean }
  /** Running work that is no sub-agent: a shell command, a monitor or a workflow. */
  | { kind: 'job-start'; callId: string; workId: string; isWorkflow: boolean; isBackground: boolean }
  /** All the work that runs in the background now. */
  | { kind: 'background-work'; workIds: string[] }
  /** Of a sub-agent, or of a job. */
  | { kind: 'work-end'; callId: string; workId?: string; status: string; summary?: string }
  | { kind: 'request'; id: string; request: JsonObject }
  | { kind: 'request-withdrawn'; id: string }
  /** The user has done what an MCP server's link asked for. */
  | { kind: 'link-completed'; elicitationId: string }
  | { kind: 'response'; id: string; body: JsonObject; error?: string }

export type ConversationEvent = Meaning & {
  sessionId?: string
  /** On a sub-agent's events, the call that started it. On a teammate's, its id. */
  parentCallId?: string
  /** That sub-agent's description, where the record has it. */
  subagentName?: string
  /** When the record says that it was written. */
  writtenAt?: number
  /** Written by Claude Code's own terminal interface. */
  isFromTerminal?: boolean
}

/** Version 2.0 calls the tool `Task`. */
export const startsSubagent = (toolName: string) => toolName === 'Agent' || toolName === 'Task'

import type { Notice, Ran } from '../formats/events'
import type { JsonObject } from '../json'
import type { DiffLine } from './diffs'
import type { Problem } from './problems'

export interface ToolUse {
  kind: 'tool'
  callId: string
  name: string
  input: JsonObject
  /** `waiting`: for a person's answer. `stopped`: the turn or the process ended before a result came. */
  state: 'running' | 'waiting' | 'done' | 'failed' | 'denied' | 'stopped'
  /** What it acts on: a path, a command, a pattern. */
  target: string
  /** The file that it reads or writes, as the call names it, and the line at which it does. */
  file?: { path: string; line?: number }
  /** Of a command that Claude Code has said is slow, or runs in the background. `end` is its status once it is over. */
  job?: { id: string; end?: string }
  /** The last lines of a command that failed. */
  tail?: { text: string; earlierLines: number }
  /** The call only reads or writes the agent's task list. */
  isBookkeeping?: boolean
  /** The result in a few words. */
  outcome?: string
  result?: string
  diff?: DiffLine[]
  /** Set once its input, diff and result have been moved out of memory. They must then be asked for. */
  storedAt?: [offset: number, length: number]
}

export type ToolDetail = Pick<ToolUse, 'input' | 'diff' | 'result'>

export type EntryBody =
  | { kind: 'prompt'; text: string; ran?: Ran[] }
  /** From another member of its team. */
  | { kind: 'mail'; from: string; text: string }
  | { kind: 'text' | 'thinking'; text: string; streaming: boolean }
  /** What a slash command printed. */
  | { kind: 'output'; text: string }
  /** What a program printed, in no format that we know. */
  | { kind: 'plain'; text: string; isError: boolean }
  | ToolUse
  | Notice
  | { kind: 'problem'; problem: Problem }

export type Entry = EntryBody & {
  /** Its index in the log, which only grows. */
  id: number
  /** When it came or, for a text, when that was finished. Absent if its source does not say. */
  at?: number
  /** On a sub-agent's entries, the call that started it. */
  parentCallId?: string
  /** Set on an entry that a rewind has left behind: the id of the first entry that went with it. */
  abandonedWith?: number
}

export type ToolEntry = Extract<Entry, { kind: 'tool' }>

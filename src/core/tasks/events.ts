import type { Attendance, ListRef, Subagent, Task, TaskFields, TaskList } from './model'

/** A task as its source has it. A listing leaves completed blockers out; a file does not. */
export type ListedTask = TaskFields & { id: string; blockedBy: string[] }

/** One item of a list that is written whole. Most sources give it no id. */
export type Item = TaskFields & { id?: string }

/** Names a task by what a call knows of it: its id or, in a list that is written whole, its text and place. */
export type TaskPointer = { key: string } & ({ id: string } | { content: string; position: number })

/** For a call that asks for `in_progress`: whether that is what set it, or it was so already. */
type ClaimKind = 'made' | 'repeated'

export type ListChange =
  | { type: 'written'; items: Item[] }
  /** `wipesAfterMs`: the source drops a list that has been finished for this long, and leaves no record of it. */
  | { type: 'created'; id: string; fields: TaskFields; wipesAfterMs?: number }
  | {
      type: 'updated'
      id: string
      fields: Partial<TaskFields>
      addBlockedBy?: string[]
      addBlocks?: string[]
      claim?: ClaimKind
    }
  /** `isByHand`: a person did it, so it is no wipe. */
  | { type: 'deleted'; id: string; isByHand?: boolean }
  /** Every task that the source has. It corrects the list that we built from the calls. */
  | { type: 'listed'; tasks: ListedTask[] }
  /** One task as the source has it. */
  | { type: 'fetched'; task: ListedTask }
  /** All that the list's folder holds. On the first read, anything may have happened since we last looked. */
  | { type: 'read'; tasks: ListedTask[]; known?: ReadonlySet<ListedTask>; isFirst: boolean; mayBeWiped: boolean }
  /** A call began work on a task whose state comes from its folder. */
  | { type: 'began'; id: string; claim?: ClaimKind }

/** `by` is the sub-agent or teammate that made the call. */
export type ListEvent = ListChange & { list: ListRef; callId?: string; by?: Subagent; at?: number }

/** A sub-agent was started, by the main agent or by the sub-agent `byCallId`. It comes again when more is known. */
export interface Delegation {
  type: 'delegated'
  sessionId: string
  callId: string
  byCallId?: string
  /** From the call that started it. */
  brief?: { name?: string; description?: string; prompt?: string }
  /** The task that its launcher had in hand, or that it has since taken. */
  serves?: TaskPointer
}

export type TaskEvent =
  | ListEvent
  /** A session or a sub-agent (named by its call) started or stopped running. */
  | { type: 'activity'; memberId: string; working: boolean; at?: number }
  /** Nothing is running any more. */
  | { type: 'stopped'; at?: number }
  | Delegation
  | { type: 'attendance'; of: 'team' | 'others'; attendance: Attendance; at?: number }
  | { type: 'spent'; task: TaskPointer; tokens?: number; file?: string }
  /** Tasks of a shared list, as the agents who began them have seen them. */
  | { type: 'attributed'; key: string; tasks: Task[]; at: number }
  /** The agent is now in this session, which it may have been in before. */
  | { type: 'entered'; sessionId: string }
  /** The agent left a session's own lists behind, or only the list named. */
  | { type: 'left'; sessionId: string; key?: string; at?: number }
  /** The current list under `key` was never the agent's: it is a copy of one that we have. */
  | { type: 'discarded'; key: string }
  /** The conversation has gone back, to where the session's TodoWrite lists were `lists`. They had become `left`. */
  | { type: 'rewound'; sessionId: string; lists: TaskList[]; left: TaskList[]; at?: number }
  /** The lists under `key` turn out to have another name. */
  | { type: 'renamed'; key: string; to: ListRef }

/** The id that stands for every other agent on a shared list. */
export const OTHER_AGENTS = 'others'

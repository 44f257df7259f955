// What a client is told of an agent's changes.
import { z } from 'zod'
import type { FileChange } from './files'

/** `isOurs` is false if Taskdeck only found the changes in it: the agent or the user made it. */
export const commitRefSchema = z.object({ id: z.string(), isOurs: z.boolean() })
export type CommitRef = z.infer<typeof commitRefSchema>

export const scopeSummarySchema = z.object({
  files: z.number(),
  added: z.number(),
  removed: z.number(),
  /** The first few of its files. */
  paths: z.array(z.string()),
  /** Differs whenever `read-changes` would give something else. */
  revision: z.string(),
  commandCount: z.number(),
  failedCount: z.number(),
  /** It has files, and each is marked as it now is. */
  isReviewed: z.boolean().optional(),
  /** Set once nothing of it is left to commit. */
  commit: commitRefSchema.optional(),
  /** Some or all of it has been undone, and is not counted. This scope shows that. */
  undoneIn: z.string().optional(),
  /** No checkpoint saw some of its work, so changes made through the shell may be missing. */
  isIncomplete: z.boolean().optional(),
  /** It holds the work of a run, which is neither committed nor undone from here. */
  isOfRun: z.boolean().optional(),
  /** That work went with the run's branch or worktrees. */
  isDiscarded: z.boolean().optional(),
})
export type ScopeSummary = z.infer<typeof scopeSummarySchema>

export const commentSchema = z.object({
  id: z.string().min(1),
  scope: z.string(),
  path: z.string(),
  /** Whose line numbers these are. `old` is for removed lines alone. */
  side: z.enum(['old', 'new']),
  /** Absent where the diff has no numbers. */
  from: z.int().optional(),
  to: z.int().optional(),
  /** The lines commented on, as in a hunk. */
  quoted: z.array(z.string()),
  text: z.string().regex(/\S/, 'must not be empty'),
})
export type Comment = z.infer<typeof commentSchema>

export interface ReviewInfo {
  /** The folder that paths start from. */
  root: string
  /** Why no checkpoints are taken, so that changes come from the editing calls alone. */
  whyNoCheckpoints?: string
  /** A scope in which nothing was run or changed is absent. */
  scopes: Record<string, ScopeSummary>
  /** The undos that stand, oldest first. */
  undos: { scope: string; title: string }[]
  /** Not yet sent. */
  comments: Comment[]
  /** How many completed tasks have changes that are neither reviewed nor committed by the user. */
  awaiting: number
  /** A commit or an undo must wait. */
  isWriting: boolean
  /** How many undos the agent will hear of with the next message. */
  untold: number
}

export interface ChangedFile extends FileChange {
  /** Stands for this content at this place. A path comes twice if its changes cannot be joined, or only some are in doubt. */
  id: string
  /** Why it may not be this scope's alone. It then stays out of a commit or an undo unless the user adds it. */
  doubt?: string
  /** `changed`: it was reviewed, and has changed since. */
  mark?: 'reviewed' | 'changed'
  /** Known only from editing calls. It has no versions, so it has no more context, and cannot be committed or undone. */
  isFromCalls?: boolean
}

export interface CommandRun {
  callId: string
  command: string
  /** `unfinished`: it runs still, or was denied or cut short. */
  state: 'done' | 'failed' | 'unfinished'
}

export interface ScopeChanges {
  revision: string
  files: ChangedFile[]
  commands: CommandRun[]
  /** What the reader should know of the evidence, such as a late checkpoint. */
  notes: string[]
  /** Where the work of a run lies. */
  places?: string[]
}

/** What a commit or an undo would do. */
export interface Preview {
  /** Goes with the request that does it, which is refused if it would now do anything else. */
  id: string
  /** One for each commit, in order. An undo has one. */
  parts: { scope: string; subject: string; files: FileChange[] }[]
  /** The files in doubt, which the user may add. */
  optional: { path: string; doubt: string }[]
  /** What else will happen, such as a task going back to pending. */
  notes: string[]
  /** Why it cannot be done. */
  refusal?: string
}

export interface Committed {
  scope: string
  subject: string
  commit: string
}

// All that is recorded of one agent's work: its calls in their order, and what changed between its checkpoints.
import { z } from 'zod'
import { stepSchema, versionSchema } from './step-schema'
import { commentSchema, commitRefSchema } from './review'
import { runWorkSchema } from './run-work'

const flag = z.boolean().optional()
const scopes = z.array(z.string())
const note = z.object({ id: z.string(), at: z.number() })

/** A call that could change a file. */
const workSchema = note.extend({
  kind: z.enum(['command', 'edit', 'tool']),
  /** The command, the absolute path that was edited, or the tool's name. */
  text: z.string(),
  endedAt: z.number().optional(),
  /** A call that was denied, or cut short, has none. */
  outcome: z.enum(['done', 'failed']).optional(),
  /** Of an edit, by its own account. */
  added: z.number().optional(),
  removed: z.number().optional(),
})
export type Work = z.infer<typeof workSchema>

/** A task call, or the start of a turn. Tasks are named by their scopes. */
const moveSchema = note.extend({
  kind: z.enum(['move', 'turn']),
  taken: scopes,
  dropped: scopes,
  completed: scopes,
})
export type Move = z.infer<typeof moveSchema>

export const noteSchema = z.discriminatedUnion('kind', [workSchema, moveSchema])
export type Note = z.infer<typeof noteSchema>
export const isWork = (note: Note): note is Work => 'text' in note

/** Where a checkpoint lies among the calls: just before `callId`, or else by its time. */
const boundarySchema = z.object({ at: z.number(), callId: z.string().optional(), isLate: flag })
export type Boundary = z.infer<typeof boundarySchema>

const recordedStepSchema = stepSchema.extend({
  undoId: z.string().optional(),
  commit: commitRefSchema.optional(),
})
export type RecordedStep = z.infer<typeof recordedStepSchema>

export const openSpanSchema = z.object({
  from: boundarySchema,
  isBetweenTurns: flag,
  /** What else may have written in the folder meanwhile, in words. */
  company: z.string().optional(),
})
export type OpenSpan = z.infer<typeof openSpanSchema>

const spanSchema = openSpanSchema.extend({ to: boundarySchema, steps: z.array(recordedStepSchema) })
export type Span = z.infer<typeof spanSchema>

const undoSchema = z.object({
  id: z.string(),
  at: z.number(),
  title: z.string(),
  /** What it did to the folder. */
  steps: z.array(stepSchema),
  /** The scope of the task that it set back to pending. */
  reopened: z.string().optional(),
})
export type Undo = z.infer<typeof undoSchema>

const markSchema = z.object({
  scope: z.string(),
  fileId: z.string(),
  path: z.string(),
  after: versionSchema.optional(),
})
export type Mark = z.infer<typeof markSchema>

export const ledgerSchema = z.object({
  notes: z.array(noteSchema),
  spans: z.array(spanSchema),
  undos: z.array(undoSchema),
  marks: z.array(markSchema),
  comments: z.array(commentSchema),
  /** What the agent is to hear with its next message. */
  untold: z.array(z.object({ text: z.string(), undoId: z.string().optional(), isOfRewind: flag, isOfFinish: flag })),
  /** Where HEAD was when the steps were last matched with commits. */
  head: z.string().optional(),
  /** The commits of steps that are not in HEAD's history now, as after a reset or on another branch. */
  absentCommits: z.array(z.string()),
  /** The runs of the agent's lists, oldest first. */
  runs: z.array(runWorkSchema).optional(),
})
export type Ledger = z.infer<typeof ledgerSchema>

export const emptyLedger = (): Ledger => ({
  notes: [],
  spans: [],
  undos: [],
  marks: [],
  comments: [],
  untold: [],
  absentCommits: [],
})

export const commitOf = ({ commit }: RecordedStep, { absentCommits }: Ledger) =>
  commit && !absentCommits.includes(commit.id) ? commit : undefined

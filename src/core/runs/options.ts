// What a person chooses for a run.
import { z } from 'zod'
import { flagValueSchema } from '../launch/arguments'
import { PARALLEL } from '../limits'

const someText = z.string().regex(/\S/, 'must not be empty')

export const parallelSchema = z.int().min(1).max(PARALLEL.max)
export const limitSchema = z.number().positive()

export const runOptionsSchema = z.object({
  parallel: parallelSchema,
  /** A line for the shell, run once in each fresh worktree. */
  setup: someText.optional(),
  /** A line for the shell. A task is merged only if it exits with 0. */
  check: someText.optional(),
  branch: someText,
  /** Absent: the user's own Claude settings decide. */
  model: flagValueSchema.optional(),
  mode: flagValueSchema.optional(),
  /** Each task that has passed waits for the user before it is merged. */
  holdsForReview: z.boolean().optional(),
  /** The run pauses once its workers have spent this much. */
  limitUsd: limitSchema.optional(),
})
export type RunOptions = z.infer<typeof runOptionsSchema>

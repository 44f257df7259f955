// Apart from `files.ts`, so that the page loads no zod.
import { z } from 'zod'

/** One state of a file, in git's terms. A submodule's `oid` is its commit. */
export const versionSchema = z.object({
  mode: z.string().regex(/^[0-7]{6}$/),
  oid: z.string().regex(/^[\da-f]{40,64}$/),
  /** Set if the content was too large to keep. `oid` then only tells one such state from another. */
  unkeptBytes: z.number().optional(),
})
export type Version = z.infer<typeof versionSchema>

/** What became of one path, from the repository's root. A rename is two steps. */
export const stepSchema = z.object({
  path: z.string(),
  before: versionSchema.optional(),
  after: versionSchema.optional(),
})
export type Step = z.infer<typeof stepSchema>

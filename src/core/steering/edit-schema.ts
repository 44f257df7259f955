// Apart from `edits.ts`, so that the page loads no zod.
import { z } from 'zod'
import { EDITABLE_STATUSES } from './edits'

/** A task's id becomes the name of a file. */
const taskId = z.string().regex(/^\d+$/, 'must be the number of a task')

const fields = z.object({
  subject: z.string().regex(/\S/, 'must not be empty'),
  description: z.string(),
  status: z.enum(EDITABLE_STATUSES),
  /** Empty for none. */
  owner: z.string(),
})

const editWith = (id: z.ZodString) =>
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('add'), fields, block: z.array(id) }),
    /** Only what was changed, so that an agent's change to another field stands. */
    z.object({
      type: z.literal('change'),
      id,
      fields: fields.partial(),
      block: z.array(id),
      unblock: z.array(z.string()),
    }),
    z.object({ type: z.literal('delete'), id }),
  ])

export const editSchema = editWith(taskId)
/** For an edit that the agent is asked to make. Its ids name no file, and can be any text. */
export const wantedEditSchema = editWith(z.string())

/** How a task stood when a person chose to start an agent on it. */
export const seenSchema = z.object({ owner: z.string().optional(), status: z.string() })
export type Seen = z.infer<typeof seenSchema>

export type Edit = z.infer<typeof editSchema>
export type EditableFields = z.infer<typeof fields>

// What the user has written to an agent, and the agent has not taken. Images are large and seldom change, so this lies
// apart from the tab's own file, which is saved every few seconds.
import { z } from 'zod'
import { imagesSchema } from '../../core/conversation/input'

const schema = z.object({
  messages: z.array(z.object({ id: z.string(), text: z.string(), images: imagesSchema.optional() })),
  draftImages: imagesSchema,
  /** The commands that were run with `!`, and wait to go with a message. */
  ran: z
    .array(z.object({ id: z.string(), command: z.string(), output: z.string(), failure: z.string().optional() }))
    .optional(),
})

export type StoredUnsent = z.infer<typeof schema>

export const UNSENT_FORMAT = { version: 1, schema }

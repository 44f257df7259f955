// What the user has written to an agent, and the agent has not taken. Images are large and seldom change, so this lies
// apart from the tab's own file, which is saved every few seconds.
import { z } from 'zod'
import { imagesSchema } from '../../core/conversation/input'

const schema = z.object({
  messages: z.array(z.object({ id: z.string(), text: z.string(), images: imagesSchema.optional() })),
  draftImages: imagesSchema,
})

export type StoredUnsent = z.infer<typeof schema>

export const UNSENT_FORMAT = { version: 1, schema }

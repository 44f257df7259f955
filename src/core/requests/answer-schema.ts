// Apart from `requests.ts`, so that the page loads no zod.
import { z } from 'zod'

const formValuesSchema = z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]))

export const answerSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('allow'), grant: z.int().nonnegative().optional() }),
  z.object({ type: z.literal('deny'), reason: z.string() }),
  /** What was chosen or typed, for each question in order. */
  z.object({ type: z.literal('answers'), answers: z.array(z.array(z.string())) }),
  z.object({ type: z.literal('form'), values: formValuesSchema }),
  z.object({ type: z.literal('trust'), answer: z.enum(['trusted', 'restricted']) }),
])
export type Answer = z.infer<typeof answerSchema>

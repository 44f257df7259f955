// Checks what crosses from one process to another.
import { z } from 'zod'

/** Throws a refusal that names each faulty field. */
export function fieldsIn(received: unknown, schema: z.ZodType): unknown {
  const { data, error } = schema.safeParse(received)
  if (!error) return data
  const faults = error.issues.map(({ path, message }) => `${String(path.at(-1) ?? 'request')}: ${message}`)
  throw new Error(`Invalid ${faults.join('; ')}.`)
}

const text = z.string()
const texts = z.array(text)
const agentId = text.regex(/^[\w-]+$/)
const withId = z.looseObject({ id: text })

export const agentHeadSchema = z.object({
  id: agentId,
  name: text,
  kind: z.enum(['conversation', 'terminal', 'watched', 'command']),
  folder: text,
  status: z.enum(['working', 'needs-you', 'idle', 'failed', 'ended']),
})

const agent = z.looseObject({
  info: agentHeadSchema.extend({
    facts: z.looseObject({}),
    controls: z.object({ outbox: z.array(withId) }).optional(),
  }),
  lists: z.array(withId.extend({ tasks: z.custom(Array.isArray) })),
  draft: text,
})

/** What the window itself relies on in another machine's state. A view that meets a fault in the rest shows that in its place. */
export const farStateSchema = z.looseObject({
  order: texts,
  homeFolder: text,
  recentFolders: texts,
  history: texts,
  notices: texts,
  agents: z.record(agentId, agent).refine((all) => Object.entries(all).every(([id, { info }]) => id === info.id)),
})

/** There is no `handed-over`: another machine never tells this one what to do. */
export const farMessageSchema = z.union([
  z.object({ type: z.literal('changes'), batch: z.object({ changes: z.array(z.looseObject({ type: text })) }) }),
  z.object({ type: z.literal('terminal'), output: z.object({ agentId, data: text }) }),
  z.object({
    type: z.literal('attention'),
    attention: z.object({ kind: z.enum(['needsYou', 'failed', 'finished']), agentId, title: text, body: text }),
  }),
  z.object({ type: z.literal('closing') }),
  z.object({ type: z.never().optional(), reply: z.object({ error: text.optional() }) }),
])

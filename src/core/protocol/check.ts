// Checks what crosses from one process to another.
import { z } from 'zod'
import { isObject } from '../json'
import type { RequestType } from './requests'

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

/** Not a schema, since it is run on every task at every change. */
const isTask = (task: unknown) =>
  isObject(task) &&
  typeof task.id === 'string' &&
  typeof task.content === 'string' &&
  typeof task.status === 'string' &&
  Array.isArray(task.blockedBy)

const agent = z.looseObject({
  info: agentHeadSchema.extend({
    title: text.optional(),
    facts: z.looseObject({}),
    news: z.object({ since: z.number().optional(), lastWords: text.optional() }).optional(),
    controls: z.object({ outbox: z.array(withId) }).optional(),
  }),
  lists: z.array(withId.extend({ tasks: z.custom((tasks) => Array.isArray(tasks) && tasks.every(isTask)) })),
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

const summary = z.object({ completed: z.number(), total: z.number(), currentTask: text.optional() })
const session = z.object({
  id: text,
  folder: text,
  title: text,
  status: agentHeadSchema.shape.status,
  changedAt: z.number(),
  background: z.object({ jobId: text, name: text.optional() }).optional(),
})
const problem = z.object({ cause: text, detail: text.optional(), nextStep: text })
const file = z.looseObject({ path: text, from: text.optional(), kind: text, added: z.number(), removed: z.number() })
const preview = z.object({
  parts: z.array(z.object({ scope: text, subject: text, files: z.array(file) })),
  optional: z.array(z.object({ path: text, doubt: text })),
  notes: texts,
  refusal: text.optional(),
})
const finishChoice = z.object({ effects: texts, losses: texts, refusal: text.optional() })
const finishPreview = z.object({
  branch: text,
  into: text.optional(),
  commits: z.array(z.object({ id: text, subject: text })),
  files: z.array(file),
  subject: text.optional(),
  choices: z.object({ merge: finishChoice, keep: finishChoice, discard: finishChoice }),
})

/** The results that are drawn outside any agent's view, where a fault would take the whole page with it. */
export const FAR_RESULTS: Partial<Record<RequestType, z.ZodType>> = {
  'complete-folder': texts,
  'complete-path-in': texts,
  'find-said': z.array(z.object({ agentId, entryId: z.int(), excerpt: text })),
  'list-names': texts,
  'list-sessions': z.array(session),
  'summarise-session': summary.optional(),
  'find-unfinished': session.extend(summary.shape).optional(),
  'preview-launch': z.union([z.object({ version: text, command: texts, modes: texts }), z.object({ problem })]),
  'preview-commit': preview,
  'preview-undo': preview,
  'preview-finish': finishPreview.optional(),
  'read-finish-hunks': z.array(z.object({ lines: texts })),
  finish: text,
  'preview-rewind': z.object({
    messageCount: z.number(),
    imageCount: z.number(),
    tasks: z.object({ dropped: texts, reset: texts, staying: texts }),
  }),
}

const change = z.looseObject({ type: text }).refine(({ type, patch }) => type !== 'host-changed' || isObject(patch))

/** There is no `handed-over`: another machine never tells this one what to do. */
export const farMessageSchema = z.union([
  z.object({ type: z.literal('changes'), batch: z.object({ changes: z.array(change) }) }),
  z.object({ type: z.literal('terminal'), output: z.object({ agentId, data: text }) }),
  z.object({
    type: z.literal('attention'),
    attention: z.object({ kind: z.enum(['needsYou', 'failed', 'finished']), agentId, title: text, body: text }),
  }),
  z.object({ type: z.literal('closing') }),
  z.object({ type: z.never().optional(), reply: z.object({ error: text.optional() }) }),
])

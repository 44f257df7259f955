// What is stored of one tab. Any change to this shape needs a new version, and a migration from this one.
import { z } from 'zod'
import { launchOptionsSchema } from '../../core/claude/launch'

const text = z.string().optional()
const number = z.number().optional()
const flag = z.boolean().optional()

const task = z.object({
  id: z.string(),
  content: z.string(),
  status: z.string(),
  blockedBy: z.array(z.string()),
  activeForm: text,
  description: text,
  priority: text,
  owner: text,
  metadata: z.record(z.string(), z.unknown()).optional(),
  workedMs: number,
  untimed: flag,
  beganAtCall: text,
})

const list = z.object({
  id: z.string(),
  key: z.string(),
  source: z.string(),
  scope: z.enum(['session', 'namespace', 'team']),
  namespaceId: text,
  teamName: text,
  subagent: z.object({ callId: z.string(), description: z.string() }).optional(),
  parent: z.object({ listId: z.string(), taskId: text }).optional(),
  tasks: z.array(task),
  linkedAgents: z.array(z.string()),
  current: z.boolean(),
  working: z.boolean(),
  revision: z.number(),
  unseenIds: z.array(z.string()),
  omitted: z.number(),
  beforeWipe: z.array(task).optional(),
  finishedAt: number,
  wiped: flag,
})

const schema = z.object({
  id: z.string().regex(/^[\w-]+$/),
  kind: z.enum(['conversation', 'terminal', 'watched']),
  name: z.string(),
  draft: z.string(),
  options: launchOptionsSchema,
  sessionId: z.string(),
  claudeFolder: z.string(),
  /** The list that its first environment named, so that a resumed agent stays on it. */
  listFromEnvironment: text,
  /** The named list that a watched session was on while it ran. */
  seenList: text,
  /** The person's choice where nothing tells. Empty for "none". */
  pickedList: text,
  /** Set on a tab that watches a log file rather than a session. */
  logPath: text,
  tasks: z.object({ lists: z.array(list), seenUntil: z.record(z.string(), z.number()), pausedAt: number }),
})

export type StoredTab = z.infer<typeof schema>
export const TAB_FORMAT = { version: 1, schema }

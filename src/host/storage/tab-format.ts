// What is stored of one tab. Any change to this shape needs a new version, and a migration from this one.
import { z } from 'zod'
import { launchOptionsSchema } from '../../core/launch/arguments'
import { PROBLEM_KINDS } from '../../core/log/problems'
import type { FileFormat } from './versioned-file'

const text = z.string().optional()
const number = z.number().optional()
const flag = z.boolean().optional()

const subagent = z.object({ callId: z.string(), description: z.string() })
const parent = z.object({ listId: z.string(), taskId: text })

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
  spans: z.array(z.object({ from: z.number(), to: z.number(), owner: text })).optional(),
  claim: z.object({ sessionId: z.string(), at: number, subagent: subagent.optional(), agentName: text }).optional(),
  effort: z.object({ tokens: z.number(), files: z.array(z.string()) }).optional(),
  formerOwner: text,
})

export const storedList = z.object({
  id: z.string(),
  key: z.string(),
  source: z.string(),
  scope: z.enum(['session', 'namespace', 'team']),
  namespaceId: text,
  teamName: text,
  subagent: subagent.optional(),
  parent: parent.optional(),
  tasks: z.array(task),
  linkedAgents: z.array(z.string()),
  current: z.boolean(),
  working: z.boolean(),
  revision: z.number(),
  unseenIds: z.array(z.string()),
  omitted: z.number(),
  lastId: number,
  beforeWipe: z.array(task).optional(),
  finishedAt: number,
  wiped: flag,
})

const member = z.object({
  name: z.string(),
  role: text,
  job: text,
  model: text,
  color: text,
  ownProcessSince: number,
  hasLeft: flag,
})

const tab = z.object({
  id: z.string().regex(/^[\w-]+$/),
  name: z.string(),
  isKept: flag,
  /** When the user last had it in view. */
  seenAt: number,
})

const problem = z.object({
  kind: z.enum(PROBLEM_KINDS),
  cause: z.string(),
  detail: text,
  nextStep: z.string(),
  resetsAt: number,
})

/** Set on a tab of the first release, until its folder has been recorded as trusted. */
const predatesTrust = flag

const claudeTab = tab.extend({
  kind: z.enum(['conversation', 'terminal', 'watched']),
  draft: z.string(),
  options: launchOptionsSchema,
  sessionId: z.string(),
  claudeFolder: z.string(),
  predatesTrust,
  /** The model and the permission mode that were last in force, as Claude Code named them. */
  lastModel: text,
  lastMode: text,
  /** Set where the session may have begun without our system prompt. */
  renewsSystemPrompt: flag,
  /** Where `options.worktree` lies. */
  worktreeFolder: text,
  /** The list that its first environment named, so that a resumed agent stays on it. */
  listFromEnvironment: text,
  /** The named list that a watched session was on while it ran. */
  seenList: text,
  /** The list that the person picked, for when no evidence tells. Empty for "none". */
  pickedList: text,
  /** Set on a tab that watches a log file rather than a session. */
  logPath: text,
  /** Set on a tab that shows one sub-agent or teammate of the session. */
  member: subagent.optional(),
  /** The sessions in which that member's earlier work lies. */
  earlierSessions: z.array(z.string()).optional(),
  knownTeam: z.object({ name: z.string(), members: z.array(member) }).optional(),
  /** The user has named it, so it has no title. */
  isNamed: flag,
  /** Shown until its transcript has been read. */
  title: text,
  /** What the tab was called before. Tasks that were assigned to it then still bear those names. */
  formerNames: z.array(z.string()).optional(),
  /** The person's edits to the list `key` that the agent has not been told of, a line for each. */
  untold: z.object({ key: z.string(), lines: z.array(z.string()) }).optional(),
  /** The ids of the last messages that clients sent, so that one which is sent again after a broken link is known. */
  messageIds: z.array(z.string()).optional(),
  /** Why a kept agent's process ended. Nobody may have seen that before the host exited. */
  problem: problem.optional(),
  /** The task that was claimed for the agent as it was opened, and who owned that before. */
  claimed: z.object({ key: z.string(), taskId: z.string().regex(/^\d+$/), from: text }).optional(),
  /** Set on a worker. The answer to the trust question is that for its lead's folder. */
  worker: z.object({ runId: z.string(), leadId: z.string(), taskId: z.string(), leadFolder: z.string() }).optional(),
  /** The turn that a rewind is cutting at, until the lists have gone back too. */
  rewinding: text,
  tasks: z.object({
    lists: z.array(storedList),
    seenUntil: z.record(z.string(), z.number()),
    pausedAt: number,
    delegations: z.record(z.string(), parent).optional(),
  }),
})

/** Watches a list that another program keeps through `taskdeck mcp`. */
const todoListTab = tab.extend({ kind: z.literal('todo-list'), listId: z.string(), lists: z.array(storedList) })

/** Follows a log file that is not a transcript of Claude Code. It is read afresh at each start. */
const logTab = tab.extend({ kind: z.literal('log'), path: z.string() })

const commandTab = tab.extend({
  kind: z.literal('command'),
  folder: z.string(),
  /** A line for the shell, or a program and its arguments. */
  command: z.union([z.string(), z.array(z.string())]),
  predatesTrust,
  runs: z.number(),
  exit: text,
  problem: problem.optional(),
  lists: z.array(storedList),
})

const schema = z.discriminatedUnion('kind', [claudeTab, todoListTab, logTab, commandTab])

export type ClaudeTab = z.infer<typeof claudeTab>
export type TodoListTab = z.infer<typeof todoListTab>
export type LogTab = z.infer<typeof logTab>
export type CommandTab = z.infer<typeof commandTab>
export type StoredTab = z.infer<typeof schema>

export const TAB_FORMAT: FileFormat<StoredTab> = {
  version: 2,
  schema,
  migrations: {
    // A log names its own folder, so only a folder that the user chose is trusted.
    // Format 1 does not say whether a session was started elsewhere.
    1: ({ helper, roster, ...tab }) => ({
      ...tab,
      member: helper,
      knownTeam: roster,
      predatesTrust: tab.logPath === undefined,
      renewsSystemPrompt: true,
    }),
  },
}

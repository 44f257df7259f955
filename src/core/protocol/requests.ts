// Every request that a client can make, with the schema of its fields and the type of its result.
// Each has a handler under `host/server/handlers`, and the type check fails without one.
import { z } from 'zod'
import { imagesSchema, type Outgoing } from '../conversation/input'
import { flagValueSchema, launchOptionsSchema } from '../launch/arguments'
import { MAX_IMAGES, MAX_LIST_NAME } from '../limits'
import type { ToolDetail } from '../log/entries'
import type { Match } from '../log/find'
import { answerSchema } from '../requests/requests'
import { settingsSchema } from '../settings/schema'
import { editSchema, seenSchema, wantedEditSchema } from '../steering/edits'
import type { ListSummary } from '../tasks/unfinished'
import type { Edited, LaunchPreview, SessionHead, TodoListHead, Whereabouts } from './results'
import type { Snapshot } from './state'

/** Stands for the type of a result. Results come from the host, so they are not checked. */
const gives = <Result>() => z.custom<Result>()

const request = <Shape extends z.ZodRawShape, Result = void>(shape: Shape, result = gives<Result>()) => ({
  fields: z.object(shape),
  result,
})

const agentId = z.string()
const kind = z.enum(['conversation', 'terminal'])
const cells = z.int().min(2).max(2_000)
const someText = z.string().regex(/\S/, 'must not be empty')
const task = { agentId, listId: z.string(), taskId: z.string() }
/** Set where the request comes from a command line. Without it, an agent gets the host's own environment. */
const shell = z.object({ cwd: z.string(), env: z.record(z.string(), z.string().optional()) }).optional()

export const REQUESTS = {
  /** A client's first request. The host refuses a version that is not its own. */
  hello: request({ version: z.int() }),
  /**
   * From then on, the client gets every agent's changes too. Its terminals must be attached again. It holds only the
   * last page of the log in view, and the `logs` named: each as `show-log` gives it, with null for the last page.
   */
  snapshot: request({ logs: z.record(agentId, z.number().nullable()).optional() }, gives<Snapshot>()),
  'change-settings': request({ change: settingsSchema.partial() }),
  'forget-trust': request({ folder: z.string() }),
  'add-notice': request({ text: someText }),
  /** Dismisses the notice with this text or, with no text, all of them. */
  'dismiss-notices': request({ text: z.string().optional() }),
  'log-error': request({ text: z.string() }),
  /** Makes sure that the error log exists, and gives its path. */
  'find-error-log': request({}, gives<string>()),
  'has-work-to-lose': request({}, gives<boolean>()),
  /** Returns when everything is saved, and no process of any agent is left. */
  'shut-down': request({}),

  'list-names': request({}, gives<string[]>()),
  /** Gives the newest sessions, and all that are running. */
  'list-sessions': request({ limit: z.int().positive().optional() }, gives<SessionHead[]>()),
  'summarise-session': request({ sessionId: z.string() }, gives<ListSummary | undefined>()),
  'find-unfinished': request({ folder: someText }, gives<(SessionHead & ListSummary) | undefined>()),
  /** Gives every list of `taskdeck mcp` that has a task, newest first. */
  'list-todo-lists': request({}, gives<TodoListHead[]>()),
  'open-todo-list': request({ listId: z.string() }),

  'preview-launch': request({ kind, options: launchOptionsSchema }, gives<LaunchPreview>()),
  /** `trust` answers "Trust this folder?" beforehand. */
  start: request({
    kind,
    options: launchOptionsSchema,
    prompt: someText.optional(),
    trust: z.boolean().optional(),
    shell,
  }),
  /** A line for the system's shell, or a program and its arguments. */
  'start-command': request({ folder: someText, command: someText.or(z.array(z.string()).min(1)), shell }),
  'start-demo': request({}),
  /** A log's path, or a session's id. */
  'open-log': request({ path: someText, shell }),
  'open-session': request({ sessionId: z.string(), resumeAs: kind.optional() }),
  select: request({ agentId }),
  rename: request({ agentId, name: someText }),
  move: request({ agentId, index: z.int().nonnegative() }),
  close: request({ agentId }),

  /**
   * From then on, the client has the log from at least a page before entry `before`, by default its end. 0 gives all
   * of it, even after it is loaded afresh. What is missing is sent before the reply, or when the agent has loaded.
   */
  'show-log': request({ agentId, before: z.number().optional() }),
  'read-call': request({ agentId, callId: z.string() }, gives<ToolDetail>()),
  'find-in-log': request({ agentId, text: z.string().min(1) }, gives<Match[]>()),
  'save-draft': request({ agentId, text: z.string().optional(), images: imagesSchema.optional() }),
  'complete-path': request({ agentId, typed: z.string() }, gives<string[]>()),
  send: request({ agentId, text: z.string(), images: imagesSchema.max(MAX_IMAGES).optional() }),
  'send-again': request({ agentId, messageId: z.string() }),
  /** Removes a message that the agent has not taken, and gives it back. */
  'take-back': request({ agentId, messageId: z.string() }, gives<Outgoing>()),
  answer: request({ agentId, requestId: z.string(), answer: answerSchema }),
  /** Gives back the messages that waited, and will now not run. */
  interrupt: request({ agentId }, gives<Outgoing[]>()),
  resume: request({ agentId }),
  reopen: request({ agentId, kind }),
  'set-model': request({ agentId, model: flagValueSchema }),
  'set-mode': request({ agentId, mode: flagValueSchema }),
  'reconnect-server': request({ agentId, name: z.string() }),
  /** Restarts an agent that runs without its folder's settings, with the question asked again. */
  'review-trust': request({ agentId }),

  'ask-for-list': request({ agentId }),
  'carry-on': request({ agentId }),
  'pick-list': request({ agentId, listName: z.string().max(MAX_LIST_NAME) }),
  /** With no `listId`, the edit adds the first task. An agent that gains or loses the task is told. */
  'edit-task': request({ agentId, listId: z.string().optional(), edit: editSchema }, gives<Edited>()),
  /** For a list that only its agent can write. */
  'ask-for-edit': request({ agentId, listId: z.string().optional(), edit: wantedEditSchema }),
  /** Sends the agent the edits that it has not been told of. */
  'tell-of-edits': request({ agentId }),
  /** Refused if the task is no longer as `seen`, which by default is pending and nobody's. */
  'start-on-task': request({ ...task, seen: seenSchema.optional() }, gives<Whereabouts>()),
  'go-to-owner': request(task, gives<Whereabouts>()),
  /** With no `memberId`, to the session's main agent. */
  'go-to-member': request({ agentId, memberId: z.string().optional() }, gives<Whereabouts>()),

  'attach-terminal': request({ agentId }),
  'write-terminal': request({ agentId, data: z.string() }),
  'resize-terminal': request({ agentId, columns: cells, rows: cells }),
  /** The terminal has drawn this many more characters. */
  'acknowledge-output': request({ agentId, length: z.int().nonnegative() }),
}

export type RequestType = keyof typeof REQUESTS
export type FieldsOf<Type extends RequestType> = z.infer<(typeof REQUESTS)[Type]['fields']>
export type ResultOf<Type extends RequestType> = z.infer<(typeof REQUESTS)[Type]['result']>
/** `Record<string, never>` is what zod makes of an object with no fields, and it would forbid `type`. */
type Given<Fields> = Fields extends Record<string, never> ? unknown : Fields
export type Request = { [Type in RequestType]: { type: Type } & Given<FieldsOf<Type>> }[RequestType]

// Every request that a client can make, with the schema of its fields and the type of its result.
// Each has a handler under `host/server/handlers`, and the type check fails without one.
import { z } from 'zod'
import type { AgentStatus } from '../agent/info'
import type { Hunk } from '../changes/files'
import { stepSchema } from '../changes/step-schema'
import { commentSchema, type Committed, type Preview, type ScopeChanges } from '../changes/review'
import { imagesSchema, type Outgoing } from '../conversation/input'
import type { JsonObject } from '../json'
import type { RewindPreview } from '../conversation/rewind'
import { flagValueSchema, launchOptionsSchema } from '../launch/arguments'
import { MAX_IMAGES, MAX_LIST_NAME } from '../limits'
import type { ToolDetail } from '../log/entries'
import type { Match } from '../log/find'
import type { Said } from '../log/said'
import { answerSchema } from '../requests/answer-schema'
import type { FinishPreview } from '../runs/finishing'
import { OUTCOMES, RUN_ACTS, TASK_ACTS, type RunPreview } from '../runs/info'
import { limitSchema, parallelSchema, runOptionsSchema } from '../runs/options'
import { settingsSchema } from '../settings/schema'
import { editSchema, seenSchema, wantedEditSchema } from '../steering/edit-schema'
import type { ListSummary } from '../tasks/unfinished'
import type { AgentRow, Edited, LaunchPreview, SessionHead, TodoListHead, Whereabouts } from './results'
import type { Snapshot } from './state'

/** Stands for the type of a result. Only those of another machine are checked, in `check.ts`. */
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
const call = { agentId, callId: z.string() }
const terminal = { agentId, isShell: z.boolean().optional() }
const scope = z.string()
const file = { agentId, scope, fileId: z.string() }
/** `added` names files in doubt that are to go in too. */
const act = { agentId, added: z.array(z.string()).optional() }
/** Without it, the request waits until the agent is not writing, and does whatever there is to do then. */
const previewId = z.string().optional()
const env = z.record(z.string(), z.string().optional())
/** Set where a window passes on a command line. Without it, an agent gets the environment of the client itself. */
const shell = z.object({ cwd: z.string(), env }).optional()
/** `trust` answers "Trust this folder?" beforehand. */
const start = {
  kind,
  options: launchOptionsSchema,
  prompt: someText.optional(),
  name: someText.optional(),
  trust: z.boolean().optional(),
}
/** A message with an id is taken once, however often it is sent. */
const messageId = z.uuid().optional()
const resent = { agentId, messageId, turnId: z.string(), text: z.string(), keepsImages: z.boolean().optional() }

export const REQUESTS = {
  // These three are the same in every version of the protocol, and need no greeting first.
  /** The host refuses a version that is not its own. `isWindow`: agents that are not kept end with this client. */
  hello: request({ version: z.int(), env: env.optional(), isWindow: z.boolean().optional() }),
  /** Returns when everything is saved, and no process of any agent is left. Then the host exits. */
  'shut-down': request({}),
  /** Shuts the host down once no agent is at work. */
  retire: request({}),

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
  /** The window is closing. Returns once the agents that end with it have gone. */
  leave: request({}),
  /** Passes a request on to the window. Gives false if there is none. */
  'hand-over': request({ request: z.unknown() }, gives<boolean>()),
  /** Does nothing but give the host's time, by which a client sees that the link is alive. */
  ping: request({}, gives<number>()),

  'complete-folder': request({ typed: z.string() }, gives<string[]>()),
  /** The paths that `@` offers in the first prompt of an agent in that folder. */
  'complete-path-in': request({ folder: someText, typed: z.string() }, gives<string[]>()),
  /** Gives, for each tab, the latest prompt or reply that holds all the words. */
  'find-said': request({ text: someText }, gives<Said[]>()),
  'list-names': request({}, gives<string[]>()),
  /** Gives the newest sessions, and all that are running. */
  'list-sessions': request({ limit: z.int().positive().optional() }, gives<SessionHead[]>()),
  'summarise-session': request({ sessionId: z.string() }, gives<ListSummary | undefined>()),
  'find-unfinished': request({ folder: someText }, gives<(SessionHead & ListSummary) | undefined>()),
  /** Gives every list of `taskdeck mcp` that has a task, newest first. */
  'list-todo-lists': request({}, gives<TodoListHead[]>()),
  'open-todo-list': request({ listId: z.string() }),

  'preview-launch': request({ kind, options: launchOptionsSchema }, gives<LaunchPreview>()),
  start: request({ ...start, shell }),
  /** A line for the system's shell, or a program and its arguments. */
  'start-command': request({ folder: someText, command: someText.or(z.array(z.string()).min(1)), shell }),
  'start-demo': request({}),
  /** A log's path, or a session's id. */
  'open-log': request({ path: someText, shell }),
  'open-session': request({ sessionId: z.string(), resumeAs: kind.optional() }),
  select: request({ agentId }),
  /** The user has the agent in view, so nothing in it is new. */
  'mark-seen': request({ agentId }),
  rename: request({ agentId, name: someText }),
  move: request({ agentId, index: z.int().nonnegative() }),
  close: request({ agentId }),
  /** Whether the agent goes on when the window closes. */
  keep: request({ agentId, isKept: z.boolean() }),

  /**
   * From then on, the client has the log from at least a page before entry `before`, by default its end. 0 gives all
   * of it, even after it is loaded afresh. What is missing is sent before the reply, or when the agent has loaded.
   */
  'show-log': request({ agentId, before: z.number().optional() }),
  'read-call': request(call, gives<ToolDetail>()),
  /** The end of what a slow or background command has printed. Gives nothing where Claude Code cannot tell. */
  'read-output': request(call, gives<string | undefined>()),
  'send-to-background': request(call),
  'stop-command': request(call),
  'find-in-log': request({ agentId, text: z.string().min(1) }, gives<Match[]>()),
  'save-draft': request({ agentId, text: z.string().optional(), images: imagesSchema.optional() }),
  'complete-path': request({ agentId, typed: z.string() }, gives<string[]>()),
  send: request({ agentId, messageId, text: z.string(), images: imagesSchema.max(MAX_IMAGES).optional() }),
  'send-again': request({ agentId, messageId: z.string() }),
  /** Removes a message that the agent has not taken, and gives it back. */
  'take-back': request({ agentId, messageId: z.string() }, gives<Outgoing>()),
  answer: request({ agentId, requestId: z.string(), answer: answerSchema }),
  /** Gives back the messages that waited, and will now not run. */
  interrupt: request({ agentId }, gives<Outgoing[]>()),
  resume: request({ agentId }),
  /** Returns once its process and all that it started have gone. The tab stays. */
  stop: request({ agentId }),
  reopen: request({ agentId, kind }),
  'set-model': request({ agentId, model: flagValueSchema }),
  'set-mode': request({ agentId, mode: flagValueSchema }),
  'set-effort': request({ agentId, effort: flagValueSchema }),
  'reconnect-server': request({ agentId, name: z.string() }),
  /** Restarts an agent that runs without its folder's settings, with the question asked again. */
  'review-trust': request({ agentId }),
  /** What going back to the message in this entry of the log would do. Refused if there is no going back to it. */
  'preview-rewind': request({ agentId, entryId: z.int() }, gives<RewindPreview>()),
  /**
   * Sends `text` in place of the message that began the turn. With `files`, the agent's later changes are undone first.
   * If this is refused, the text is still the caller's.
   */
  rewind: request({ ...resent, files: z.object({ added: act.added, previewId }).optional() }),
  /** The same in a new tab, whose id it gives. This agent, its list and the files stay as they are. */
  fork: request(resent, gives<string>()),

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

  /** Refused if the agent's list cannot be run, whatever the options. */
  'preview-run': request({ agentId, listId: z.string() }, gives<RunPreview>()),
  /**
   * Returns once the run has begun. By default it is of the main list, and of the tasks that the preview names. With no
   * branch, one is chosen. `blockedBy` gives tasks other blockers first.
   */
  'start-run': request(
    {
      agentId,
      listId: z.string().optional(),
      taskIds: z.array(z.string()).optional(),
      blockedBy: z.record(z.string(), z.array(z.string())).optional(),
      options: runOptionsSchema.partial({ branch: true }),
      includesUncommitted: z.boolean().optional(),
      /** A script's run takes the model and the mode that it does not name from its lead, and is not remembered. */
      isScripted: z.boolean().optional(),
    },
    gives<{ branch: string; notes: string[] }>(),
  ),
  /** A `stop` returns once no process of the run is left. */
  'steer-run': request({ agentId, act: z.enum(RUN_ACTS) }),
  'steer-task': request({ agentId, taskId: z.string(), act: z.enum(TASK_ACTS) }),
  /** Null takes the spending limit away. */
  'change-run': request({ agentId, parallel: parallelSchema.optional(), limitUsd: limitSchema.nullish() }),

  /** Of the agent's run or, with none to finish, of its worktree. Gives nothing if it has neither. */
  'preview-finish': request({ agentId }, gives<FinishPreview | undefined>()),
  /** Of one of the preview's files. */
  'read-finish-hunks': request({ agentId, file: stepSchema }, gives<Hunk[]>()),
  /**
   * Gives what was done. Refused if that would lose work, unless `acceptsLosses`. `message` is for the commit of what
   * a worktree has not committed.
   */
  finish: request(
    {
      agentId,
      outcome: z.enum(OUTCOMES),
      previewId,
      acceptsLosses: z.boolean().optional(),
      message: someText.optional(),
    },
    gives<string>(),
  ),

  /** From a Terminal's hook, which waits for a checkpoint. Gives what the hook is to print. */
  hold: request({ agentId, payload: z.record(z.string(), z.unknown()) }, gives<JsonObject>()),
  'read-changes': request({ agentId, scope }, gives<ScopeChanges>()),
  /** `isSinceMark`: only what is new since the file was marked as reviewed. */
  'read-hunks': request({ ...file, isSinceMark: z.boolean().optional() }, gives<Hunk[]>()),
  /** One side of a file, whole: its text or, for an image, a `data:` URL. */
  'read-file': request({ ...file, side: z.enum(['before', 'after']) }, gives<string>()),
  /** Gives a patch that `git apply` takes, and what it leaves out. */
  'read-patch': request({ ...act, scope }, gives<{ base64: string; notes: string[] }>()),
  /** A file that has changed since the client read it is left as it is. */
  'mark-reviewed': request({ agentId, scope, fileIds: z.array(z.string()), isReviewed: z.boolean() }),
  /** Adds it, or replaces the one with its id. */
  'save-comment': request({ agentId, comment: commentSchema }),
  'delete-comment': request({ agentId, commentId: z.string() }),
  'send-comments': request({ agentId }),
  /** With no scope, there is one commit for each completed task. */
  'preview-commit': request({ ...act, scope: scope.optional() }, gives<Preview>()),
  /** `messages` take the place of the subjects, by scope. A refusal holds a failed hook's output. */
  commit: request(
    { ...act, scope: scope.optional(), previewId, messages: z.record(scope, someText).optional() },
    gives<{ commits: Committed[]; notes: string[] }>(),
  ),
  'preview-undo': request({ ...act, scope, path: z.string().optional() }, gives<Preview>()),
  undo: request({ ...act, scope, path: z.string().optional(), previewId }, gives<{ notes: string[] }>()),
  /** Gives the scope of the task with this id in the main agent's current list, or of what was last undone of it. */
  'find-task': request({ agentId, taskId: z.string(), isUndone: z.boolean().optional() }, gives<string>()),

  // For scripts, which have nobody to answer a question and must know when a thing has happened.
  'list-agents': request({}, gives<AgentRow[]>()),
  /** Gives the id of the agent that has this id or name, or whose id alone begins so. */
  'find-agent': request({ text: z.string() }, gives<string>()),
  /** Returns once the agent has taken the prompt or, with none, has started. */
  'start-and-wait': request(start, gives<{ id: string; name: string }>()),
  /** Returns once the agent has taken the message, or has it in its queue. */
  'send-and-wait': request({ agentId, messageId, text: someText }),
  /** Returns once the agent is not working, or the time is up. `why` is what it asks for, or why it failed. */
  'wait-for-agent': request(
    { agentId, limitMs: z.number().nonnegative().optional() },
    gives<{ status: AgentStatus; why?: string }>(),
  ),
  /** Answers the oldest request, and gives what that was. */
  'answer-waiting': request({ agentId, isAllowed: z.boolean() }, gives<string>()),

  /** Starts the user's shell in the agent's folder, unless one runs there. */
  'open-shell': request({ agentId }),
  'close-shell': request({ agentId }),
  /** Runs a line in the agent's folder. The agent is shown it, and its output, with the next message. */
  'run-typed': request({ agentId, command: someText }),
  /** Stops it if it runs. Otherwise takes it back, so that the agent is not shown it. */
  'drop-typed': request({ agentId, commandId: z.string(), isRunning: z.boolean() }),

  'attach-terminal': request(terminal),
  'write-terminal': request({ ...terminal, data: z.string() }),
  /** Stores the image beside the agent, and pastes its path. */
  'paste-images': request({ agentId, images: imagesSchema.max(MAX_IMAGES) }),
  'resize-terminal': request({ ...terminal, columns: cells, rows: cells }),
  /** The terminal has drawn this many more characters. */
  'acknowledge-output': request({ ...terminal, length: z.int().nonnegative() }),
}

const machine = z.string()

/** What a page asks of its window rather than of a host. Each has a handler in `client/hub`. */
export const WINDOW_REQUESTS = {
  /** Gives the names in the user's ssh config. */
  'list-machines': request({}, gives<string[]>()),
  /** Tries now, and lets ssh ask its questions. */
  connect: request({ machine }),
  /** Takes its tabs out of the window. Its agents are left as they are. */
  'forget-machine': request({ machine }),
  /** For a host of another version: starts ours in its place, once its agents are idle. */
  'restart-host': request({ machine }),
  /** With no answer, the connection is given up. */
  'answer-ssh': request({ questionId: z.string(), answer: z.string().optional() }),
}

type Table = typeof REQUESTS & typeof WINDOW_REQUESTS
export type RequestType = keyof typeof REQUESTS
export type WindowRequestType = keyof typeof WINDOW_REQUESTS
export type FieldsOf<Type extends keyof Table> = z.infer<Table[Type]['fields']>
export type ResultOf<Type extends keyof Table> = z.infer<Table[Type]['result']>
/** `Record<string, never>` is what zod makes of an object with no fields, and it would forbid `type`. */
type Given<Fields> = Fields extends Record<string, never> ? unknown : Fields
type AnyOf<Types extends keyof Table> = { [Type in Types]: { type: Type } & Given<FieldsOf<Type>> }[Types]
export type Request = AnyOf<RequestType>
/** A request goes to its agent's host, else to that of `machine`, else to this machine's. */
export type PageRequest = (Request & { machine?: string }) | AnyOf<WindowRequestType>

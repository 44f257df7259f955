// The hooks that hold an agent while a checkpoint is taken.
import { asObject, asText, type JsonObject } from '../json'

/** The hidden verb of `taskdeck agent` that a Terminal's hooks run. */
export const HOLD_VERB = 'hold'

/** After this the agent goes on, and the checkpoint is late. */
export const HOLD_LIMIT_MS = 5_000

/** Why an agent waits. */
export type Hold = { at: 'turn-start' | 'turn-end' } | { at: 'task-call'; callId?: string }

/** `handler` is how Claude Code reaches us: a callback over its pipes, or a command. */
export const holdingHooks = (handler: JsonObject) => ({
  UserPromptSubmit: [handler],
  PreToolUse: [{ matcher: 'TaskUpdate|TodoWrite', ...handler }],
  Stop: [handler],
})

/** Undefined if the hook's event changes nothing about who is at work. */
export function holdIn({ hook_event_name, tool_name, tool_input, tool_use_id }: JsonObject): Hold | undefined {
  if (hook_event_name === 'UserPromptSubmit') return { at: 'turn-start' }
  if (hook_event_name === 'Stop') return { at: 'turn-end' }
  const movesTask = tool_name === 'TodoWrite' || asObject(tool_input).status !== undefined
  return movesTask ? { at: 'task-call', callId: asText(tool_use_id) } : undefined
}

/** `told` reaches the model beside the user's message. */
export const holdAnswer = (told: string | undefined): JsonObject =>
  told ? { hookSpecificOutput: { hookEventName: 'UserPromptSubmit', additionalContext: told } } : {}

// What we know of a session beside its log and its lists. Unknown is null, which survives JSON.
import type { ControlRequest } from '../claude/input'
import type { Message } from '../claude/messages'
import { canonicalMode } from '../claude/modes'
import { asText, objectsIn, type JsonObject } from '../json'

export interface SlashCommand {
  name: string
  description: string
  argumentHint: string
}

export interface ModelChoice {
  value: string
  label: string
}

export interface Facts {
  sessionId: string | null
  /** Of Claude Code, as a transcript has it. */
  version: string | null
  /** Where it works now. A worktree, or a `cd`, takes it from the folder that it was started in. */
  workFolder: string | null
  model: string | null
  /** The model that the person switched to, as they named it. */
  chosenModel: string | null
  mode: string | null
  /** Which task tools the agent has. Known from its first turn on. */
  taskTools: 'tasks' | 'todos' | 'none' | null
  costUsd: number | null
  contextTokens: number | null
  contextWindow: number | null
  isCompacting: boolean
  commands: SlashCommand[]
  models: ModelChoice[]
}

export const noFacts: Facts = {
  sessionId: null,
  version: null,
  workFolder: null,
  model: null,
  chosenModel: null,
  mode: null,
  taskTools: null,
  costUsd: null,
  contextTokens: null,
  contextWindow: null,
  isCompacting: false,
  commands: [],
  models: [],
}

function taskToolsAmong(tools: string[]): Facts['taskTools'] {
  if (tools.includes('TaskCreate')) return 'tasks'
  return tools.includes('TodoWrite') ? 'todos' : 'none'
}

const modeOr = (fallback: string | null, mode: string | undefined) => (mode ? canonicalMode(mode) : fallback)

function modelChange(facts: Facts, model: string | undefined): Partial<Facts> {
  return model && model !== facts.model ? { model, contextWindow: null } : {}
}

export function factsFromMessage(facts: Facts, message: Message): Partial<Facts> {
  if (message.parentCallId) return {}
  switch (message.kind) {
    case 'turn-start':
      return {
        ...modelChange(facts, message.model),
        sessionId: message.sessionId ?? facts.sessionId,
        workFolder: message.folder ?? facts.workFolder,
        mode: modeOr(facts.mode, message.mode),
        taskTools: taskToolsAmong(message.tools),
      }
    case 'turn-end':
      return {
        costUsd: message.costUsd ?? facts.costUsd,
        contextWindow: message.contextWindows[facts.model ?? ''] ?? facts.contextWindow,
        isCompacting: false,
      }
    case 'context':
      return {
        ...modelChange(facts, message.model),
        version: message.version ?? facts.version,
        workFolder: message.folder ?? facts.workFolder,
        mode: modeOr(facts.mode, message.mode),
        costUsd: message.costUsd ?? facts.costUsd,
      }
    case 'usage':
      return { contextTokens: message.input + message.output }
    case 'mode':
      return { mode: canonicalMode(message.mode) }
    case 'compacting':
      return { isCompacting: true }
    case 'compacted':
      return { isCompacting: false, contextTokens: message.contextTokens ?? null }
    case 'cleared':
      return { sessionId: null, contextTokens: null, costUsd: null }
    default:
      return {}
  }
}

/** Older versions answer a change with no body, so the request itself is the fallback. */
export function factsFromResponse(facts: Facts, request: ControlRequest, body: JsonObject): Partial<Facts> {
  switch (request.subtype) {
    case 'initialize':
      return {
        mode: modeOr(facts.mode, asText(body.current_permission_mode)),
        commands: objectsIn(body.commands).map(({ name, description, argumentHint }) => ({
          name: asText(name) ?? '',
          description: asText(description) ?? '',
          argumentHint: asText(argumentHint) ?? '',
        })),
        models: objectsIn(body.models).flatMap(({ value, displayName }) =>
          typeof value === 'string' ? [{ value, label: asText(displayName) ?? value }] : [],
        ),
      }
    case 'set_model':
      return { ...modelChange(facts, asText(body.model) ?? request.model), chosenModel: request.model }
    case 'set_permission_mode':
      return { mode: canonicalMode(asText(body.mode) ?? request.mode) }
    default:
      return {}
  }
}

// What we know of a session beside its log and its lists. Unknown is null, which survives JSON.
import type { McpServer, ConversationEvent } from '../formats/events'
import { canonicalMode } from '../launch/modes'
import { asText, type JsonObject } from '../json'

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
  /** Where its transcript begins. */
  startFolder: string | null
  /** Where it works now. A worktree, or a `cd`, takes it from the folder that it was started in. */
  workFolder: string | null
  model: string | null
  /** The model that the person switched to, as they named it. */
  chosenModel: string | null
  /** The model that stands in for it, until the turn ends. */
  fallbackModel: string | null
  mode: string | null
  /** Which task tools the agent has. Known from its first turn on. */
  taskTools: 'tasks' | 'todos' | 'none' | null
  costUsd: number | null
  contextTokens: number | null
  contextWindow: number | null
  isCompacting: boolean
  commands: SlashCommand[]
  models: ModelChoice[]
  servers: McpServer[]
}

export const noFacts: Facts = {
  sessionId: null,
  version: null,
  startFolder: null,
  workFolder: null,
  model: null,
  chosenModel: null,
  fallbackModel: null,
  mode: null,
  taskTools: null,
  costUsd: null,
  contextTokens: null,
  contextWindow: null,
  isCompacting: false,
  commands: [],
  models: [],
  servers: [],
}

/** It names one model for planning and another for the rest, so neither of those can stand for it. */
export const MODEL_BY_MODE = 'opusplan'

function taskToolsAmong(tools: string[]): Facts['taskTools'] {
  if (tools.includes('TaskCreate')) return 'tasks'
  return tools.includes('TodoWrite') ? 'todos' : 'none'
}

export const modeOr = (fallback: string | null, mode: string | undefined) => (mode ? canonicalMode(mode) : fallback)

export function modelChange(facts: Facts, model: string | undefined): Partial<Facts> {
  return model && model !== facts.model ? { model, contextWindow: null } : {}
}

/** Whether a transcript's answer from this model is no sign of a switch. */
function isKnownModel({ model, mode }: Facts, answering: string | undefined): boolean {
  // The mark of a long context is left out there. And Haiku leaves planning to a larger model.
  return model === `${answering}[1m]` || (mode === 'plan' && model?.includes('haiku') === true)
}

/** One model can have a longer name, with a date, a provider or a context size. */
function standIn({ model }: Facts, answering: string | undefined): string | null {
  return !model || !answering || model.includes(answering) || answering.includes(model) ? null : answering
}

export const readCommand = ({ name, description, argumentHint }: JsonObject): SlashCommand => ({
  name: asText(name) ?? '',
  description: asText(description) ?? '',
  argumentHint: asText(argumentHint) ?? '',
})

/** Undefined if the event changes none. */
export function factsFromEvent(facts: Facts, event: ConversationEvent): Partial<Facts> | undefined {
  if (event.parentCallId) return undefined
  switch (event.kind) {
    case 'turn-start':
      return {
        ...modelChange(facts, event.model),
        sessionId: event.sessionId ?? facts.sessionId,
        workFolder: event.folder ?? facts.workFolder,
        mode: modeOr(facts.mode, event.mode),
        taskTools: taskToolsAmong(event.tools),
      }
    case 'turn-end':
      return {
        costUsd: event.costUsd ?? facts.costUsd,
        contextWindow: event.contextWindows[facts.model ?? ''] ?? facts.contextWindow,
        isCompacting: false,
        fallbackModel: null,
      }
    case 'context':
      return {
        ...(!isKnownModel(facts, event.model) && modelChange(facts, event.model)),
        version: event.version ?? facts.version,
        startFolder: facts.startFolder ?? event.folder ?? null,
        workFolder: event.folder ?? facts.workFolder,
        mode: modeOr(facts.mode, event.mode),
        costUsd: event.costUsd ?? facts.costUsd,
      }
    case 'usage':
      return { contextTokens: event.input + event.output, fallbackModel: standIn(facts, event.model) }
    case 'mode':
      return { mode: canonicalMode(event.mode) }
    case 'fallback':
      return { fallbackModel: event.model }
    case 'servers':
      return { servers: event.servers }
    case 'commands':
      return { commands: event.commands.map(readCommand) }
    case 'compacting':
      return { isCompacting: true }
    case 'compacted':
      return { isCompacting: false, contextTokens: event.contextTokens ?? null }
    case 'cleared':
      return { sessionId: null, contextTokens: null, costUsd: null }
    default:
      return undefined
  }
}

// What we know of a session beside its log and its lists. What is unknown is absent.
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
  /** The model's own name, where `value` is an alias. */
  resolved?: string
  /** The levels of effort that it has. */
  efforts?: string[]
}

export interface Facts {
  sessionId?: string
  /** The version of Claude Code, as our process or the transcript has it. */
  version?: string
  /** The first folder that the session's transcript names. */
  startFolder?: string
  /** Where it works now. A worktree, or a `cd`, takes it from the folder that it was started in. */
  workFolder?: string
  model?: string
  /** The model that the person switched to, as they named it. */
  chosenModel?: string
  /** The model that answers in place of `model`, until the turn ends. */
  fallbackModel?: string
  mode?: string
  effort?: string
  /** What Claude Code calls the session: by a person's choice, and by its own. */
  chosenTitle?: string
  madeTitle?: string
  /** Which task tools the agent has. Known from its first turn on. */
  taskTools?: 'tasks' | 'todos' | 'none'
  costUsd?: number
  contextTokens?: number
  contextWindow?: number
  /** How much of that window Claude Code uses before it compacts. It can be far less. */
  contextLimit?: number
  isCompacting?: boolean
  commands?: SlashCommand[]
  models?: ModelChoice[]
  servers?: McpServer[]
}

/** This alias means one model for planning and another for the rest, so neither model's own name can replace it. */
export const MODEL_BY_MODE = 'opusplan'

function taskToolsAmong(tools: string[]): Facts['taskTools'] {
  if (tools.includes('TaskCreate')) return 'tasks'
  return tools.includes('TodoWrite') ? 'todos' : 'none'
}

export const modeOr = (fallback: string | undefined, mode: string | undefined) =>
  mode ? canonicalMode(mode) : fallback

export function modelChange(facts: Facts, model: string | undefined): Facts {
  return model && model !== facts.model ? { model, contextWindow: undefined, contextLimit: undefined } : {}
}

/** Whether a transcript's answer from this model is no sign of a switch. */
function isKnownModel({ model, mode }: Facts, answering: string | undefined): boolean {
  // A transcript leaves out the `[1m]` of a long context. In plan mode, a larger model answers for Haiku.
  return model === `${answering}[1m]` || (mode === 'plan' && model?.includes('haiku') === true)
}

/** The model that answered, unless it is `model` by a longer or shorter name (a date, a provider or a context size). */
function standIn({ model }: Facts, answering: string | undefined): string | undefined {
  return !model || !answering || model.includes(answering) || answering.includes(model) ? undefined : answering
}

export const readCommand = ({ name, description, argumentHint }: JsonObject): SlashCommand => ({
  name: asText(name) ?? '',
  description: asText(description) ?? '',
  argumentHint: asText(argumentHint) ?? '',
})

/** The facts that the event changes. Undefined if it changes none. */
export function factsFromEvent(facts: Facts, event: ConversationEvent): Facts | undefined {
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
        fallbackModel: undefined,
      }
    case 'context':
      return {
        ...(!isKnownModel(facts, event.model) && modelChange(facts, event.model)),
        version: event.version ?? facts.version,
        startFolder: facts.startFolder ?? event.folder,
        workFolder: event.folder ?? facts.workFolder,
        mode: modeOr(facts.mode, event.mode),
        costUsd: event.costUsd ?? facts.costUsd,
      }
    case 'usage':
      return { contextTokens: event.input + event.output, fallbackModel: standIn(facts, event.model) }
    case 'title':
      return event.isChosen ? { chosenTitle: event.title } : { madeTitle: event.title }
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
      return { isCompacting: false, contextTokens: event.contextTokens }
    case 'cleared':
      return { sessionId: undefined, contextTokens: undefined, costUsd: undefined, madeTitle: undefined }
    default:
      return undefined
  }
}

// What an agent can ask of a person, and how each answer goes back to it.
import { z } from 'zod'
import { modeName } from '../claude/modes'
import { asText, objectsIn, textsIn, type JsonObject } from '../json'
import { proposedDiff, type DiffLine } from './edits'
import { targetOf } from './tool-summary'

export interface Question {
  question: string
  header?: string
  multiSelect: boolean
  options: { label: string; description?: string }[]
}

/** A standing permission that may go with an approval. */
export interface Grant {
  /** All that it allows, and for how long. */
  reach: string
  update: JsonObject
}

export type AgentRequest = {
  id: string
  callId?: string
  /** The sub-agent that asks, if one does. */
  asker?: string
  input: JsonObject
  grants: Grant[]
} & (
  | { kind: 'permission'; tool: string; target: string; reason?: string; diff?: DiffLine[] }
  | { kind: 'question'; questions: Question[] }
  | { kind: 'plan'; plan: string }
)

export const answerSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('allow'), grant: z.int().nonnegative().optional() }),
  z.object({ type: z.literal('deny'), reason: z.string() }),
  /** What was chosen or typed, for each question in order. */
  z.object({ type: z.literal('answers'), answers: z.array(z.array(z.string())) }),
])
export type Answer = z.infer<typeof answerSchema>

const DESTINATIONS = new Map([
  ['session', 'for this session'],
  ['cliArg', 'for this session'],
  ['localSettings', 'in this project (saved in .claude/settings.local.json)'],
  ['projectSettings', 'for everyone in this project (saved in .claude/settings.json)'],
  ['userSettings', 'in every project (saved in your Claude settings)'],
])

function ruleText({ toolName, ruleContent }: JsonObject): string {
  const tool = asText(toolName) ?? ''
  return typeof ruleContent === 'string' ? `${tool}(${ruleContent})` : `any use of ${tool}`
}

function whatItAllows({ type, behavior, rules, directories, mode }: JsonObject): string | undefined {
  if (type === 'addRules' && behavior === 'allow') return `never ask about ${objectsIn(rules).map(ruleText).join(', ')}`
  if (type === 'addDirectories') return `allow access to ${textsIn(directories).join(', ')}`
  if (type !== 'setMode' || typeof mode !== 'string') return undefined
  return mode === 'acceptEdits' ? 'accept all edits' : `switch to "${modeName(mode)}"`
}

/** A suggestion whose reach we cannot state is not offered. */
function grantsFrom(suggestions: JsonObject[]): Grant[] {
  return suggestions.flatMap((update) => {
    const what = whatItAllows(update)
    const where = DESTINATIONS.get(asText(update.destination) ?? '')
    return what && where ? [{ reach: `${what} ${where}`, update }] : []
  })
}

function readQuestion({ question, header, multiSelect, options }: JsonObject): Question {
  return {
    question: asText(question) ?? '',
    header: asText(header),
    multiSelect: multiSelect === true,
    options: objectsIn(options).map(({ label, description }) => ({
      label: asText(label) ?? '',
      description: asText(description),
    })),
  }
}

export function readRequest(id: string, request: JsonObject, folder: string): AgentRequest {
  const tool = asText(request.tool_name) ?? 'A tool'
  const [input = {}] = objectsIn([request.input])
  const common = { id, callId: asText(request.tool_use_id), input }
  const questions = objectsIn(input.questions).map(readQuestion)
  if (tool === 'AskUserQuestion' && questions.length > 0) return { ...common, kind: 'question', questions, grants: [] }
  if (tool === 'ExitPlanMode') {
    const grants = grantsFrom([{ type: 'setMode', mode: 'acceptEdits', destination: 'session' }])
    return { ...common, kind: 'plan', plan: asText(input.plan) ?? '', grants }
  }
  return {
    ...common,
    kind: 'permission',
    tool,
    target: targetOf(tool, input, folder),
    reason: asText(request.decision_reason),
    diff: proposedDiff(tool, input),
    grants: grantsFrom(objectsIn(request.permission_suggestions)),
  }
}

export function responseTo(request: AgentRequest, answer: Answer): JsonObject {
  if (answer.type === 'deny') return { behavior: 'deny', message: answer.reason.trim() || 'The user declined.' }
  if (answer.type === 'answers') {
    const questions = request.kind === 'question' ? request.questions : []
    const answers = questions.map(({ question }, index) => [question, answer.answers[index]?.join(', ') ?? ''] as const)
    return { behavior: 'allow', updatedInput: { ...request.input, answers: Object.fromEntries(answers) } }
  }
  const grant = request.grants[answer.grant ?? -1]
  // Older versions fail the call without `updatedInput`.
  return { behavior: 'allow', updatedInput: request.input, updatedPermissions: grant && [grant.update] }
}

export function summaryOf(request: AgentRequest): string {
  if (request.kind === 'plan') return 'A plan is ready for your approval.'
  if (request.kind === 'question') return request.questions[0]?.question ?? ''
  return `Allow ${request.tool} ${request.target}?`
}

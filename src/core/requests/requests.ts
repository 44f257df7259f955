// What a person can be asked on an agent's behalf, and how each answer goes back.
import { DECLINED } from '../formats/claude/read-results'
import { asObject, asText, objectsIn, type JsonObject } from '../json'
import { withoutEscapeCodes } from '../text'
import type { Finding } from '../trust/findings'
import { proposedDiff, type DiffLine, type FileBefore } from '../log/diffs'
import { besideDiff } from '../log/find'
import { memoised } from '../memoised'
import type { Answer } from './answer-schema'
import { readFormFields, type FormField } from './form-fields'
import { grantsFrom, type Grant } from './grants'
import { labelOfTool, targetOf } from '../log/tool-summary'

export interface Question {
  question: string
  header?: string
  multiSelect: boolean
  options: { label: string; description?: string }[]
}

interface AboutCall {
  input: JsonObject
  grants: Grant[]
  /** No single key may approve it. */
  defaultsToNo: boolean
}

export type AgentRequest = {
  id: string
  callId?: string
  /** The sub-agent or the MCP server that asks, if one does. */
  asker?: string
} & (
  | (AboutCall & { kind: 'permission'; tool: string; target: string; reason?: string; diff?: DiffLine[] })
  | (AboutCall & { kind: 'question'; questions: Question[] })
  | (AboutCall & { kind: 'plan'; plan: string })
  | { kind: 'form'; message: string; fields: FormField[] }
  | { kind: 'link'; message: string; url: string; elicitationId?: string }
  /** Our own question, before any process starts. */
  | { kind: 'trust'; folder: string; findings: Finding[] }
)

export type { Answer }

/** The type of answer that each kind of request takes, besides `deny`, which all take. */
const ANSWER_TYPES = {
  permission: 'allow',
  plan: 'allow',
  link: 'allow',
  question: 'answers',
  form: 'form',
  trust: 'trust',
}

export function checkAnswer({ kind }: AgentRequest, { type }: Answer): void {
  if (type !== 'deny' && type !== ANSWER_TYPES[kind]) throw new Error(`That is no answer to a ${kind} request.`)
}

export interface RequestContext {
  folder: string
  readsFolderSettings: () => boolean
  fileBefore: (path: string) => FileBefore | undefined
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

function readToolRequest(id: string, request: JsonObject, context: RequestContext): AgentRequest {
  const tool = asText(request.tool_name) ?? 'A tool'
  const input = asObject(request.input)
  const common = { id, callId: asText(request.tool_use_id), input, defaultsToNo: request.default_to_no === true }
  // With either flag, "Always allow" is not offered: Claude Code would save too wide a rule, or none.
  const mayGrant = !request.suppress_always_allow_rule && !request.auto_mode_unchecked
  const offered = (suggestions: JsonObject[]) =>
    mayGrant ? grantsFrom(suggestions, context.readsFolderSettings()) : []
  const questions = objectsIn(input.questions).map(readQuestion)
  if (tool === 'AskUserQuestion' && questions.length > 0) return { ...common, kind: 'question', questions, grants: [] }
  if (tool === 'ExitPlanMode') {
    const grants = offered([{ type: 'setMode', mode: 'acceptEdits', destination: 'session' }])
    return { ...common, kind: 'plan', plan: asText(input.plan) ?? '', grants }
  }
  const before = tool === 'Write' ? context.fileBefore(asText(input.file_path) ?? '') : undefined
  return {
    ...common,
    kind: 'permission',
    tool,
    target: targetOf(tool, input, context.folder),
    reason: withoutEscapeCodes(asText(request.decision_reason) ?? '') || undefined,
    diff: proposedDiff(tool, input, before),
    grants: offered(objectsIn(request.permission_suggestions)),
  }
}

function readElicitation(id: string, request: JsonObject): AgentRequest {
  const { mcp_server_name, message, mode, url, elicitation_id, requested_schema } = request
  const common = { id, asker: `The MCP server ${asText(mcp_server_name) ?? ''}`, message: asText(message) ?? '' }
  if (mode === 'url') return { ...common, kind: 'link', url: asText(url) ?? '', elicitationId: asText(elicitation_id) }
  return { ...common, kind: 'form', fields: readFormFields(asObject(requested_schema)) }
}

/** Undefined for a kind of request that we cannot put to the user. */
export function readRequest(id: string, request: JsonObject, context: RequestContext): AgentRequest | undefined {
  if (request.subtype === 'can_use_tool') return readToolRequest(id, request, context)
  return request.subtype === 'elicitation' ? readElicitation(id, request) : undefined
}

/** Requests as a client gets them. Only our answer needs the whole of an edit's input. */
export const asShown = memoised((requests: AgentRequest[]) =>
  requests.map((request) =>
    request.kind === 'permission' ? { ...request, input: besideDiff(request.input, request.diff) } : request,
  ),
)

export function grantIn(request: AgentRequest, answer: Answer): Grant | undefined {
  return 'grants' in request && answer.type === 'allow' ? request.grants[answer.grant ?? -1] : undefined
}

export function responseTo(request: AgentRequest, answer: Answer): JsonObject {
  if (!('input' in request)) {
    return answer.type === 'deny'
      ? { action: 'decline' }
      : { action: 'accept', content: 'values' in answer ? answer.values : undefined }
  }
  if (answer.type === 'deny')
    return { behavior: 'deny', message: answer.reason.trim() ? `${DECLINED}: ${answer.reason.trim()}` : `${DECLINED}.` }
  if (answer.type === 'answers' && request.kind === 'question') {
    const answers = request.questions.map(
      ({ question }, index) => [question, answer.answers[index]?.join(', ') ?? ''] as const,
    )
    return { behavior: 'allow', updatedInput: { ...request.input, answers: Object.fromEntries(answers) } }
  }
  const grant = grantIn(request, answer)
  // Older versions fail the call without `updatedInput`.
  return { behavior: 'allow', updatedInput: request.input, updatedPermissions: grant && [grant.update] }
}

export function summaryOf(request: AgentRequest): string {
  switch (request.kind) {
    case 'permission':
      return `${`Allow ${labelOfTool(request.tool)} ${request.target}`.trim()}?`
    case 'question':
      return request.questions[0]?.question ?? ''
    case 'plan':
      return 'A plan is ready for your approval.'
    case 'trust':
      return 'Trust this folder?'
    default:
      return request.message
  }
}

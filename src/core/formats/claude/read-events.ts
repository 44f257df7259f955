import { asNumber, asObject, asText, objectsIn, textsIn, type JsonObject } from '../../json'
import { oneLine } from '../../text'
import { textOf } from '../content'
import {
  notice,
  readAuthStatus,
  readFallback,
  readHookResponse,
  readInformational,
  readNotification,
  readRateLimit,
  serversIn,
  warning,
} from './read-notices'
import { readResults } from './read-results'
import { commandOutput, isTranscriptRecord, withTranscriptMeanings } from './transcript-records'
import type { ApiError, Meaning, ConversationEvent, TurnEnd } from '../events'

const LIMIT_IN_WORDS =
  /^(You've hit your .{0,20}limit|Claude AI usage limit reached|[\w -]{0,20}limit reached . resets)/i

function readApiError(record: JsonObject, text: string): ApiError {
  const { rate_limit_info } = asObject(record.api_error_params ?? record.apiErrorParams)
  const resetSeconds = asNumber(asObject(rate_limit_info).resetsAt)
  // Older versions tell a usage limit from other refusals only by its words.
  const isLimit = (record.api_error ?? record.apiError) === 'usage_limit_reached' || LIMIT_IN_WORDS.test(text)
  return {
    kind: 'api-error',
    code: asText(record.error) ?? 'unknown',
    status: asNumber(record.api_error_status ?? record.apiErrorStatus),
    text,
    usageLimit: isLimit ? { resetsAt: resetSeconds && resetSeconds * 1000 } : undefined,
  }
}

function readBlock(block: JsonObject): Meaning[] {
  const { type, id, name } = block
  if (type === 'text' || type === 'thinking') return [{ kind: 'block', block: type, text: asText(block[type]) ?? '' }]
  if (type !== 'tool_use' || typeof id !== 'string' || typeof name !== 'string') return []
  return [{ kind: 'call', id, name, input: asObject(block.input) }]
}

const INPUT_FIELDS = ['input_tokens', 'cache_read_input_tokens', 'cache_creation_input_tokens']

function readAssistant(record: JsonObject): Meaning[] {
  const { id, model, content, usage } = asObject(record.message)
  if (record.error || record.isApiErrorMessage) return [readApiError(record, textOf(content))]
  if (record.local_command_source) return commandOutput(textOf(content))

  const blocks = objectsIn(content).flatMap(readBlock)
  const input = INPUT_FIELDS.reduce((sum, field) => sum + (asNumber(asObject(usage)[field]) ?? 0), 0)
  const output = asNumber(asObject(usage).output_tokens) ?? 0
  return input + output > 0
    ? [{ kind: 'usage', messageId: asText(id), model: asText(model), input, output }, ...blocks]
    : blocks
}

function readUser(record: JsonObject): Meaning[] {
  const { content } = asObject(record.message)
  const results = objectsIn(content).filter(({ type }) => type === 'tool_result')
  if (results.length > 0) return readResults(record, results)
  const text = textOf(content)
  if (text.startsWith('<local-command-std')) return commandOutput(text, asText(record.uuid))
  return record.isReplay && typeof record.uuid === 'string' ? [{ kind: 'echo', uuid: record.uuid, text }] : []
}

function readStreamEvent({ type, delta, usage }: JsonObject): Meaning[] {
  // A stream's blocks come before the count of output tokens is final.
  if (type === 'message_delta') return [{ kind: 'output-tokens', output: asNumber(asObject(usage).output_tokens) ?? 0 }]
  if (type === 'content_block_start') return [{ kind: 'block-start' }]
  const { text, thinking } = asObject(delta)
  if (typeof text === 'string') return [{ kind: 'delta', block: 'text', text }]
  return typeof thinking === 'string' ? [{ kind: 'delta', block: 'thinking', text: thinking }] : []
}

function readInit(record: JsonObject): Meaning[] {
  const [model, mode, folder] = [record.model, record.permissionMode, record.cwd].map(asText)
  const plugins = objectsIn(record.plugin_errors).map(({ plugin, message }) =>
    warning(`The plugin ${oneLine(asText(plugin) ?? '')} did not load.`, message),
  )
  return [
    { kind: 'turn-start', model, mode, folder, tools: textsIn(record.tools) },
    { kind: 'servers', servers: serversIn(record.mcp_servers) },
    ...plugins.map((told) => ({ ...told, isStanding: true })),
  ]
}

function readStatus({ status, permissionMode, compact_result, compact_error }: JsonObject): Meaning[] {
  if (status === 'compacting') return [{ kind: 'compacting' }]
  if (compact_result === 'failed') return [warning('The conversation could not be compacted.', compact_error)]
  return typeof permissionMode === 'string' ? [{ kind: 'mode', mode: permissionMode }] : []
}

function readCompaction({ compact_metadata, compactMetadata }: JsonObject): Meaning[] {
  const { postTokens, trigger } = asObject(compactMetadata)
  const contextTokens = asNumber(asObject(compact_metadata).post_tokens ?? postTokens)
  return [{ kind: 'compacted', contextTokens, isAhead: trigger === 'manual' }]
}

function readRetry(record: JsonObject): Meaning[] {
  const resetSeconds = asNumber(asObject(record.usage_limit).resets_at)
  return [
    {
      kind: 'retry',
      attempt: asNumber(record.attempt) ?? 1,
      maxAttempts: asNumber(record.max_retries),
      delayMs: asNumber(record.retry_delay_ms),
      status: asNumber(record.error_status),
      limitResetsAt: resetSeconds && resetSeconds * 1000,
    },
  ]
}

/** Claude Code's `task_*` records are about running work, not about the task list. */
function readWorkStart({ tool_use_id, task_id, task_type, is_backgrounded, ambient }: JsonObject): Meaning[] {
  const [callId, workId] = [asText(tool_use_id), asText(task_id)]
  const isBackground = is_backgrounded === true
  if (!callId || ambient || task_type === 'in_process_teammate') return []
  if (task_type === 'local_agent') return [{ kind: 'subagent-start', callId, workId, isBackground }]
  // A shell command is announced as soon as it is slow. Any other job is in the background from its start.
  const job = { isWorkflow: task_type === 'local_workflow', isBackground: isBackground || task_type !== 'local_bash' }
  return [{ kind: 'job-start', callId, workId: workId ?? callId, ...job }]
}

function readWorkEnd({ tool_use_id, task_id, status, summary }: JsonObject): Meaning[] {
  const [callId, workId] = [asText(tool_use_id), asText(task_id)]
  return callId ? [{ kind: 'work-end', callId, workId, status: asText(status) ?? '', summary: asText(summary) }] : []
}

const isAborted = ({ terminal_reason }: JsonObject) => asText(terminal_reason)?.startsWith('aborted')

function outcomeOf(result: JsonObject): TurnEnd['outcome'] {
  if (isAborted(result)) return 'interrupted'
  if (result.is_error) return 'failed'
  // Older versions mark an interrupt by this subtype alone.
  return result.subtype === 'error_during_execution' ? 'interrupted' : 'done'
}

function readResult(record: JsonObject): TurnEnd {
  const contextWindows = Object.entries(asObject(record.modelUsage)).flatMap(([model, usage]) => {
    const size = asNumber(asObject(usage).contextWindow)
    return size ? [[model, size] as const] : []
  })
  return {
    kind: 'turn-end',
    outcome: outcomeOf(record),
    text: isAborted(record) ? '' : (asText(record.result) ?? textsIn(record.errors).join('\n')),
    costUsd: asNumber(record.total_cost_usd),
    contextWindows: Object.fromEntries(contextWindows),
    isStoppedByHook: record.terminal_reason === 'hook_stopped' || record.terminal_reason === 'stop_hook_prevented',
  }
}

function readResponse(record: JsonObject): Meaning[] {
  const { request_id, response, error } = asObject(record.response)
  return [{ kind: 'response', id: asText(request_id) ?? '', body: asObject(response), error: asText(error) }]
}

function readQueue({ command_uuid, state, wakeup_source }: JsonObject): Meaning[] {
  // A stream never has the text of a scheduled prompt, so a notice marks its place.
  const isScheduled = state === 'started' && wakeup_source === 'schedule_wakeup'
  const told = isScheduled ? [notice('A scheduled prompt is due, and Claude Code has sent it.')] : []
  return [{ kind: 'queue', uuid: idIn(command_uuid), state: idIn(state) }, ...told]
}

const idIn = (value: unknown) => asText(value) ?? ''
const leftOut = (): Meaning[] => []

/** Every type of record that a stream is known to have, with its reader. */
const READERS = new Map<unknown, (record: JsonObject) => Meaning[]>([
  ['assistant', readAssistant],
  ['user', readUser],
  ['stream_event', ({ event }) => readStreamEvent(asObject(event))],
  ['result', (record) => [readResult(record)]],
  ['conversation_reset', () => [{ kind: 'cleared' }]],
  ['command_lifecycle', readQueue],
  [
    'control_request',
    ({ request_id, request }) => [{ kind: 'request', id: idIn(request_id), request: asObject(request) }],
  ],
  ['control_cancel_request', ({ request_id }) => [{ kind: 'request-withdrawn', id: idIn(request_id) }]],
  ['control_response', readResponse],
  ['auth_status', readAuthStatus],
  ['rate_limit_event', readRateLimit],
  ['system/init', readInit],
  ['system/status', readStatus],
  ['system/compact_boundary', readCompaction],
  ['system/local_command_output', ({ content }) => commandOutput(textOf(content))],
  ['system/api_retry', readRetry],
  ['system/task_started', readWorkStart],
  ['system/task_notification', readWorkEnd],
  [
    'system/background_tasks_changed',
    ({ tasks }) => [{ kind: 'background-work', workIds: objectsIn(tasks).map(({ task_id }) => idIn(task_id)) }],
  ],
  ['system/commands_changed', ({ commands }) => [{ kind: 'commands', commands: objectsIn(commands) }]],
  [
    'system/elicitation_complete',
    ({ elicitation_id }) => [{ kind: 'link-completed', elicitationId: idIn(elicitation_id) }],
  ],
  ['system/session_title_changed', ({ title }) => [{ kind: 'title', title: idIn(title), isChosen: true }]],
  ['system/hook_response', readHookResponse],
  ['system/informational', readInformational],
  ['system/notification', readNotification],
  ['system/model_fallback', readFallback],
  ['system/model_refusal_fallback', readFallback],
  ['system/model_refusal_no_fallback', ({ content }) => [warning('The model refused to go on.', content)]],
  [
    'system/plugin_install',
    ({ status, name, error }) =>
      status === 'failed' ? [warning(`The plugin ${oneLine(idIn(name))} could not be installed.`, error)] : [],
  ],
  [
    'system/session_writes_lost',
    () => [warning('The disk is full, so Claude Code could not save part of this session.')],
  ],

  // The call's own result says the same.
  ['system/permission_denied', leftOut],
  ['tool_use_summary', leftOut],
  ['system/vcs_state_changed', leftOut],
  // Progress of something whose start and end we show.
  ['tool_progress', leftOut],
  ['system/control_request_progress', leftOut],
  ['system/hook_started', leftOut],
  ['system/hook_progress', leftOut],
  ['system/task_progress', leftOut],
  ['system/task_updated', leftOut],
  ['system/thinking_tokens', leftOut],
  ['system/session_state_changed', leftOut],
  ['keep_alive', leftOut],
  // Extras of Claude Code's own interface.
  ['active_goal', leftOut],
  ['prompt_suggestion', leftOut],
  ['system/memory_recall', leftOut],
  // Only a session in the cloud has these.
  ['system/files_persisted', leftOut],
  ['system/mirror_error', leftOut],
  ['system/worker_shutting_down', leftOut],
])

const typeOf = ({ type, subtype }: JsonObject) => (type === 'system' ? `system/${idIn(subtype)}` : idIn(type))

/** The type of a stream's record, if nobody has decided what to do with that type. */
export const unknownTypeOf = (record: JsonObject) => (READERS.has(typeOf(record)) ? undefined : typeOf(record))

/** Reads a record of a stream or of a transcript. A record of a type that we do not know gives no events. */
export function readEvents(record: JsonObject): ConversationEvent[] {
  const meanings = READERS.get(typeOf(record))?.(record) ?? []
  const writtenAt = Date.parse(asText(record.timestamp) ?? '')
  const origin = {
    sessionId: asText(record.sessionId) ?? asText(record.session_id),
    parentCallId:
      asText(record.parent_tool_use_id) ?? (record.isSidechain ? (asText(record.agentId) ?? 'side') : undefined),
    subagentName: asText(record.task_description),
    writtenAt: Number.isNaN(writtenAt) ? undefined : writtenAt,
    isFromTerminal: record.entrypoint === 'cli',
  }
  const all = isTranscriptRecord(record) ? withTranscriptMeanings(record, meanings) : meanings
  // A spread would give each event a hidden class of its own on Node 20, and slow all that reads it.
  return all.map((meaning) => Object.assign(meaning, origin))
}

/** An event of a process that is not ours. What that process echoes was sent by somebody else, and so is a prompt. */
export function asLogged(event: ConversationEvent): ConversationEvent {
  return event.kind === 'echo' && !event.text.startsWith('<') ? { ...event, kind: 'prompt', isMidTurn: true } : event
}

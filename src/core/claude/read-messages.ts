import { asNumber, asObject, asText, isObject, objectsIn, textsIn, type JsonObject } from '../json'
import { textOf } from './content'
import { isTranscriptRecord, withTranscriptMeanings } from './transcript-records'
import type { ApiError, Meaning, Message, TurnEnd } from './messages'

function commandOutput(text: string, uuid?: string): Meaning[] {
  const inner = text.replace(/<\/?local-command-std(out|err)>/g, '').trim()
  return inner === '' ? [] : [{ kind: 'command-output', text: inner, uuid }]
}

function readApiError(record: JsonObject, text: string): ApiError {
  const resetSeconds = asNumber(asObject(asObject(record.api_error_params).rate_limit_info).resetsAt)
  const isLimit = record.api_error === 'usage_limit_reached'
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
  const { id, content, usage } = asObject(record.message)
  if (record.error || record.isApiErrorMessage) return [readApiError(record, textOf(content))]
  if (record.local_command_source) return commandOutput(textOf(content))

  const blocks = objectsIn(content).flatMap(readBlock)
  const input = INPUT_FIELDS.reduce((sum, field) => sum + (asNumber(asObject(usage)[field]) ?? 0), 0)
  const output = asNumber(asObject(usage).output_tokens) ?? 0
  return input + output > 0 ? [{ kind: 'usage', messageId: asText(id), input, output }, ...blocks] : blocks
}

function readUser(record: JsonObject): Meaning[] {
  const { content } = asObject(record.message)
  const results = objectsIn(content).filter(({ type }) => type === 'tool_result')
  if (results.length > 0) {
    const data = record.tool_use_result ?? record.toolUseResult
    return results.map((block) => ({
      kind: 'call-result',
      id: asText(block.tool_use_id) ?? '',
      isError: block.is_error === true,
      text: textOf(block.content),
      // One structured result cannot describe several calls.
      data: results.length === 1 && isObject(data) ? data : undefined,
    }))
  }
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

function readSystem(record: JsonObject): Meaning[] {
  const mode = asText(record.permissionMode)
  const callId = asText(record.tool_use_id)
  const workId = asText(record.task_id)
  switch (record.subtype) {
    case 'init':
      return [
        {
          kind: 'turn-start',
          model: asText(record.model),
          mode,
          folder: asText(record.cwd),
          tools: textsIn(record.tools),
        },
      ]
    case 'status':
      if (record.status === 'compacting') return [{ kind: 'compacting' }]
      return mode ? [{ kind: 'mode', mode }] : []
    case 'compact_boundary':
      return [{ kind: 'compacted', contextTokens: asNumber(asObject(record.compact_metadata).post_tokens) }]
    case 'local_command_output':
      return commandOutput(textOf(record.content))
    case 'api_retry':
      return [
        {
          kind: 'retry',
          attempt: asNumber(record.attempt) ?? 1,
          maxAttempts: asNumber(record.max_retries),
          delayMs: asNumber(record.retry_delay_ms),
          status: asNumber(record.error_status),
        },
      ]
    // These two are about running work, not about the task list.
    case 'task_started':
      if (callId && record.task_type === 'local_bash') return [{ kind: 'command-start', callId }]
      if (!callId || record.task_type !== 'local_agent') return []
      return [{ kind: 'subagent-start', callId, workId, isBackground: record.is_backgrounded === true }]
    case 'task_notification':
      if (!callId) return []
      return [
        { kind: 'work-end', callId, workId, status: asText(record.status) ?? '', summary: asText(record.summary) },
      ]
    default:
      return []
  }
}

function outcomeOf(result: JsonObject): TurnEnd['outcome'] {
  if (asText(result.terminal_reason)?.startsWith('aborted')) return 'interrupted'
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
    text: asText(record.result) ?? textsIn(record.errors).join('\n'),
    costUsd: asNumber(record.total_cost_usd),
    contextWindows: Object.fromEntries(contextWindows),
  }
}

function readMeanings(record: JsonObject): Meaning[] {
  const id = asText(record.request_id) ?? ''
  switch (record.type) {
    case 'assistant':
      return readAssistant(record)
    case 'user':
      return readUser(record)
    case 'stream_event':
      return readStreamEvent(asObject(record.event))
    case 'system':
      return readSystem(record)
    case 'result':
      return [readResult(record)]
    case 'conversation_reset':
      return [{ kind: 'cleared' }]
    case 'control_request':
      return [{ kind: 'request', id, request: asObject(record.request) }]
    case 'control_cancel_request':
      return [{ kind: 'request-withdrawn', id }]
    case 'control_response': {
      const { request_id, response, error } = asObject(record.response)
      return [{ kind: 'response', id: asText(request_id) ?? '', body: asObject(response), error: asText(error) }]
    }
    default:
      return []
  }
}

/** Reads a record of a stream or of a transcript. One of a kind that we do not know gives no messages. */
export function readMessages(record: JsonObject): Message[] {
  const meanings = readMeanings(record)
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
  // A spread would give each message a hidden class of its own on Node 20, and slow all that reads it.
  return all.map((meaning) => Object.assign(meaning, origin))
}

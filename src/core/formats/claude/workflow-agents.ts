// A workflow's script starts its agents, so no call does. Each gets the records that a background sub-agent has in a stream.
import { asObject, asText, objectsIn, type JsonObject } from '../../json'
import { clip, oneLine } from '../../text'
import { textOf } from '../content'

const MAX_DESCRIPTION = 80

export interface WorkflowAgent {
  agentId: string
  /** The Workflow call that it runs under. */
  callId: string | undefined
  description: string | undefined
}

/** An agent ends with its answer, in words or in the shape that the script asked for. */
function isLast({ message }: JsonObject): boolean {
  const { stop_reason, content } = asObject(message)
  const last = objectsIn(content).at(-1)
  return last?.name === 'StructuredOutput' || (stop_reason === 'end_turn' && last?.type === 'text')
}

export function startOf({ agentId, callId, description }: WorkflowAgent, first: JsonObject): JsonObject[] {
  const { sessionId, timestamp } = first
  const prompt = textOf(asObject(first.message).content)
  const input = { description: description ?? clip(oneLine(prompt), MAX_DESCRIPTION), prompt }
  const origin = { sessionId, timestamp, parent_tool_use_id: callId, isSidechain: true }
  const call = { type: 'tool_use', id: agentId, name: 'Agent', input }
  const started = { subtype: 'task_started', task_type: 'local_agent', tool_use_id: agentId, is_backgrounded: true }
  return [
    { ...origin, type: 'assistant', message: { content: [call] } },
    { ...origin, type: 'system', ...started },
  ]
}

/** The agent's record and, after its last, word of its end. */
export function withEnd(record: JsonObject): JsonObject[] {
  if (!isLast(record)) return [record]
  const { sessionId, timestamp, parent_tool_use_id } = record
  const summary = asText(objectsIn(asObject(record.message).content).at(-1)?.text)
  const ended = { subtype: 'task_notification', tool_use_id: parent_tool_use_id, status: 'completed', summary }
  return [record, { sessionId, timestamp, isSidechain: true, type: 'system', ...ended }]
}

// The shapes of LangGraph's stream chunks and messages, however they were serialised.
import { asArray, asObject, asText, isObject, objectsIn, textsIn, unstringed, type JsonObject } from '../../json'

const MODES = /^(values|updates|messages|messages-tuple|custom|debug|tasks|tools|checkpoints|metadata)(\/\w+)?$/
const KINDS = /^(ai|human|tool|system)(?:message)?(?:chunk)?$/i

export interface Chunk {
  namespace: string[]
  /** Absent where only the shape tells. */
  mode?: string
  data: unknown
}

export type GraphMessage = JsonObject & { kind: string }

/** Reads any form of message: `JSON.stringify`'s constructor call, a server's flat fields, `messages_to_dict`'s wrapper. */
export function messageIn(value: unknown): GraphMessage | undefined {
  const message = asObject(value)
  const [, kind] = KINDS.exec(asText(message.lc ? asArray(message.id).at(-1) : message.type) ?? '') ?? []
  const fields = asObject(message.kwargs ?? message.data ?? message)
  return kind && 'content' in fields ? { ...fields, kind: kind.toLowerCase() } : undefined
}

export const messagesIn = ({ messages }: JsonObject) =>
  [asObject(messages).value ?? messages].flat().flatMap((value) => messageIn(value) ?? [])

export const textIn = (content: unknown) =>
  asText(content) ??
  objectsIn(content)
    .map((block) => asText(block.text) ?? '')
    .join('')

export function isState(value: unknown): boolean {
  if (!isObject(value)) return false
  const todos = unstringed(value.todos)
  if (objectsIn(todos).some((todo) => 'content' in todo || 'status' in todo)) return true
  // Any program could have an empty `todos`, so it counts only alone or beside `messages`.
  const isOnlyKey = Array.isArray(todos) && todos.length === 0 && Object.keys(value).length === 1
  const isBesideMessages = 'todos' in value && Array.isArray(value.messages) && asArray(todos).length === 0
  return isOnlyKey || isBesideMessages || messagesIn(value).length > 0
}

/** A node may return nothing, one update, or several. */
export const statesIn = ({ mode, data }: Chunk): JsonObject[] =>
  mode === 'values' || (mode === undefined && isState(data))
    ? [asObject(data)]
    : objectsIn(Object.values(asObject(data)).flat())

const pathIn = (metadata: unknown) => asText(asObject(metadata).langgraph_checkpoint_ns)?.split('|')
const isMessagePair = (value: unknown) => Array.isArray(value) && pathIn(value[1]) && messageIn(value[0])

function tupleChunk(tuple: unknown[]): Chunk | undefined {
  const [first, second, third] = tuple
  if (isMessagePair(tuple)) return { namespace: [], mode: 'messages', data: tuple }
  if (typeof first === 'string') return MODES.test(first) ? { namespace: [], mode: first, data: second } : undefined
  if (!Array.isArray(first) || textsIn(first).length < first.length) return undefined
  const namespace = textsIn(first)
  if (typeof second === 'string') return MODES.test(second) ? { namespace, mode: second, data: third } : undefined
  return { namespace, mode: isMessagePair(second) ? 'messages' : undefined, data: second }
}

/** In `streamEvents`, a graph's own stream is among those of its nodes. */
function eventChunk({ event, name, metadata, data }: JsonObject): Chunk {
  const isGraph = event === 'on_chain_stream' && name !== asObject(metadata).langgraph_node
  return isGraph
    ? { namespace: pathIn(metadata) ?? [], data: asObject(data).chunk }
    : { namespace: [], mode: 'events', data }
}

export function chunkIn(record: JsonObject): Chunk | undefined {
  const { tuple, event, type, ns } = record
  if (Array.isArray(tuple)) return tupleChunk(tuple)
  if (asText(event)?.startsWith('on_') && 'run_id' in record) return eventChunk(record)
  const [mode = '', ...path] = (asText(event ?? type ?? record.mode) ?? '').split('|')
  const [namespace, data] = [[...path, ...textsIn(ns ?? record.namespace)], record.data ?? record.chunk]
  if (MODES.test(mode) && data !== undefined) return { namespace, mode, data }
  return isObject(record.chunk) && !isState(record)
    ? { namespace, data: record.chunk }
    : { namespace: [], data: record }
}

/** The graph that a chunk of `messages` is from. Its own namespace ends in the node in some versions, and not in others. */
export const graphOfMessage = ({ namespace, data }: Chunk) => pathIn(asArray(data)[1])?.slice(0, -1) ?? namespace

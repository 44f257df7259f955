// LangChain and deepagents. There is no standard log: this reads LangGraph's stream chunks, however they were serialised.
import { asArray, asObject, asText, isObject, objectsIn, textsIn, unstringed, type JsonObject } from '../json'
import { itemsIn } from '../tasks/items'
import type { Format, Sink } from './format'
import { Narrator, type Where } from './narrator'

const MODES = /^(values|updates|messages|messages-tuple|custom|debug|tasks|checkpoints|metadata)(\/\w+)?$/
const KINDS = /^(ai|human|tool|system)(?:message)?(chunk)?$/i

interface Chunk {
  namespace: string[]
  /** Absent where only the shape tells. */
  mode?: string
  data: unknown
}

/** `JSON.stringify` gives a constructor's call, a server flat fields, and Python's `messages_to_dict` a wrapper. */
function messageIn(value: unknown): (JsonObject & { kind: string; isPart: boolean }) | undefined {
  const message = asObject(value)
  const [, kind, chunk] = KINDS.exec(asText(message.lc ? asArray(message.id).at(-1) : message.type) ?? '') ?? []
  const fields = asObject(message.kwargs ?? message.data ?? message)
  return kind && 'content' in fields ? { ...fields, kind: kind.toLowerCase(), isPart: chunk !== undefined } : undefined
}

const messagesIn = ({ messages }: JsonObject) =>
  [asObject(messages).value ?? messages].flat().flatMap((value) => messageIn(value) ?? [])

function isState(value: unknown): value is JsonObject {
  if (!isObject(value)) return false
  const todos = unstringed(value.todos)
  const isList =
    Array.isArray(todos) &&
    (todos.length === 0 || objectsIn(todos).some((todo) => 'content' in todo || 'status' in todo))
  return isList || messagesIn(value).length > 0
}

function chunkIn(record: JsonObject): Chunk | undefined {
  const { tuple, event, type, ns, data } = record
  if (Array.isArray(tuple)) {
    const [first, second, third] = tuple as unknown[]
    if (typeof first === 'string') return MODES.test(first) ? { namespace: [], mode: first, data: second } : undefined
    if (!Array.isArray(first)) return undefined
    if (typeof second !== 'string') return { namespace: textsIn(first), data: second }
    return MODES.test(second) ? { namespace: textsIn(first), mode: second, data: third } : undefined
  }
  const [mode = '', ...namespace] = (asText(event ?? type) ?? '').split('|')
  if (MODES.test(mode) && 'data' in record) return { namespace: [...namespace, ...textsIn(ns)], mode, data }
  return { namespace: [], data: record }
}

/** A node may return nothing, one update, or several. */
const statesIn = ({ mode, data }: Chunk): JsonObject[] =>
  mode === 'values' || (mode === undefined && isState(data))
    ? [asObject(data)]
    : objectsIn(Object.values(asObject(data)).flat())

const textIn = (content: unknown) =>
  asText(content) ??
  objectsIn(content)
    .map((block) => asText(block.text) ?? '')
    .join('')

function createReader(sink: Sink) {
  const out = new Narrator('langchain', sink)
  /** `values` repeats every message at each step, and a log may hold any record twice. */
  const seen = new Set<string>()
  const isNew = (...parts: unknown[]) => seen.size < seen.add(JSON.stringify(parts)).size
  const subgraphs = new Map<string, Where>()
  const running = new Set<string>()
  /** For each graph, the list that was last written, and the call that has succeeded since. */
  const lists = new Map<string | undefined, { json?: string; callId?: string }>()

  /** A subgraph has no call of its own, so it gets one for its work to be folded under. */
  function enter(namespace: string[]): Where {
    const listId = namespace.join('|')
    if (listId === '') {
      // The root moves on only when its subgraphs have ended.
      for (const ended of running) {
        out.setWorking(false, subgraphs.get(ended)?.subagent?.callId)
        out.result(ended, false)
      }
      running.clear()
      return {}
    }
    const where = subgraphs.get(listId) ?? {
      listId,
      subagent: { callId: out.call(listId, 'Subgraph', { namespace: listId }), description: listId },
    }
    subgraphs.set(listId, where)
    running.add(listId)
    out.setWorking(true, where.subagent?.callId)
    return where
  }

  function readMessage(message: NonNullable<ReturnType<typeof messageIn>>, where: Where, hasTodos: boolean): void {
    const { kind, content, tool_calls: calls, tool_call_id: callId, status } = message
    const idOf = (id: unknown) => `${where.listId ?? ''} ${asText(id)}`
    if (kind === 'human' && !where.subagent) out.prompt(textIn(content))
    if (kind === 'ai') out.say(textIn(content), where)
    for (const { id, name, args } of objectsIn(calls)) {
      const items = name === 'write_todos' ? itemsIn(asObject(args).todos) : undefined
      out.call(idOf(id), asText(name) ?? 'tool', args, { ...where, items })
    }
    if (kind !== 'tool') return
    const isError = status === 'error' || /^Error\b/.test(textIn(content))
    const list = lists.get(where.listId)
    // The state outranks the calls. A call writes only in a log that does not hold the state.
    const isWrite = !isError && out.itemsOf(idOf(callId)) !== undefined
    const id = out.result(
      idOf(callId),
      isError,
      textIn(content),
      hasTodos || list?.json !== undefined ? null : undefined,
    )
    if (isWrite) lists.set(where.listId, { ...list, callId: id })
  }

  function readState(state: JsonObject, where: Where, mode: string | undefined): void {
    const items = itemsIn(asObject(state.todos).value ?? state.todos)
    const messages = messagesIn(state)
    for (const [index, message] of messages.entries()) {
      const identity = message.id ?? [index, message.tool_call_id, message.content, message.tool_calls]
      if (isNew(where.listId, identity)) readMessage(message, where, items !== undefined)
    }
    const [json, last] = [JSON.stringify(items), messages.at(-1)]
    const lastId = last?.id ?? last?.tool_call_id
    if (!items || (lastId !== undefined && !isNew(where.listId, mode, lastId, json))) return
    const { json: before, callId } = lists.get(where.listId) ?? {}
    lists.set(where.listId, { json })
    if (json === before) return
    if (callId || items.length === 0) out.write(items, where, callId)
    else out.report('write_todos', items, where)
  }

  const read = (record: JsonObject) => {
    const chunk = chunkIn(record)
    out.begin(undefined)
    out.setWorking(true)
    if (chunk?.mode?.startsWith('messages')) {
      const message = messageIn(asArray(chunk.data)[0])
      // Here a namespace ends in the node that speaks, and not in its graph.
      if (message?.isPart && message.kind === 'ai' && chunk.namespace.length <= 1)
        out.say(textIn(message.content), { isPart: true })
    } else if (chunk && (chunk.mode ?? 'values').match(/^(values|updates)$/)) {
      const where = enter(chunk.namespace)
      for (const state of statesIn(chunk)) readState(state, where, chunk.mode)
    }
  }
  return { read, finish: out.finish }
}

function recognises(record: JsonObject): boolean {
  const chunk = chunkIn(record)
  if (!chunk || chunk.mode) return chunk !== undefined
  // An update has only nodes' names for keys. Anything else with a `todos` inside is some other program's record.
  const isUpdate = Object.values(asObject(chunk.data)).every((value) => typeof value === 'object')
  return isState(chunk.data) || (isUpdate && statesIn(chunk).some(isState))
}

export const langchainFormat: Format = {
  name: 'LangChain',
  recognises,
  alsoReads: (record) => Object.values(record).every((value) => typeof value === 'object'),
  innerShape: (record) => {
    if (chunkIn(record)?.data !== record) return undefined
    return isState(record) ? ('messages' in record ? 'state' : 'todos') : 'update'
  },
  createReader,
}

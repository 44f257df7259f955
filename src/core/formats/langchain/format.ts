// LangChain and deepagents. There is no standard log: this reads LangGraph's stream chunks, however they were serialised.
import { asArray, asObject, asText, isObject, objectsIn, type JsonObject } from '../../json'
import {
  chunkIn,
  graphOfMessage,
  isState,
  messageIn,
  messagesIn,
  statesIn,
  textIn,
  type Chunk,
  type GraphMessage,
} from './chunks'
import { StreamedCalls } from './streamed-calls'
import { itemsIn } from '../../tasks/items'
import type { Format, Sink } from '../format'
import { Narrator, type Where } from '../narrator'

const GENERATED_ID = /:[\da-f-]{32,}$/i

function createReader(sink: Sink) {
  const out = new Narrator('langchain', sink)
  /** `values` repeats every message at each step, and a log may hold any record twice. */
  const seen = new Set<string>()
  const isNew = (...parts: unknown[]) => seen.size < seen.add(JSON.stringify(parts)).size
  const subgraphs = new Map<string, Where>()
  const running = new Set<string>()
  /** For each graph, the list that was last written, and the call that has succeeded since. */
  const lists = new Map<string | undefined, { json?: string; callId?: string }>()
  const streamed = new Map<string | undefined, StreamedCalls>()
  const modes = new Set<string>()
  const holdsStates = () => modes.has('values') || modes.has('updates')

  /** The root moves on only when its subgraphs have ended. */
  function endSubgraphs(): void {
    for (const ended of running) {
      out.setWorking(false, subgraphs.get(ended)?.subagent?.callId)
      out.result(ended, false)
    }
    running.clear()
  }

  /** A subgraph has no call of its own, so it gets one for its work to be folded under. */
  function enter(namespace: string[]): Where {
    const listId = namespace.join('|')
    if (listId === '') return {}
    const last = namespace.at(-1) ?? ''
    const description = GENERATED_ID.test(last)
      ? `Subgraph ${subgraphs.size + 1} (${last.replace(GENERATED_ID, '')})`
      : listId
    const where = subgraphs.get(listId) ?? {
      listId,
      subagent: { callId: out.call(listId, 'Subgraph', { description }), description },
    }
    subgraphs.set(listId, where)
    running.add(listId)
    out.setWorking(true, where.subagent?.callId)
    return where
  }

  function readEvent(message: GraphMessage, where: Where, hasTodos: boolean): void {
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
      if (isNew(where.listId, identity)) readEvent(message, where, items !== undefined)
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

  /** Reads a `messages` chunk. In a log that has states, it only brings the text sooner. In any other, the calls too. */
  function readStreamed(chunk: Chunk): void {
    const message = messageIn(asArray(chunk.data)[0])
    if (!message) return
    const where = enter(graphOfMessage(chunk))
    const calls = streamed.get(where.listId) ?? new StreamedCalls()
    streamed.set(where.listId, calls)
    if (message.kind === 'ai') out.say(textIn(message.content), { ...where, isPart: true })
    if (holdsStates()) return
    if (message.kind === 'ai' && !where.subagent) endSubgraphs()
    if (message.kind === 'ai') calls.add(message)
    if (message.kind === 'tool') readEvent({ ...message, tool_calls: calls.take() }, where, false)
  }

  function read(record: JsonObject): void {
    const chunk = chunkIn(record)
    if (!chunk) return
    const mode = (chunk.mode ?? 'updates').replace('-tuple', '')
    modes.add(mode)
    out.begin(undefined)
    out.setWorking(true)
    if (mode === 'messages') readStreamed(chunk)
    if (mode !== 'values' && mode !== 'updates') return
    if (chunk.namespace.length === 0) endSubgraphs()
    const where = enter(chunk.namespace)
    for (const state of statesIn(chunk)) readState(state, where, chunk.mode)
  }

  function finish(): void {
    out.finish()
    if (!holdsStates() && !modes.has('messages'))
      sink.warn(`lists are not read from ${[...modes].join(' or ')} chunks; stream updates, values or messages`)
  }

  return { read, finish }
}

function recognises(record: JsonObject): boolean {
  const chunk = chunkIn(record)
  if (!chunk || chunk.mode) return chunk !== undefined
  // An update has only nodes' names for keys. Among other fields, a `todos` may as well be a call's argument.
  const nodes = asObject(chunk.data)
  const isUpdate = Object.values(nodes).every((value) => typeof value === 'object')
  const isSurelyState = (state: JsonObject) => isUpdate || state === nodes.tools || messagesIn(state).length > 0
  return isState(nodes) || statesIn(chunk).some((state) => isState(state) && isSurelyState(state))
}

/** Whether this is an update from nodes that returned nothing, or only what LangGraph itself adds. */
function isQuietUpdate(record: JsonObject): boolean {
  const { data } = chunkIn(record) ?? {}
  const isQuiet = (update: unknown) =>
    isObject(update)
      ? Object.keys(update).every((key) => /^(messages|todos|jump_?to|_.*)$/i.test(key))
      : update === null
  return isObject(data) && Object.entries(data).every(([node, update]) => node.startsWith('__') || isQuiet(update))
}

export const langchainFormat: Format = {
  name: 'LangChain',
  recognises,
  alsoReads: isQuietUpdate,
  innerShape: (record) => {
    if (chunkIn(record)?.data !== record) return undefined
    return isState(record) ? ('messages' in record ? 'state' : 'todos') : 'update'
  },
  createReader,
}

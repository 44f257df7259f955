// LangChain and deepagents. There is no standard log: this reads LangGraph's stream chunks, however they were serialised.
import { asArray, asObject, asText, isObject, objectsIn, type JsonObject } from '../../json'
import { AgentList } from './agent-list'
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
import { Graphs, type Graph } from './graphs'
import { placeAfter, Repeats } from './repeats'
import { StreamedCalls } from './streamed-calls'
import { traceIn } from './traces'
import { memoised } from '../../memoised'
import { itemsIn } from '../../tasks/items'
import type { Format, Sink } from '../format'
import { Narrator } from '../narrator'

const TRACE_MODES = [undefined, 'debug', 'tasks', 'checkpoints']

/** What reading one graph's chunks has to remember. */
interface Reading {
  holdsTodos: boolean
  /** The write that has succeeded since the last state. */
  callId?: string
  streamed: StreamedCalls
}

function createReader(sink: Sink) {
  const out = new Narrator('langchain', sink)
  const graphs = new Graphs(out)
  const repeats = new Repeats()
  const listOf = memoised((agent: Graph) => new AgentList(agent, out))
  const readingOf = memoised((_: Graph): Reading => ({ holdsTodos: false, streamed: new StreamedCalls() }))
  const callIn = ({ agent }: Graph, id: unknown) => `${agent.where.listId ?? ''} ${asText(id)}`
  const modes = new Set<string>()
  let holdsStates = false

  function readResult({ content, tool_call_id: sentId, status }: GraphMessage, graph: Graph): void {
    const isError = status === 'error' || /^Error\b/.test(textIn(content))
    const [reading, items] = [readingOf(graph), out.itemsOf(callIn(graph, sentId))]
    const callId = out.result(callIn(graph, sentId), isError, textIn(content), null)
    graph.openCalls.delete(sentId)
    if (isError || !items) return
    // The state outranks the calls. A call writes only in a log that does not hold the state.
    if (reading.holdsTodos) reading.callId = callId
    else listOf(graph.agent).write(graph, items, callId)
  }

  function readCalls(calls: unknown, graph: Graph): void {
    graph.openCalls.clear()
    for (const { id, name, args } of objectsIn(calls)) {
      const items = name === 'write_todos' ? itemsIn(asObject(args).todos) : undefined
      out.call(callIn(graph, id), asText(name) ?? 'tool', args, { ...graph.where, items })
      graph.openCalls.add(id)
    }
  }

  function readMessages(messages: GraphMessage[], graph: Graph): void {
    for (const [index, message] of messages.entries()) {
      const { kind, content, tool_calls: calls, tool_call_id: callId } = message
      const news = repeats.newsIn(message, index, graph)
      if (news === 'all' && kind === 'human' && !graph.parent) out.prompt(textIn(content))
      if (news === 'all' && kind === 'ai') out.say(textIn(content), graph.where)
      if (news && kind === 'ai') readCalls(calls, graph)
      // Where ids are used again, the answer to a new call looks like the answer to the last.
      const isAwaited = index === messages.length - 1 && graph.openCalls.has(callId)
      if (kind === 'tool' && (news || isAwaited)) readResult(message, graph)
    }
  }

  function readState(state: JsonObject, graph: Graph, mode: string | undefined, traceId?: string): void {
    const items = itemsIn(asObject(state.todos).value ?? state.todos)
    const [messages, reading] = [messagesIn(state), readingOf(graph)]
    if (repeats.isLate(graph, mode, traceId ?? placeAfter(messages), items) && items) return
    reading.holdsTodos ||= items !== undefined
    readMessages(messages, graph)
    if (!items) return
    listOf(graph.agent).write(graph, items, reading.callId)
    reading.callId = undefined
  }

  /** Reads a `messages` chunk. In a log that has states, it only brings the text sooner. In any other, the calls too. */
  function readStreamed(chunk: Chunk): void {
    const message = messageIn(asArray(chunk.data)[0])
    if (!message) return
    const graph = graphs.enter(graphOfMessage(chunk))
    const { streamed } = readingOf(graph)
    if (message.kind === 'ai') out.say(textIn(message.content), { ...graph.where, isPart: true })
    if (holdsStates) return
    if (message.kind === 'ai') {
      graphs.endBelow(graph)
      streamed.add(message)
      for (const id of streamed.ids) graph.openCalls.add(id)
    }
    if (message.kind !== 'tool') return
    const calls = streamed.take()
    if (calls.length > 0) readCalls(calls, graph)
    readResult(message, graph)
  }

  function read(record: JsonObject): void {
    const chunk = chunkIn(record)
    if (!chunk) return
    const trace = TRACE_MODES.includes(chunk.mode) ? traceIn(chunk.data) : undefined
    const mode = (chunk.mode ?? 'updates').replace('-tuple', '')
    modes.add(mode)
    out.begin(undefined, trace?.timestamp)
    out.setWorking(true)
    if (mode === 'messages') readStreamed(chunk)
    if (!trace && mode !== 'values' && mode !== 'updates') return
    holdsStates = true
    const graph = graphs.enter(chunk.namespace)
    graphs.endBelow(graph)
    if (trace?.kind === 'checkpoint' && repeats.isOlderCheckpoint(graph, trace.id)) return
    for (const state of trace?.states ?? statesIn(chunk)) readState(state, graph, trace?.kind ?? chunk.mode, trace?.id)
  }

  function finish(): void {
    out.finish()
    if (!holdsStates && !modes.has('messages'))
      sink.warn(`its ${[...modes].join(' and ')} chunks hold no state; stream updates, values or messages`)
  }

  return { read, finish }
}

function recognises(record: JsonObject): boolean {
  const chunk = chunkIn(record)
  if (!chunk || chunk.mode) return chunk !== undefined
  if (traceIn(chunk.data)) return true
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
    if (traceIn(record)) return 'payload' in record ? 'debug' : 'trace'
    return isState(record) ? ('messages' in record ? 'state' : 'todos') : 'update'
  },
  createReader,
}

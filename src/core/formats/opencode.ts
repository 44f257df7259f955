// OpenCode: `run --format json`, `export`, the parts that both wrap, and its server's messages and `todo.updated`.
import { asObject, asText, isObject, objectsIn, type JsonObject } from '../json'
import { itemsIn } from '../tasks/items'
import type { Format, Sink } from './format'
import { Narrator } from './narrator'

const isMessage = ({ info, parts }: JsonObject) => typeof asObject(info).role === 'string' && Array.isArray(parts)

const isExport = ({ info, messages }: JsonObject) =>
  isObject(info) &&
  Array.isArray(messages) &&
  (objectsIn(messages).some(isMessage) || Boolean(asText(info.id)?.startsWith('ses_')))

const timeOf = ({ state, time }: JsonObject) => asObject(asObject(state).time).end ?? asObject(time).end
const errorIn = ({ error }: JsonObject) => asText(asObject(asObject(error).data).message)

function createReader(sink: Sink) {
  const out = new Narrator('opencode', sink)

  function readTool({ tool, callID: id, state }: JsonObject): void {
    const { status, input, output, error, metadata } = asObject(state)
    // An unfinished call's input may be only a part of it.
    if (status !== 'completed' && status !== 'error') return
    const items =
      tool === 'todowrite' ? (itemsIn(asObject(metadata).todos) ?? itemsIn(asObject(input).todos)) : undefined
    if (tool === 'todowrite' && status === 'completed' && !items)
      sink.warn('a todowrite call has lost its list, as in an export with --sanitize')
    out.complete(id, asText(tool) ?? 'tool', input, { items }, status === 'error', asText(output ?? error))
  }

  function readPart(part: JsonObject): void {
    if (part.type === 'tool') readTool(part)
    if (part.type === 'text') out.say(asText(part.text))
    if (part.type === 'reasoning') out.say(asText(part.text), { block: 'thinking' })
    if (part.type === 'step-start') out.setWorking(true)
    if (part.type === 'step-finish' && part.reason !== 'tool-calls') out.endTurn()
  }

  function readMessage(message: JsonObject, sessionId?: unknown): void {
    const info = asObject(message.info)
    let at = asObject(info.time).created
    for (const part of objectsIn(message.parts)) {
      const ended = part.type === 'step-finish' ? asObject(info.time).completed : timeOf(part)
      out.begin(sessionId ?? info.sessionID, (at = ended ?? at))
      if (info.role !== 'user') readPart(part)
      // OpenCode adds parts of its own to a prompt, such as the text of an attached file.
      else if (part.type === 'text' && !part.synthetic) out.prompt(asText(part.text))
    }
    if (!isObject(info.error)) return
    out.begin(sessionId ?? info.sessionID, asObject(info.time).completed ?? at)
    const isAborted = info.error.name === 'MessageAbortedError'
    if (!isAborted) out.notice(errorIn(info))
    out.endTurn(isAborted ? 'interrupted' : 'failed')
  }

  function readEvent(record: JsonObject): void {
    const event = asObject(record.properties ?? record)
    const part = asObject(event.part ?? event)
    out.begin(event.sessionID ?? part.sessionID, record.timestamp ?? timeOf(part))
    const items = record.type === 'todo.updated' ? itemsIn(event.todos) : undefined
    if (items) out.report('todowrite', items)
    readPart(part)
    if (record.type === 'error') out.notice(errorIn(record))
    if (record.type === 'session.idle') out.endTurn()
  }

  return {
    read(record: JsonObject): void {
      if (isExport(record))
        for (const message of objectsIn(record.messages)) readMessage(message, asObject(record.info).id)
      else if (isMessage(record)) readMessage(record)
      else readEvent(record)
    },
  }
}

function isEvent({ type, part, sessionID, properties, tool, state, todos }: JsonObject): boolean {
  if (typeof type !== 'string') return false
  if (typeof sessionID === 'string' && (isObject(part) || type === 'error' || todos !== undefined)) return true
  if (type === 'tool') return typeof tool === 'string' && isObject(state)
  return (
    type === 'step-start' || type === 'step-finish' || (/^(todo|session|message)\./.test(type) && isObject(properties))
  )
}

export const openCodeFormat: Format = {
  name: 'OpenCode',
  recognises: (record) => isEvent(record) || isMessage(record) || isExport(record),
  alsoReads: ({ type, text }) => (type === 'text' || type === 'reasoning') && typeof text === 'string',
  innerShape: ({ part, properties, messages, parts }) =>
    (part ?? properties ?? messages) ? undefined : parts ? 'message' : 'part',
  createReader,
}

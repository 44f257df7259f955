// OpenCode: `run --format json`, the parts that it wraps, and its server's `todo.updated`.
import { asObject, asText, isObject, type JsonObject } from '../json'
import { itemsIn } from '../tasks/items'
import type { Format, Sink } from './format'
import { Narrator } from './narrator'

function createReader(sink: Sink) {
  const out = new Narrator('opencode', sink)

  function readTool({ tool, callID: id, state }: JsonObject): void {
    const { status, input, output, error, metadata } = asObject(state)
    // An unfinished call's input may be only a part of it.
    if (status !== 'completed' && status !== 'error') return
    const items =
      tool === 'todowrite' ? (itemsIn(asObject(metadata).todos) ?? itemsIn(asObject(input).todos)) : undefined
    out.complete(id, asText(tool) ?? 'tool', input, { items }, status === 'error', asText(output ?? error))
  }

  return {
    read(record: JsonObject): void {
      const event = asObject(record.properties ?? record)
      const part = asObject(event.part ?? event)
      out.begin(event.sessionID ?? part.sessionID, record.timestamp ?? asObject(asObject(part.state).time).end)
      const items = record.type === 'todo.updated' ? itemsIn(event.todos) : undefined
      if (items) out.report('todowrite', items)
      if (part.type === 'tool') readTool(part)
      if (part.type === 'text') out.say(asText(part.text))
      if (part.type === 'reasoning') out.say(asText(part.text), { block: 'thinking' })
      if (part.type === 'step-start') out.setWorking(true)
      if (record.type === 'error') out.notice(asText(asObject(asObject(record.error).data).message))
      if (record.type === 'session.idle' || (part.type === 'step-finish' && part.reason !== 'tool-calls')) out.endTurn()
    },
  }
}

function recognises({ type, part, sessionID, properties, tool, state, todos }: JsonObject): boolean {
  if (typeof type !== 'string') return false
  if (typeof sessionID === 'string' && (isObject(part) || type === 'error' || todos !== undefined)) return true
  if (type === 'tool') return typeof tool === 'string' && isObject(state)
  return (
    type === 'step-start' || type === 'step-finish' || (/^(todo|session|message)\./.test(type) && isObject(properties))
  )
}

export const openCodeFormat: Format = {
  name: 'OpenCode',
  recognises,
  alsoReads: ({ type, text }) => (type === 'text' || type === 'reasoning') && typeof text === 'string',
  innerShape: ({ part, properties }) => ((part ?? properties) ? undefined : 'part'),
  createReader,
}

// Gemini CLI with `--output-format stream-json`.
import { asObject, asText, isObject, unstringed, type JsonObject } from '../json'
import { itemsIn } from '../tasks/items'
import type { Format, Sink } from './format'
import { Narrator } from './narrator'

function createReader(sink: Sink) {
  const out = new Narrator('gemini', sink)
  const read = (record: JsonObject) => {
    const { tool_id: id, tool_name: name, parameters, status, content } = record
    const error = asText(asObject(record.error).message)
    out.begin(record.session_id, record.timestamp)
    switch (record.type) {
      case 'init':
        return out.setWorking(true)
      case 'message':
        return record.role === 'user'
          ? out.prompt(asText(content))
          : out.say(asText(content), { isPart: record.delta === true })
      case 'tool_use':
        return void out.call(id, asText(name) ?? 'tool', parameters, { items: todosIn(name, parameters) })
      case 'tool_result':
        return void out.result(
          id,
          (status ?? (error ? 'error' : 'success')) !== 'success',
          asText(record.output) ?? error,
        )
      case 'error':
        return out.notice(asText(record.message))
      case 'result':
        out.notice(error)
        return out.endTurn()
    }
  }
  return { read, finish: out.finish }
}

export const todosIn = (tool: unknown, input: unknown) =>
  tool === 'write_todos' ? itemsIn(asObject(unstringed(input)).todos) : undefined

function recognises(record: JsonObject): boolean {
  const { type, timestamp } = record
  if (type === 'tool_use' || type === 'tool_result') return 'tool_id' in record
  if (type === 'init') return typeof record.session_id === 'string'
  if (type === 'result') return typeof record.status === 'string' && (isObject(record.stats) || timestamp !== undefined)
  return (
    type === 'message' &&
    typeof record.role === 'string' &&
    typeof record.content === 'string' &&
    timestamp !== undefined
  )
}

export const geminiStreamFormat: Format = {
  name: 'Gemini CLI',
  recognises,
  alsoReads: ({ type }) => type === 'error' || type === 'result' || type === 'message',
  createReader,
}

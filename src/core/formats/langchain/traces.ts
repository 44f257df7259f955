// LangGraph's `tasks` and `checkpoints` chunks, and the `debug` chunks that wrap either with a step and a time.
import { asArray, asObject, asText, isObject, type JsonObject } from '../../json'

export interface Trace {
  kind: 'task' | 'task_result' | 'checkpoint'
  /** Of the task or the checkpoint. */
  id?: string
  /** Whole states, or what a task wrote to one. */
  states: JsonObject[]
  timestamp?: unknown
}

const KINDS = ['task', 'task_result', 'checkpoint'] as const

function kindOf({ id, name, triggers, interrupts, ...fields }: JsonObject): Trace['kind'] | undefined {
  if ('values' in fields && Array.isArray(fields.next) && Array.isArray(fields.tasks)) return 'checkpoint'
  if (typeof id !== 'string' || typeof name !== 'string') return undefined
  if ('result' in fields && Array.isArray(interrupts)) return 'task_result'
  return Array.isArray(triggers) && ('input' in fields || Array.isArray(interrupts)) ? 'task' : undefined
}

/** Before version 1 a result is a list of `[channel, value]`. Since then it is an object, with `$writes` for several. */
function writesIn(result: unknown): JsonObject[] {
  const pairs = isObject(result) ? Object.entries(result) : asArray(result).map(asArray)
  const writesTo = (channel: string) =>
    pairs.flatMap(([name, value]) => (name === channel ? asArray(asObject(value).$writes ?? [value]) : []))
  const messages = writesTo('messages').flatMap((write) => asObject(write).value ?? write)
  return [{ messages, todos: writesTo('todos').at(-1) }]
}

function statesOf(kind: Trace['kind'], { values, result, input, triggers }: JsonObject): JsonObject[] {
  if (kind === 'task_result') return writesIn(result)
  // The input of a task that was sent is whatever its sender chose, and not the graph's state.
  if (kind === 'task' && asArray(triggers).includes('__pregel_push')) return []
  return [asObject(kind === 'task' ? input : values)]
}

export function traceIn(data: unknown): Trace | undefined {
  const chunk = asObject(data)
  const named = isObject(chunk.payload) && 'step' in chunk ? KINDS.find((kind) => kind === chunk.type) : undefined
  const payload = named ? asObject(chunk.payload) : chunk
  const kind = named ?? kindOf(payload)
  if (!kind) return undefined
  const id = asText(payload.id ?? asObject(asObject(payload.config).configurable).checkpoint_id)
  return { kind, id, states: statesOf(kind, payload), timestamp: chunk.timestamp }
}

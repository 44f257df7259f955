// Codex's saved sessions, with an envelope around each record or, in older versions, without.
import { evaluate, parse } from '@humanwhocodes/momoa'
import { textOf } from '../content'
import { asObject, asText, isObject, unstringed, type JsonObject } from '../../json'
import type { Item } from '../../tasks/events'
import { itemsIn } from '../../tasks/items'
import type { Format, Sink } from '../format'
import { Narrator } from '../narrator'

const ENVELOPES: unknown[] = ['session_meta', 'response_item', 'event_msg', 'turn_context', 'compacted']
const PLAN_CALL = 'tools.update_plan('
const MAX_SCRIPT = 200_000
const MAX_TRIES = 100

const planIn = (input: unknown) => itemsIn(asObject(unstringed(input)).plan)

/** In code mode the call sits in a script. Only a literal can be read: the script is never run. */
function planInScript(script: string): Item[] | undefined {
  const argument = script.slice(script.lastIndexOf(PLAN_CALL) + PLAN_CALL.length).slice(0, MAX_SCRIPT)
  for (const { index } of [...argument.matchAll(/\}\s*,?\s*\)/g)].slice(0, MAX_TRIES)) {
    try {
      return planIn(evaluate(parse(argument.slice(0, index + 1), { mode: 'json5' })))
    } catch {
      // That bracket was inside a string.
    }
  }
  return undefined
}

function createReader(sink: Sink) {
  const out = new Narrator('codex', sink)

  function readScript({ call_id: id, name, input }: JsonObject): void {
    const script = asText(input) ?? ''
    const items = name === 'exec' && script.includes(PLAN_CALL) ? (planInScript(script) ?? null) : undefined
    if (items === null)
      sink.warn('a script computes a plan, which cannot be read without running it; the list may be out of date')
    out.call(id, asText(name) ?? 'tool', { input }, { items: items ?? undefined })
  }

  function readPayload(payload: JsonObject): void {
    const { call_id: id, name, output: sent } = payload
    const output = textOf(isObject(sent) ? (sent.content ?? sent.output) : sent)
    switch (payload.type) {
      case 'function_call':
        return void out.call(id, asText(name) ?? 'tool', payload.arguments, {
          items: name === 'update_plan' ? planIn(payload.arguments) : undefined,
        })
      case 'function_call_output':
        // Codex's output has no error flag, so a plan call has failed unless it says "Plan updated".
        return void out.result(id, out.itemsOf(id) !== undefined && output.trim() !== 'Plan updated', output)
      case 'custom_tool_call':
        return readScript(payload)
      case 'custom_tool_call_output':
        return void out.result(id, /^(script (failed|error)|error|failed to parse)/i.test(output), output)
      case 'message': {
        const text = textOf(payload.content)
        // Codex adds its own context as messages from the user.
        if (payload.role === 'user' && !/^(<|# AGENTS\.md)/.test(text)) out.prompt(text)
        return payload.role === 'assistant' ? out.say(text) : undefined
      }
      case 'reasoning':
        return out.say(textOf(payload.summary), { block: 'thinking' })
      case 'task_started':
        return out.setWorking(true)
      case 'task_complete':
        return out.endTurn()
      case 'turn_aborted':
        return out.endTurn('interrupted')
    }
  }

  const read = (record: JsonObject) => {
    const payload = asObject(record.payload ?? record)
    out.begin(record.type === 'session_meta' || isHeader(record) ? payload.id : undefined, record.timestamp)
    readPayload(payload)
  }
  return { read, finish: out.finish }
}

const isHeader = (record: JsonObject) =>
  typeof record.id === 'string' && 'timestamp' in record && 'instructions' in record

export const codexRolloutFormat: Format = {
  name: 'Codex',
  recognises: (record) =>
    (ENVELOPES.includes(record.type) && isObject(record.payload)) ||
    isHeader(record) ||
    record.record_type === 'state' ||
    (/^(function|custom_tool)_call(_output)?$/.test(asText(record.type) ?? '') && 'call_id' in record),
  alsoReads: ({ type, payload }) => isObject(payload) || type === 'message' || type === 'reasoning',
  createReader,
}

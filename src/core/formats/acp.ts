// The Agent Client Protocol: plans of versions 1 and 2, among the other JSON-RPC messages of a session.
import { textOf } from './content'
import { asId, asObject, asText, isObject, objectsIn, type JsonObject } from '../json'
import { itemsIn } from '../tasks/items'
import type { Format, Sink } from './format'
import { Narrator } from './narrator'

const textIn = (content: unknown) => textOf(Array.isArray(content) ? content : [content])

function createReader(sink: Sink) {
  const out = new Narrator('acp', sink)
  /** The session of each `session/prompt` request, whose answer ends the turn. */
  const prompts = new Map<unknown, unknown>()

  function readPlan(plan: JsonObject): void {
    // A plan of another type is prose, or a file.
    const items = (plan.type ?? 'items') === 'items' ? itemsIn(plan.entries) : undefined
    const listId = asId(plan.planId)
    if (items) out.report('Plan', items, { listId })
    else if (plan.type && plan.type !== 'items') out.remove({ listId })
  }

  function readToolCall({ toolCallId: id, kind, title, rawInput, status, content }: JsonObject): void {
    out.call(id, asText(kind) ?? 'tool', { title, ...asObject(rawInput) })
    const text = textIn(objectsIn(content).map((part) => part.content ?? part))
    if (status === 'completed' || status === 'failed') out.result(id, status === 'failed', text)
  }

  function readUpdate(update: JsonObject): void {
    switch (update.sessionUpdate) {
      case 'plan':
        return readPlan(update)
      case 'plan_update':
        return readPlan(asObject(update.plan))
      case 'plan_removed':
        return out.remove({ listId: asId(update.planId) }, true)
      case 'tool_call':
      case 'tool_call_update':
        return readToolCall(update)
      case 'user_message_chunk':
        return out.prompt(textIn(update.content))
      case 'agent_message_chunk':
        return out.say(textIn(update.content), { isPart: true })
      case 'agent_thought_chunk':
        return out.say(textIn(update.content), { isPart: true, block: 'thinking' })
    }
  }

  return {
    read({ id, method, params: sent, result }: JsonObject): void {
      const params = asObject(sent)
      const { stopReason } = asObject(result)
      out.begin(params.sessionId ?? (stopReason ? prompts.get(id) : undefined))
      if (method === 'session/update') readUpdate(asObject(params.update))
      if (method === 'session/prompt') {
        prompts.set(id, params.sessionId)
        out.prompt(textIn(params.prompt))
        out.setWorking(true)
      }
      if (stopReason) out.endTurn(stopReason === 'cancelled' ? 'interrupted' : 'done')
    },
  }
}

export const acpFormat: Format = {
  name: 'ACP',
  recognises: ({ method, params, result }) =>
    (asText(method)?.startsWith('session/') === true && isObject(params)) ||
    (isObject(result) && ('stopReason' in result || 'agentCapabilities' in result)),
  alsoReads: (record) => 'jsonrpc' in record || 'result' in record,
  createReader,
}

import { asText, objectsIn, parseJson, type JsonObject } from '../../json'

/** Joins the tool calls of one graph, which `messages` mode sends in parts. */
export class StreamedCalls {
  readonly #parts = new Map<string, { id: unknown; name: unknown; args: string }>()
  #whole: JsonObject[] = []

  get ids(): unknown[] {
    return [...this.#whole, ...this.#parts.values()].map(({ id }) => id)
  }

  add({ id: messageId, tool_call_chunks: parts, tool_calls: calls }: JsonObject): void {
    // Beside parts, `tool_calls` is only a guess at what has come so far.
    if (objectsIn(parts).length === 0) this.#whole.push(...objectsIn(calls))
    for (const { index, id, name, args } of objectsIn(parts)) {
      const key = JSON.stringify([messageId, index ?? id])
      const call = this.#parts.get(key) ?? { id, name, args: '' }
      this.#parts.set(key, { ...call, args: call.args + (asText(args) ?? '') })
    }
  }

  take(): JsonObject[] {
    const joined = [...this.#parts.values()].map((call) => ({ ...call, args: parseJson(call.args) }))
    this.#parts.clear()
    return [...this.#whole.splice(0), ...joined]
  }
}

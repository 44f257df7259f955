// Gemini CLI's saved sessions: one JSON object, or lines that add, replace and take back messages.
import { asArray, asObject, asText, isObject, objectsIn, sameJson, type JsonObject } from '../json'
import type { Item } from '../tasks/events'
import type { Format, Sink } from './format'
import { todosIn } from './gemini-stream'
import { Narrator } from './narrator'

const UNFINISHED = ['validating', 'scheduled', 'executing', 'awaiting_approval']

const textIn = (content: unknown) =>
  asText(content) ??
  asArray(content)
    .map((part) => asText(asObject(part).text) ?? '')
    .join('')

function outputOf({ result, resultDisplay }: JsonObject): string | undefined {
  const { output, error } = asObject(asObject(objectsIn(result)[0]?.functionResponse).response)
  return asText(output ?? error ?? resultDisplay)
}

function lastWriteIn({ toolCalls }: JsonObject): Item[] | undefined {
  const writes = objectsIn(toolCalls).map(({ name, args, status }) =>
    status === 'success' ? todosIn(name, args) : undefined,
  )
  return writes.findLast(Boolean)
}

function createReader(sink: Sink) {
  const out = new Narrator('gemini', sink)
  let sessionId: unknown
  /** The messages that stand, in order, each with the list that it left. */
  let history = new Map<unknown, Item[] | undefined>()
  const said = new Set<unknown>()
  const standing = () => [...history.values()].findLast(Boolean)

  function readMessage(message: JsonObject): void {
    const { id, type, content, toolCalls, timestamp } = message
    const [text, calls, write] = [textIn(content), objectsIn(toolCalls), lastWriteIn(message)]
    out.begin(undefined, timestamp)
    if (text && !said.has(id)) {
      said.add(id)
      if (type === 'user') out.prompt(text)
      else if (type === 'gemini') out.say(text)
      else out.notice(text)
    }
    const before = history.get(id)
    history.set(id, write ?? (toolCalls === undefined ? before : undefined))
    for (const call of calls) {
      out.begin(undefined, call.timestamp ?? timestamp)
      const [name, items] = [asText(call.name) ?? 'tool', todosIn(call.name, call.args)]
      if (UNFINISHED.includes(asText(call.status) ?? '')) out.call(call.id, name, call.args, { items })
      else out.complete(call.id, name, call.args, { items }, call.status !== 'success', outputOf(call))
    }
    if (before && !sameJson(before, history.get(id))) restore()
    if (type === 'gemini' && text && calls.length === 0) out.endTurn()
  }

  /** The history has been rewritten, so the list is whatever its last write left. */
  function restore(): void {
    const items = standing()
    out.remove({}, true)
    if (items) out.write(items)
  }

  function rewrite(change: () => void): void {
    const before = standing()
    change()
    if (!sameJson(before, standing())) restore()
  }

  function readHeader({ sessionId: id = sessionId, messages }: JsonObject): void {
    if (id !== sessionId) history = new Map()
    sessionId = id
    out.begin(id)
    if (!Array.isArray(messages)) return
    const kept = new Set(objectsIn(messages).map((message) => message.id))
    rewrite(() => (history = new Map([...history].filter(([known]) => kept.has(known)))))
    objectsIn(messages).forEach(readMessage)
  }

  return {
    read(record: JsonObject): void {
      if ('$rewindTo' in record) {
        const index = [...history.keys()].indexOf(record.$rewindTo)
        rewrite(() => (history = new Map([...history].slice(0, index === -1 ? undefined : index))))
      } else if ('type' in record) readMessage(record)
      else readHeader(asObject(record.$set ?? record))
    },
  }
}

export const geminiSessionFormat: Format = {
  name: 'Gemini CLI',
  recognises: ({ sessionId, projectHash, type, id, timestamp, content, $set, $rewindTo }) =>
    (typeof sessionId === 'string' && projectHash !== undefined) ||
    (type === 'gemini' && id !== undefined) ||
    (type === 'user' && typeof id === 'string' && timestamp !== undefined && content !== undefined) ||
    (isObject($set) && ('lastUpdated' in $set || 'messages' in $set)) ||
    typeof $rewindTo === 'string',
  alsoReads: (record) => '$set' in record || ('id' in record && 'type' in record && 'content' in record),
  createReader,
}

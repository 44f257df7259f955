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

interface Standing {
  id: unknown
  write?: Item[]
  finishedCalls: number
}

const isFinished = ({ status }: JsonObject) => !UNFINISHED.includes(asText(status) ?? '')

function createReader(sink: Sink) {
  const out = new Narrator('gemini', sink)
  let sessionId: unknown
  /** The messages that stand, in order, each with the list that it left. */
  let history: Standing[] = []
  let byId = new Map<unknown, Standing>()
  const rewound = new Set<unknown>()
  const said = new Set<unknown>()
  const standing = () => history.findLast(({ write }) => write)?.write

  function keepOnly(kept: Standing[]): void {
    history = kept
    byId = new Map(kept.map((message) => [message.id, message]))
  }

  function readEvent(message: JsonObject): void {
    const { id, type, content, toolCalls, timestamp } = message
    const [text, calls, write] = [textIn(content), objectsIn(toolCalls), lastWriteIn(message)]
    out.begin(undefined, timestamp)
    if (text && !said.has(id)) {
      said.add(id)
      if (type === 'user') out.prompt(text)
      else if (type === 'gemini') out.say(text)
      else out.notice(text)
    }
    const known = byId.get(id) ?? { id, finishedCalls: 0 }
    if (!byId.has(id)) history.push(known)
    byId.set(id, known)
    const [before, finishedCalls] = [known.write, calls.filter(isFinished).length]
    // A message is written again as its calls finish, so one with fewer finished calls is an earlier copy.
    if (finishedCalls < known.finishedCalls) return
    Object.assign(known, { write, finishedCalls })
    for (const call of calls) {
      out.begin(undefined, call.timestamp ?? timestamp)
      const [name, items] = [asText(call.name) ?? 'tool', todosIn(call.name, call.args)]
      if (!isFinished(call)) out.call(call.id, name, call.args, { items })
      else out.complete(call.id, name, call.args, { items }, call.status !== 'success', outputOf(call))
    }
    if ((before ?? rewound.has(id)) && !sameJson(before, write)) restore()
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
    if (id !== sessionId) keepOnly([])
    sessionId = id
    out.begin(id)
    if (!Array.isArray(messages)) return
    const kept = new Set(objectsIn(messages).map((message) => message.id))
    rewrite(() => keepOnly(history.flatMap((known) => (kept.has(known.id) ? { ...known, finishedCalls: 0 } : []))))
    objectsIn(messages).forEach(readEvent)
  }

  return {
    read(record: JsonObject): void {
      if ('$rewindTo' in record) {
        const first = byId.get(record.$rewindTo)
        if (first)
          rewrite(() =>
            history.splice(history.lastIndexOf(first)).forEach(({ id }) => (byId.delete(id), rewound.add(id))),
          )
      } else if ('type' in record) readEvent(record)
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

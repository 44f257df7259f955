// Codex's events: `codex exec --json`, and its app server's notifications.
import { asObject, asText, isObject, objectsIn, sameJson, type JsonObject } from '../../json'
import { itemsIn } from '../../tasks/items'
import type { Format, Sink } from '../format'
import { Narrator } from '../narrator'

const EVENT = /^(thread|turn|item)[./]/

function createReader(sink: Sink) {
  const out = new Narrator('codex', sink)
  /** Item ids start again in each run, also of the same thread. */
  let run = 0
  let lists = new Map<unknown, { items: unknown; isOver: boolean }>()

  function readList({ id, items: sent }: JsonObject, step: string): void {
    const known = lists.get(id)
    const items = itemsIn(sent)
    // An item starts once and ends once, so anything else is a record written twice.
    if (!items || known?.isOver || (known && step === 'started')) return
    if (!sameJson(known?.items, sent)) out.report('update_plan', items)
    lists.set(id, { items: sent, isOver: step === 'completed' })
  }

  function readItem(item: JsonObject, step: string): void {
    const type = asText(item.type ?? item.item_type)?.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`)
    if (type === 'todo_list') return readList(item, step)
    const id = `${run} ${asText(item.id)}`
    const tool = toolOf(type, item)
    if (tool) out.call(id, ...tool)
    if (step !== 'completed') return
    if (tool)
      out.result(
        id,
        item.status === 'failed' || item.status === 'declined',
        asText(item.aggregated_output ?? item.aggregatedOutput),
      )
    if (type === 'agent_message' || type === 'plan') out.say(asText(item.text))
    if (type === 'reasoning') out.say(asText(item.text), { block: 'thinking' })
    if (type === 'error') out.notice(asText(item.message))
  }

  return {
    read(record: JsonObject): void {
      const fields = asObject(record.params ?? record)
      const [subject, step = ''] = (asText(record.type ?? record.method) ?? '').split(/[./]/)
      out.begin(fields.thread_id ?? fields.threadId)
      const plan = step === 'plan' ? itemsIn(fields.plan) : undefined
      if (plan) out.report('update_plan', plan)
      if (subject === 'item') readItem(asObject(fields.item), step)
      if (subject === 'error') out.notice(asText(fields.message))
      if (subject === 'thread' && step === 'started') run++
      if (subject !== 'item' && /^(started|completed|failed)$/.test(step)) lists = new Map()
      if (subject === 'turn' && step === 'started') out.setWorking(true)
      if (subject === 'turn' && (step === 'completed' || step === 'failed')) {
        out.notice(asText(asObject(fields.error).message))
        out.endTurn()
      }
    },
  }
}

function toolOf(type: string | undefined, item: JsonObject): [name: string, input: unknown] | undefined {
  switch (type) {
    case 'command_execution':
      return ['Run', { command: item.command }]
    case 'file_change':
      return [
        'Change',
        {
          files: objectsIn(item.changes)
            .map(({ path }) => asText(path))
            .join(', '),
        },
      ]
    case 'mcp_tool_call':
      return [`${asText(item.server)}.${asText(item.tool)}`, item.arguments]
    case 'web_search':
      return ['Search', { query: item.query }]
    default:
      return undefined
  }
}

export const codexExecFormat: Format = {
  name: 'Codex',
  recognises: ({ type, method, params, item }) =>
    /^(thread\.started|turn\.(started|completed|failed))$/.test(asText(type) ?? '') ||
    (asText(type)?.startsWith('item.') === true && isObject(item)) ||
    (EVENT.test(asText(method) ?? '') && isObject(params)),
  alsoReads: ({ type, method, result }) => type === 'error' || method !== undefined || result !== undefined,
  createReader,
}

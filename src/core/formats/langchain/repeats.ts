import { asId } from '../../json'
import { memoised } from '../../memoised'
import type { Item } from '../../tasks/events'
import type { GraphMessage } from './chunks'
import type { Graph } from './graphs'

/** A version 6 UUID starts with its time, so such ids sort by age. */
const TIMED_ID = /^[\da-f]{8}-[\da-f]{4}-6/

/** Where a conversation has got to, if its last message has an id. Scripted models give many messages the same one. */
export function placeAfter(messages: GraphMessage[]): string | undefined {
  const id = asId(messages.at(-1)?.id ?? messages.at(-1)?.tool_call_id)
  return id && `${messages.length} ${id}`
}

/** Tells news from repeats: a state holds every message again, a node hands its messages up, and a log may hold a record twice. */
export class Repeats {
  /** For each agent, the calls that each of its messages last made or answered. */
  readonly #messagesOf = memoised((_: Graph) => new Map<string, string>())
  readonly #statesOf = memoised((_: Graph) => ({ seen: new Set<string>(), places: new Map<unknown, string>() }))
  readonly #checkpoints = new Map<Graph, string>()

  /** A message can be replaced under its id, as when a person edits its calls. Then only those are news. */
  newsIn(message: GraphMessage, index: number, { agent }: Graph): 'all' | 'calls' | undefined {
    const calls = JSON.stringify([message.tool_call_id, message.tool_calls])
    const id = JSON.stringify(message.id ?? [index, message.content, calls])
    const before = this.#messagesOf(agent).get(id)
    this.#messagesOf(agent).set(id, calls)
    return before === undefined ? 'all' : before === calls ? undefined : 'calls'
  }

  /**
   * Whether a state was read before, at a place that its graph has since left. `place` names its task, checkpoint or last
   * message. Nodes that add no message can change a list and change it back, so at the newest place every state counts.
   */
  isLate(graph: Graph, mode: string | undefined, place: string | undefined, items: Item[] | undefined): boolean {
    if (place === undefined) return false
    const { seen, places } = this.#statesOf(graph)
    const state = JSON.stringify([mode, place, items])
    if (seen.has(state) && places.get(mode) !== place) return true
    seen.add(state)
    places.set(mode, place)
    return false
  }

  /** A thread's history comes newest first, in the same shape as a stream of checkpoints. */
  isOlderCheckpoint(graph: Graph, id = ''): boolean {
    if (!TIMED_ID.test(id)) return false
    if (id < (this.#checkpoints.get(graph) ?? '')) return true
    this.#checkpoints.set(graph, id)
    return false
  }
}

import type { Item } from '../../tasks/events'
import type { Narrator } from '../narrator'
import type { Graph } from './graphs'

interface Written {
  items: Item[]
  json: string
}

/** The list that is shown as the agent's, the graph that it is from, and the last node that wrote to it. */
interface Shown extends Written {
  by: Graph
  lastNode?: Graph
}

function keepsMostOf({ items: before }: Written, { items }: Written): boolean {
  const texts = new Set(items.map(({ content }) => content))
  return before.filter(({ content }) => texts.has(content)).length > before.length / 2
}

/**
 * One agent's list. A subgraph that is one of the agent's nodes usually hands its `todos` up when it ends, but no chunk says
 * so beforehand. Its list is therefore shown as the agent's, and is set apart once a rival shows it to be private.
 */
export class AgentList {
  #shown?: Shown
  readonly #latest = new Map<Graph, Written>()
  readonly #apart = new Set<Graph>()

  constructor(
    private readonly agent: Graph,
    private readonly out: Narrator,
  ) {}

  /** `callId`: the call that made the change, if one did. */
  write(graph: Graph, items: Item[], callId?: string): void {
    const [before, list] = [this.#latest.get(graph), { items, json: JSON.stringify(items) }]
    this.#latest.set(graph, list)
    // A graph starts with an empty list, which says nothing of another graph's.
    if (items.length === 0 && !before?.items.length && (this.#shown || graph !== this.agent)) return
    this.#dropCopies(graph, list)
    if (!this.#apart.has(graph) && this.#claim(graph, list, before)) return this.#show(graph, list, callId)
    if (!this.#apart.has(graph) || list.json !== before?.json) this.#tell(graph, items, callId)
    this.#apart.add(graph)
  }

  /** A list that was set apart, and has now been handed up, was the same list after all. */
  #dropCopies(graph: Graph, { json }: Written): void {
    for (const below of this.#apart) {
      if (below === graph || !graph.holds(below) || this.#latest.get(below)?.json !== json) continue
      this.out.remove(below.where, true)
      this.#apart.delete(below)
    }
  }

  /** Whether the graph's list is the agent's. A node's list that stands in its way is set apart. */
  #claim(graph: Graph, list: Written, before: Written | undefined): boolean {
    const shown = this.#shown
    if (!shown?.items.length) return [...this.#apart].every((other) => graph.holds(other))
    const { by, lastNode } = shown
    if (by === graph || before?.json === shown.json) return true
    const runsAgain = lastNode?.node === graph.node && lastNode.span.to < graph.span.from
    if (by.holds(graph)) return runsAgain || keepsMostOf(shown, list)
    const isHandedUp = graph.holds(by) && list.json !== before?.json && keepsMostOf(shown, list)
    if (!runsAgain && !isHandedUp) this.#setApart(shown)
    return runsAgain || graph.holds(by)
  }

  #setApart({ by, items }: Shown): void {
    this.out.remove(this.agent.where, true)
    this.out.write(items, by.where)
    this.#apart.add(by)
    const own = this.#latest.get(this.agent)
    this.#shown = own && { ...own, by: this.agent }
    if (own) this.out.write(own.items, this.agent.where)
  }

  #show(graph: Graph, list: Written, callId: string | undefined): void {
    const shown = this.#shown
    const isSame = list.json === shown?.json
    // A node that has only been given the list has not made it its own.
    if (isSame && shown.by.holds(graph)) return
    this.#shown = { ...list, by: graph, lastNode: isSame || graph === this.agent ? shown?.lastNode : graph }
    if (!isSame) this.#tell(this.agent, list.items, callId)
  }

  #tell({ where }: Graph, items: Item[], callId: string | undefined): void {
    if (callId || items.length === 0) this.out.write(items, where, callId)
    else this.out.report('write_todos', items, where)
  }
}

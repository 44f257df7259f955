// The graphs of one stream: the root, and a subgraph for each namespace.
import { MAX_NESTING } from '../../limits'
import type { Narrator, Where } from '../narrator'

const GENERATED_ID = /:[\da-f-]{32,}$/i

export class Graph {
  /** The graph whose conversation this one carries on: itself, unless it is a node of another. */
  readonly agent: Graph
  /** Its path without ids, which is the same each time that its node runs. */
  readonly node: string
  /** The ids of the tool calls that it waits for. */
  readonly openCalls = new Set<unknown>()
  /** How many chunks had come by its first, and by its latest. */
  readonly span = { from: Infinity, to: 0 }
  where: Where = {}

  constructor(
    readonly parent?: Graph,
    name = '',
  ) {
    const [node = ''] = name.split(':')
    const isRunByTool = node === 'tools' || Boolean(parent?.openCalls.size)
    this.agent = parent && !isRunByTool ? parent.agent : this
    this.node = `${parent?.node ?? ''}|${node}`
  }

  /** Whether `other` is this graph, or runs somewhere inside it. */
  holds(other: Graph | undefined): boolean {
    while (other && other !== this) other = other.parent
    return other === this
  }
}

export class Graphs {
  readonly #root = new Graph()
  readonly #subgraphs = new Map<string, Graph>()
  readonly #running = new Set<Graph>()
  #chunks = 0

  constructor(private readonly out: Narrator) {}

  /** The graph that a chunk is from. It is at work, and so are those that hold it. */
  enter(namespace: string[]): Graph {
    // A node's second subgraph has the first one's namespace and a number. It is beside that one, and not inside it.
    const names = namespace.join('|').split(/\|(?!\d+(?:\||$))/, MAX_NESTING)
    this.#chunks++
    return names.filter(Boolean).reduce((parent, name) => this.#enterBelow(parent, name), this.#root)
  }

  /** A graph moves on only when its subgraphs have ended. */
  endBelow(graph: Graph): void {
    for (const below of this.#running) {
      if (below === graph || !graph.holds(below)) continue
      this.out.setWorking(false, below.where.subagent?.callId)
      this.out.result(below.where.listId, false)
      this.#running.delete(below)
    }
  }

  #enterBelow(parent: Graph, name: string): Graph {
    const listId = parent.where.listId === undefined ? name : `${parent.where.listId}|${name}`
    const graph = this.#subgraphs.get(listId) ?? this.#add(parent, name, listId)
    graph.span.from = Math.min(graph.span.from, (graph.span.to = this.#chunks))
    this.#running.add(graph)
    this.out.setWorking(true, graph.where.subagent?.callId)
    return graph
  }

  /** A subgraph has no call of its own, so it gets one for its work to be folded under. */
  #add(parent: Graph, name: string, listId: string): Graph {
    const [task = ''] = name.split('|')
    const description = GENERATED_ID.test(task)
      ? `Subgraph ${this.#subgraphs.size + 1} (${task.replace(GENERATED_ID, '')})`
      : listId
    const graph = new Graph(parent, name)
    const callId = this.out.call(listId, 'Subgraph', { description }, parent.where)
    graph.where = { listId, subagent: { callId, description } }
    this.#subgraphs.set(listId, graph)
    return graph
  }
}

/** The order of a window's tabs across hosts, and the one in view. Each host decides the order of its own. */
export class Layout {
  order: string[] = []
  selectedId?: string

  /** A new tab goes last. If the one in view has gone, `heirId` takes over, or else its neighbour. */
  follow(ordersOfHosts: string[][], heirId = ''): void {
    const queues = ordersOfHosts.map((ids) => [...ids])
    const queueOf = new Map(queues.flatMap((queue) => queue.map((id) => [id, queue])))
    const index = this.order.indexOf(this.selectedId ?? '')
    const places = [...new Set([...this.order, ...queueOf.keys()])]
    this.order = places.flatMap((id) => queueOf.get(id)?.shift() ?? [])
    if (queueOf.has(this.selectedId ?? '')) return
    this.selectedId = queueOf.has(heirId) ? heirId : (this.order[Math.max(0, index)] ?? this.order.at(-1))
  }

  /** Puts these tabs back at their places among the others. */
  restore(tabs: { id: string; place: number }[]): void {
    this.order = this.order.filter((other) => !tabs.some(({ id }) => id === other))
    for (const { id, place } of tabs.toSorted((a, b) => a.place - b.place)) this.order = this.moved(id, place)
  }

  /** The order with that tab at `index`. */
  moved(id: string, index: number): string[] {
    return this.order.filter((other) => other !== id).toSpliced(index, 0, id)
  }
}

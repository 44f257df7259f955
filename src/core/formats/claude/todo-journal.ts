// A TodoWrite list lives only in the conversation, so a rewind takes it back. A Task list lives in its folder, and stays.
import type { TaskEvent } from '../../tasks/events'
import { TODOS_SOURCE } from '../../tasks/model'
import { emptyBoard, reduce, stopAll, type Board } from '../../tasks/reducer'
import type { Branching } from '../events'

const timeOf = (event: TaskEvent) => ('at' in event ? event.at : undefined)

/** Keeps each turn's task events, so that a session's TodoWrite lists can be folded again from its live turns alone. */
export class TodoJournal {
  /** By turn id. What came before the first prompt is under the empty id. */
  readonly #turns = new Map<string, TaskEvent[]>()
  #current: TaskEvent[] = []
  #hasWrites = false
  /** What earlier rewinds came to, each by its last event, so that the next need not fold the session from its start. */
  readonly #folded = new Map<TaskEvent | undefined, { count: number; board: Board }>()

  constructor() {
    this.#turns.set('', this.#current)
  }

  note(events: TaskEvent[]): void {
    // A stream has no turns to go back to.
    if (this.#turns.size === 1 && this.#hasWrites) return
    for (const event of events) {
      const isWrite = 'list' in event && event.list.source === TODOS_SOURCE
      this.#hasWrites ||= isWrite
      const isCost = event.type === 'spent' && this.#hasWrites
      if (isWrite || isCost || event.type === 'delegated' || (event.type === 'activity' && this.#turns.size > 1))
        this.#current.push(event)
    }
  }

  follow({ turnId, move }: Branching, sessionId: string, at: number | undefined): TaskEvent[] {
    const isNew = !this.#turns.has(turnId)
    this.#current = this.#turns.get(turnId) ?? []
    this.#turns.set(turnId, this.#current)
    if (!move || !this.#hasWrites) return []
    const live = ['', ...move.live].flatMap((id) => this.#turns.get(id) ?? [])
    const stoppedAt = live.map(timeOf).findLast((time) => time !== undefined)
    // Whatever was running then had stopped long before this turn.
    if (isNew) this.#current.push({ type: 'stopped', at: stoppedAt })
    const { lists } = stopAll(this.#fold(live), stoppedAt)
    return [
      { type: 'rewound', sessionId, lists: lists.filter(({ linkedAgents }) => linkedAgents.includes(sessionId)), at },
    ]
  }

  #fold(events: TaskEvent[]): Board {
    // A turn that has come back to life may have gained events since, which the count shows.
    const known = events.findLast((event, index) => this.#folded.get(event)?.count === index + 1)
    const { count, board: before } = this.#folded.get(known) ?? { count: 0, board: emptyBoard }
    const board = events.slice(count).reduce(reduce, before)
    this.#folded.set(events.at(-1), { count: events.length, board })
    return board
  }
}

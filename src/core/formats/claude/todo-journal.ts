// A TodoWrite list lives only in the conversation, so a rewind takes it back. A Task list lives in its folder.
import type { TaskEvent } from '../../tasks/events'
import { lastIdOf } from '../../tasks/list-changes'
import { TODOS_SOURCE, type TaskList } from '../../tasks/model'
import { emptyBoard, reduce, stopAll, type Board } from '../../tasks/reducer'
import type { Branching } from '../events'

const timeOf = (event: TaskEvent) => ('at' in event ? event.at : undefined)

/** The lists that are back, with the ids that were given out since held, so that no later task or list gets one again. */
function withIdsHeld(back: TaskList[], left: TaskList[]): TaskList[] {
  const lastIds = new Map(left.map((list) => [list.id, lastIdOf(list)]))
  const backIds = new Set(back.map(({ id }) => id))
  const dropped = left.filter(({ id, subagent }) => !subagent && !backIds.has(id))
  // The emptied lists come first, since a write goes to the last list of its name.
  return [...dropped.map((list) => ({ ...list, tasks: [], current: false, wiped: undefined })), ...back].map(
    (list) => ({
      ...list,
      lastId: Math.max(lastIdOf(list), lastIds.get(list.id) ?? 0),
    }),
  )
}

/** Keeps each turn's task events, so that a session's TodoWrite lists can be folded again from its live turns alone. */
export class TodoJournal {
  /** By turn id. What came before the first prompt is under the empty id. */
  readonly #turns = new Map<string, TaskEvent[]>()
  #current: TaskEvent[] = []
  #liveIds: string[] = []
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
    const leftIds = this.#liveIds
    if (move) this.#liveIds = [...move.live]
    else this.#liveIds.push(turnId)
    if (!move || !this.#hasWrites) return []
    const eventsOf = (turnIds: string[]) => ['', ...turnIds].flatMap((id) => this.#turns.get(id) ?? [])
    const live = eventsOf(move.live)
    const stoppedAt = live.map(timeOf).findLast((time) => time !== undefined)
    const listsAfter = (events: TaskEvent[]) =>
      stopAll(this.#fold(events), stoppedAt).lists.filter(({ linkedAgents }) => linkedAgents.includes(sessionId))
    const left = listsAfter(eventsOf(leftIds))
    const lists = withIdsHeld(listsAfter(live), left)
    // Whatever was running then had stopped long before this turn.
    if (isNew) this.#current.push({ type: 'stopped', at: stoppedAt })
    this.#current.push({ type: 'rewound', sessionId, lists, left, at: stoppedAt })
    return [{ type: 'rewound', sessionId, lists, left, at }]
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

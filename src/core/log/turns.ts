import type { Branching } from '../formats/events'
import { defined } from '../json'
import type { Entry } from './entries'

/** Which of a log's entries belong to which turn of its transcript. */
export class Turns {
  /** A turn that comes back to life has a second stretch. */
  readonly #stretches: { turnId: string; from: number }[] = []

  /** The entries that the branching abandons or brings back, as they are to be. */
  follow({ turnId, move }: Branching, entries: Entry[]): Entry[] {
    this.#stretches.push({ turnId, from: entries.length })
    if (!move) return []
    const entriesOf = (turnIds: Set<string>) =>
      this.#stretches.flatMap(({ turnId, from }, at) =>
        turnIds.has(turnId) ? entries.slice(from, this.#stretches[at + 1]?.from) : [],
      )
    const left = entriesOf(new Set(move.left))
    const back = entriesOf(new Set(move.live)).filter(({ abandonedWith }) => abandonedWith !== undefined)
    return [
      ...left.map((entry) => ({ ...entry, abandonedWith: left[0]?.id })),
      ...back.map((entry) => defined({ ...entry, abandonedWith: undefined })),
    ]
  }
}

// A transcript is a tree: after a rewind or an edited prompt, the turns that were left behind are still in the file.
import { asObject, asText, type JsonObject } from '../../json'
import type { Branching, ConversationEvent } from '../events'
import { isTranscriptRecord } from './transcript-records'
import { isVersion20 } from './versions'

/** A prompt, or whatever else came first after a rewind, with all that followed from it. */
interface Turn {
  id: string
  parent?: Turn
  /** One that the model has no part in, such as a local command. The next prompt may pass over one with no rewind. */
  isAside: boolean
}

const isCompaction = ({ subtype }: JsonObject) => subtype === 'compact_boundary'

function pathTo(last: Turn | undefined): Turn[] {
  const path = []
  for (let turn = last; turn; turn = turn.parent) path.push(turn)
  return path.reverse()
}

/** Tells which turns of a transcript are live, by its records' ids. */
export class Branches {
  #sessionId?: string
  /** By record id. Undefined for what came before the first prompt. */
  readonly #turns = new Map<unknown, Turn | undefined>()
  #current?: Turn
  /** Whether the records name their parents at all. Only then does one with no parent start from the top. */
  #isChained = false

  /** The record's events, behind one that says where it lies in the tree, if that is news. */
  place(record: JsonObject, events: ConversationEvent[]): ConversationEvent[] {
    if (!isTranscriptRecord(record) || record.isSidechain) return events
    if (record.sessionId !== this.#sessionId) this.#enter(asText(record.sessionId))
    const branching = record.type === 'last-prompt' ? this.#readLeaf(record) : this.#read(record, events)
    if (!branching) return events
    return [{ ...branching, sessionId: this.#sessionId, writtenAt: events[0]?.writtenAt }, ...events]
  }

  #enter(sessionId: string | undefined): void {
    this.#sessionId = sessionId
    this.#turns.clear()
    this.#current = undefined
    this.#isChained = false
  }

  #read(record: JsonObject, events: ConversationEvent[]): Branching | undefined {
    const { uuid, type } = record
    if (typeof uuid !== 'string') return undefined
    const above = this.#turnAbove(record)
    const prompt = type === 'user' ? events.find((event) => event.kind === 'prompt') : undefined
    if (prompt && !prompt.mail) {
      prompt.turnId = uuid
      return this.#begin({ id: uuid, parent: above, isAside: /^[/!]/.test(prompt.text) })
    }
    // What follows a rewind may also be a background job's end, a teammate's mail, a timer or a compaction.
    const opens = type === 'user' ? !events.some(({ kind }) => kind === 'call-result') : isCompaction(record)
    if (opens && this.#isRewindTo(above)) return this.#begin({ id: uuid, parent: above, isAside: true })
    const branching = type === 'assistant' && this.#isAbandoned(above) ? this.#moveTo(above) : undefined
    if (type === 'assistant' && this.#current) this.#current.isAside = false
    this.#turns.set(uuid, type === 'assistant' ? this.#current : above)
    return branching
  }

  #turnAbove(record: JsonObject): Turn | undefined {
    const { logicalParentUuid, compactMetadata, version } = record
    // A summary of some of the messages names the one at which it was cut, and leaves nothing behind.
    const isOfAll = asObject(compactMetadata).messagesSummarized === undefined
    const parentUuid = isCompaction(record) && isOfAll ? (logicalParentUuid ?? null) : record.parentUuid
    if (parentUuid === null) {
      // A compaction has no parent, and neither has what follows `/clear` in version 2.0.
      const goesOn = logicalParentUuid || isCompaction(record) || isVersion20(version)
      return this.#isChained && !goesOn ? undefined : this.#current
    }
    this.#isChained ||= this.#turns.has(parentUuid)
    // The parent may have been torn, or skimmed over. A later child of it is then a sibling of this record.
    if (!this.#turns.has(parentUuid) && parentUuid !== undefined) this.#turns.set(parentUuid, this.#current)
    return parentUuid === undefined ? this.#current : this.#turns.get(parentUuid)
  }

  #isRewindTo(turn: Turn | undefined): boolean {
    let kept = this.#current
    while (kept?.isAside && kept !== turn) kept = kept.parent
    return kept !== turn
  }

  #begin(turn: Turn): Branching {
    this.#turns.set(turn.id, turn)
    if (this.#isRewindTo(turn.parent)) return this.#moveTo(turn)
    turn.parent = this.#current
    this.#current = turn
    return { kind: 'branching', turnId: turn.id }
  }

  /** Claude Code notes the last record of the live branch. An `explicit` note may go back with no new prompt. */
  #readLeaf({ leafUuid, explicit, cutUuid }: JsonObject): Branching | undefined {
    // A note that names the prompt at which it cuts may have no leaf: nothing is left before the first one.
    const cut = explicit ? this.#turns.get(cutUuid) : undefined
    if (cut && cut.id === cutUuid) return this.#moveTo(cut.parent)
    const turn = this.#turns.get(leafUuid)
    const isMove = explicit ? turn !== undefined && turn !== this.#current : this.#isAbandoned(turn)
    return isMove ? this.#moveTo(turn) : undefined
  }

  #isAbandoned(turn: Turn | undefined): boolean {
    return turn !== undefined && turn !== this.#current && !pathTo(this.#current).includes(turn)
  }

  #moveTo(turn: Turn | undefined): Branching {
    const live = new Set(pathTo(turn))
    const left = pathTo(this.#current).filter((some) => !live.has(some))
    this.#current = turn
    const ids = (turns: Iterable<Turn>) => [...turns].map(({ id }) => id)
    return { kind: 'branching', turnId: turn?.id ?? '', move: { live: ids(live), left: ids(left) } }
  }
}

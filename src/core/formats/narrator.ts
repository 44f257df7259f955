import type { ConversationEvent } from './events'
import { asNumber, asObject, asText, defined, unstringed } from '../json'
import type { Item } from '../tasks/events'
import type { Subagent } from '../tasks/model'
import { ASSUMED_RESULTS, type Sink } from './format'

export interface Where {
  /** For a session that holds several lists. */
  listId?: string
  subagent?: Subagent
}

interface Call extends Where {
  /** The list that the call asks for. */
  items?: Item[]
}

/** What the formats with whole-list writes share: sessions, turns, and calls that count once their result says so. */
export class Narrator {
  #sessionId: string
  #at?: number
  #unnamedCalls = 0
  #hasOutcome = false
  readonly #working = new Set<string>()
  readonly #openCalls = new Map<string, Call>()
  /** The list that each call id asked for. It tells a record that was written twice from an id that a model used twice. */
  readonly #seenCalls = new Map<string, string>()

  constructor(
    private readonly source: string,
    private readonly sink: Sink,
  ) {
    this.#sessionId = sink.defaultSession
  }

  /** Call this first, for each record. Its time is an ISO date or milliseconds. */
  begin(sessionId: unknown, timestamp?: unknown): void {
    this.#sessionId = asText(sessionId) ?? this.#sessionId
    this.#at = (asNumber(timestamp) ?? Date.parse(asText(timestamp) ?? '')) || this.sink.now()
  }

  setWorking(working: boolean, memberId = this.#sessionId): void {
    if (this.#working.has(memberId) === working) return
    this.#working[working ? 'add' : 'delete'](memberId)
    this.sink.emit({ type: 'activity', memberId, working, at: this.#at })
  }

  endTurn(outcome: 'done' | 'failed' | 'interrupted' = 'done'): void {
    this.setWorking(false)
    this.#tell({ kind: 'turn-end', outcome, text: '', contextWindows: {} })
  }

  prompt(text: string | undefined, where?: Where): void {
    if (text?.trim()) this.#tell({ kind: 'prompt', text, isMidTurn: true }, where)
  }

  say(text: string | undefined, how: { block?: 'thinking'; isPart?: boolean } & Where = {}): void {
    if (text) this.#tell({ kind: how.isPart ? 'delta' : 'block', block: how.block ?? 'text', text }, how)
  }

  notice(text: string | undefined): void {
    if (text) this.#tell({ kind: 'command-output', text })
  }

  /** Does nothing for a call that was made before. Returns its id. */
  call(sentId: unknown, name: string, input: unknown, call: Call = {}): string {
    const id = this.#idOf(sentId) ?? `write ${++this.#unnamedCalls}`
    const [before, asked] = [this.#seenCalls.get(id), JSON.stringify(call.items) ?? '']
    if (before !== undefined && (asked === '' || asked === before)) return id
    this.#seenCalls.set(id, asked)
    this.#openCalls.set(id, call)
    this.setWorking(true)
    this.#tell({ kind: 'call', id, name, input: asObject(unstringed(input)), writes: call.items?.length }, call)
    return id
  }

  /** What an open call asks for. */
  itemsOf(sentId: unknown): Item[] | undefined {
    return this.#openCalls.get(this.#idOf(sentId) ?? '')?.items
  }

  /** Unless `isError`, writes what the call asked for, or `items` if given. With null, nothing. Returns the call's id. */
  result(
    sentId: unknown,
    isError: boolean,
    text = '',
    items: Item[] | null | undefined = this.itemsOf(sentId),
  ): string {
    const id = this.#idOf(sentId) ?? ''
    this.#close(id, isError, text, items ?? undefined)
    return id
  }

  /** A call and its result in one record. */
  complete(sentId: unknown, name: string, input: unknown, call: Call, isError: boolean, text = ''): void {
    this.#close(this.call(sentId, name, input, call), isError, text, call.items)
  }

  /** For a source that reports its list with no call. A line in the conversation marks the place. */
  report(name: string, items: Item[], where: Where = {}): void {
    this.complete(undefined, name, { items }, { ...where, items }, false)
  }

  write(items: Item[], where: Where = {}, callId?: string): void {
    this.#hasOutcome = true
    this.sink.emit(
      defined({ type: 'written', list: this.#listOf(where), items, callId, by: where.subagent, at: this.#at }),
    )
  }

  /** Moves a list under "Earlier" or, with `isUndone`, drops it as though it had never been. */
  remove(where: Where, isUndone = false): void {
    const { key, sessionId } = this.#listOf(where)
    this.sink.emit(isUndone ? { type: 'discarded', key } : { type: 'left', sessionId, key, at: this.#at })
  }

  readonly finish = (): void => {
    const asked = this.#hasOutcome ? [] : [...this.#openCalls].filter(([, { items }]) => items)
    if (asked.length > 0) this.sink.warn(ASSUMED_RESULTS)
    for (const [id, { items }] of asked) this.#close(id, false, '', items)
  }

  #close(id: string, isError: boolean, text: string, items: Item[] | undefined): void {
    const call = this.#openCalls.get(id)
    this.#hasOutcome = true
    if (!call) return
    this.#openCalls.delete(id)
    this.#tell({ kind: 'call-result', id, isError, text }, call)
    if (items && !isError) this.write(items, call, id)
  }

  /** Two sessions in one log may number their calls alike. */
  #idOf(sentId: unknown): string | undefined {
    return typeof sentId === 'string' || typeof sentId === 'number' ? `${this.#sessionId} ${sentId}` : undefined
  }

  #listOf({ listId, subagent }: Where) {
    const sessionId = this.#sessionId
    const key = [sessionId, listId].filter((part) => part !== undefined).join('/')
    return defined({ key, source: this.source, scope: 'session' as const, sessionId, subagent })
  }

  #tell(event: ConversationEvent, where?: Where): void {
    this.sink.emit({ ...event, writtenAt: this.#at, parentCallId: where?.subagent?.callId })
  }
}

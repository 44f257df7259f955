import { FORMATS } from '.'
import { isObject, type JsonObject } from '../json'
import { MAX_TASKS } from '../limits'
import { itemsIn } from '../tasks/items'
import { TODOS_SOURCE } from '../tasks/model'
import type { Format, FormatReader, Sink } from './format'
import { looksLikeItem, looksUntitled } from './plain-list'

/** Hands each record of a log to the reader of the format that its shape belongs to. */
export class Router {
  #hasForeignRecords = false
  /** In the order in which their formats appeared. */
  readonly #readers = new Map<Format, FormatReader>()
  /** The items of a plain list, which come one by one. */
  readonly #bareItems: JsonObject[] = []
  #bareItemsWritten = 0

  constructor(private readonly sink: Sink) {}

  get hasUnknownRecords(): boolean {
    return this.#hasForeignRecords || (this.#bareItems.length > 0 && !this.#bareItems.some(looksLikeItem))
  }

  get hasKnownRecords(): boolean {
    return this.#readers.size > 0 || (!this.hasUnknownRecords && this.#bareItems.length > 0)
  }

  /** Returns whether the record is of a known format. */
  read(record: JsonObject): boolean {
    const format =
      FORMATS.find((some) => some.recognises(record)) ??
      [...this.#readers.keys()].findLast((some) => some.alsoReads?.(record))
    if (format) {
      const reader = this.#readers.get(format) ?? format.createReader(this.sink)
      this.#readers.set(format, reader)
      reader.read(record)
      return true
    }
    // Any format can travel in named server-sent events.
    if (typeof record.event === 'string' && isObject(record.data)) return this.read(record.data)
    if (this.#readers.size > 0 && JSON.stringify(record).includes('"todos":'))
      this.sink.warn('a record of no known format holds todos, and was not read')
    if (!looksLikeItem(record) && !looksUntitled(record)) this.#hasForeignRecords = true
    else if (this.#bareItems.length <= MAX_TASKS) this.#bareItems.push(record)
    return false
  }

  /** Nothing more has come for now. Bare items count only here, since any later record would show them to be no list. */
  pause(): void {
    if (this.#readers.size > 0 || !this.hasKnownRecords || this.#bareItemsWritten === this.#bareItems.length) return
    this.#bareItemsWritten = this.#bareItems.length
    for (const [index, item] of this.#bareItems.entries())
      if (!looksLikeItem(item)) this.sink.warn(`item ${index + 1} has no title, skipped`)
    const sessionId = this.sink.defaultSession
    this.sink.emit({ type: 'activity', memberId: sessionId, working: true })
    this.sink.emit({
      type: 'written',
      list: { key: sessionId, source: TODOS_SOURCE, scope: 'session', sessionId },
      items: itemsIn(this.#bareItems.filter(looksLikeItem)) ?? [],
    })
  }

  finish(): void {
    for (const reader of this.#readers.values()) reader.finish?.()
    this.pause()
  }
}

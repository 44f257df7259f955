import type { ConversationEvent } from './events'
import type { JsonObject } from '../json'
import type { TaskEvent } from '../tasks/events'
import type { Phase } from '../tasks/phase'

/** What a record of any format can mean. */
export type FormatEvent = ConversationEvent | TaskEvent | { kind: 'phase'; phase: Phase }

/** Where a reader puts what its records mean. */
export interface Sink {
  emit(event: FormatEvent): void
  /** Tells of something that the log does not let us know for sure. */
  warn(warning: string): void
  /** The time of a record that bears none: now if it has only just come, and else unknown. */
  now(): number | undefined
  /** For a log that does not name its session. */
  defaultSession: string
}

/** Reads one log from start to end. */
export interface FormatReader {
  read(record: JsonObject): void
  /** The log has ended. */
  finish?(): void
}

export interface Format {
  name: string
  /** Whether a record is of this format, judged by its shape alone. */
  recognises(record: JsonObject): boolean
  /** Records that are too plain to tell, but belong to a log that has shown this format. */
  alsoReads?(record: JsonObject): boolean
  /** Names the record's shape, if that also occurs inside other records. */
  innerShape?(record: JsonObject): string | undefined
  createReader(sink: Sink): FormatReader
}

export const ASSUMED_RESULTS = 'the log holds no tool results, so its calls are assumed to have succeeded'

import type { ConversationEvent } from './events'
import type { JsonObject } from '../json'
import type { TaskEvent } from '../tasks/events'
import type { Phase } from '../tasks/phase'

/** Where a reader puts what its records mean. */
export interface Sink {
  event(event: TaskEvent): void
  /** For the conversation. */
  message(event: ConversationEvent): void
  phase(phase: Phase): void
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
  /** By the record's shape alone. */
  recognises(record: JsonObject): boolean
  /** Records that are too plain to tell, but belong to a log that has shown this format. */
  alsoReads?(record: JsonObject): boolean
  /** Names the record's shape, if that also occurs inside other records. */
  innerShape?(record: JsonObject): string | undefined
  createReader(sink: Sink): FormatReader
}

export const ASSUMED_RESULTS = 'the log holds no tool results, so its calls are assumed to have succeeded'

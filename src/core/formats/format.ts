import type { JsonObject } from '../json'
import type { TaskEvent } from '../tasks/events'

/** Reads one log from start to end: records in, task events out. */
export interface FormatReader {
  /** `seenAt` is given for a live source. Otherwise times come from the record, or stay unknown. */
  read(record: JsonObject, seenAt?: number): TaskEvent[]
  /** The log has ended. */
  finish(): { events: TaskEvent[]; warnings: string[] }
}

export interface Format {
  name: string
  recognises(record: JsonObject): boolean
  createReader(): FormatReader
}

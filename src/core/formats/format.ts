import type { JsonObject } from '../json'
import type { TaskEvent } from '../tasks/events'

/** Reads one log from start to end: records in, task events out. */
export interface FormatReader {
  read(record: JsonObject): TaskEvent[]
  /** The log has ended. */
  finish(): { events: TaskEvent[]; warnings: string[] }
}

export interface Format {
  name: string
  recognises(record: JsonObject): boolean
  createReader(): FormatReader
}

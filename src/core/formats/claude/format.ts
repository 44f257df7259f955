// Claude Code's stream and transcripts, of every version.
import { Branches } from './branches'
import { ClaudeReader } from './claude-reader'
import { asLogged, readEvents } from './read-events'
import { RecordFilter } from './record-filter'
import { isObject, type JsonObject } from '../../json'
import type { Format, Sink } from '../format'

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i

function recognises(record: JsonObject): boolean {
  const { type } = record
  if (type === 'assistant' || type === 'user') return isObject(record.message)
  if (type === 'system' || type === 'result') return typeof record.subtype === 'string'
  if (type === 'summary') return typeof record.leafUuid === 'string'
  if (type === 'file-history-snapshot') return isObject(record.snapshot)
  if (typeof record.sessionId === 'string')
    return typeof type === 'string' && ('uuid' in record || UUID.test(record.sessionId))
  return type === 'stream_event' || type === 'control_request' || type === 'control_response'
}

function createReader(sink: Sink) {
  const [filter, branches, reader] = [new RecordFilter(), new Branches(), new ClaudeReader()]
  return {
    read(sent: JsonObject): void {
      for (const event of filter.take(sent).flatMap((record) => branches.place(record, readEvents(record)))) {
        for (const taskEvent of reader.readEvent(event, event.writtenAt ?? sink.now())) sink.emit(taskEvent)
        sink.emit(asLogged(event))
      }
    },
    finish(): void {
      const { events, warnings } = reader.finish()
      for (const taskEvent of events) sink.emit(taskEvent)
      for (const warning of warnings) sink.warn(warning)
    },
  }
}

export const claudeFormat: Format = {
  name: 'Claude Code',
  recognises,
  alsoReads: ({ session_id, sessionId }) => typeof (session_id ?? sessionId) === 'string',
  createReader,
}

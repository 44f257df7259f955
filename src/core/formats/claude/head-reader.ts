import { asText, type JsonObject } from '../../json'
import type { ConversationEvent } from '../events'
import { claudeFormat } from './format'
import { readEvents } from './read-events'

export interface TranscriptHead {
  folder?: string
  /** Absent while the transcript holds no conversation. */
  title?: string
  firstMessageId?: string
  /** Set once a record shows that the file is a transcript, and not a stream or another program's log. */
  sessionId?: string
  /** Set for a teammate that has a process, and so a session, of its own. */
  teammate?: { team: string; name: string }
}

const ONLY_ATTACHMENTS = /^(\[\w+\]\s*)+/

/** Reads a transcript's first records, for its folder and a title: the prompt or the command that set the model to work. */
export class HeadReader {
  readonly head: TranscriptHead = {}
  isTranscript = false
  /** No later record can give a better title. */
  isDone = false
  /** The latest command. It is the title only if the model answers it. */
  #command?: string
  /** What Claude Code itself calls the session, for one that begins with no words of a person's. */
  #name?: string

  read(record: JsonObject): void {
    const { head } = this
    if (this.isDone) return
    this.isTranscript ||= claudeFormat.recognises(record) && !('session_id' in record && !record.sessionId)
    head.folder ??= asText(record.cwd)
    if (record.message) head.firstMessageId ??= asText(record.uuid)
    if (record.message && this.isTranscript) head.sessionId ??= asText(record.sessionId)
    this.#name ??= asText(record.customTitle ?? record.aiTitle ?? (record.type === 'summary' && record.summary))
    for (const event of readEvents(record)) if (!event.parentCallId) this.#readEvent(event)
  }

  #readEvent(event: ConversationEvent): void {
    const { head } = this
    if (event.kind === 'in-team' && event.member) head.teammate ??= { team: event.name, name: event.member }
    if (event.kind === 'prompt') {
      const words = event.text.replace(ONLY_ATTACHMENTS, '').trim()
      if (/^(\/[\w:-]+(\s|$)|! )/.test(words)) this.#command = words
      else if (words !== '') this.#settle(words)
      else head.title ??= event.text
    }
    if (event.kind === 'command-output') this.#command = undefined
    if (event.kind !== 'block' && event.kind !== 'call' && event.kind !== 'api-error') return
    if (this.#command) return this.#settle(this.#command)
    head.title ??= this.#name ?? (event.kind === 'call' ? event.name : event.text.trim() || undefined)
  }

  #settle(title: string): void {
    this.head.title = title
    this.isDone = true
  }
}

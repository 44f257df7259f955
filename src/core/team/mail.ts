// Who is who in a team, and what its members send one another, as their transcripts have it.
import { asObject, asText, parseJson, type JsonObject } from '../json'

export const LEAD = 'team-lead'

/** A teammate's member id. It is used wherever a sub-agent has the id of the call that started it. */
export const teammateId = (name: string) => `@${name}`
export const teammateName = (id: string | undefined) => (id?.startsWith('@') ? id.slice(1) : undefined)

export interface Mail {
  from: string
  /** What the sender wrote, or what the CLI's own signal means. */
  text: string
  /** The CLI's own signal, if it is one. */
  signal?: JsonObject
  /** When the sender finished its turn, or shut down. */
  stoppedAt?: number
}

const OPENING = /^(Another Claude session sent a message:\s*)?<teammate-message /
const HEAD = /^<teammate-message teammate_id="([^"]*)"[^\n]*?>\n/
const END = '</teammate-message>'

function meaningOf(signal: JsonObject): string {
  const said = (field: string) => asText(signal[field]) ?? ''
  const withReason = (text: string, reason: string) => (reason ? `${text}: ${reason}` : `${text}.`)
  switch (signal.type) {
    case 'idle_notification':
      return withReason('Finished its turn', said('result'))
    case 'task_assignment':
      return withReason(`Assigned task ${said('taskId')}`, said('subject'))
    case 'shutdown_request':
      return withReason('Asked to shut down', said('reason'))
    case 'shutdown_approved':
      return 'Agreed to shut down.'
    case 'shutdown_rejected':
      return withReason('Refused to shut down', said('reason'))
    default:
      return said('message') || said('type').replaceAll('_', ' ')
  }
}

function mailFrom(from: string, body: string): Mail {
  // A signal is one line of JSON, which instructions for the model may follow.
  const signal = asObject(parseJson(body.split('\n', 1)[0] ?? ''))
  if (typeof signal.type !== 'string' || !(signal.timestamp ?? from === 'system')) return { from, text: body }
  const hasStopped = signal.type === 'idle_notification' || signal.type === 'shutdown_approved'
  const stoppedAt = hasStopped ? Date.parse(asText(signal.timestamp) ?? '') || undefined : undefined
  return { from, text: meaningOf(signal), signal, stoppedAt }
}

/** The messages that one prompt delivers. None, if a person typed it. */
export function readMail(prompt: string): Mail[] {
  if (!OPENING.test(prompt)) return []
  return prompt
    .split(END)
    .slice(0, -1)
    .flatMap((part) => {
      const message = part.slice(part.indexOf('<teammate-message '))
      const [head, from = ''] = HEAD.exec(message) ?? []
      return head ? [mailFrom(from, message.slice(head.length).trim())] : []
    })
}

/** The plain message that a SendMessage call carries. Version 2.1.63 has other names for its fields. */
export function sentMail(input: JsonObject): { to: string; text: string } | undefined {
  const to = input.type === 'broadcast' ? '*' : (asText(input.to) ?? asText(input.recipient))
  const isPlain = input.type === undefined || input.type === 'message' || input.type === 'broadcast'
  const text = asText(input.message) ?? (isPlain ? asText(input.content) : undefined)
  return to === undefined || text === undefined ? undefined : { to: to === 'main' ? LEAD : to, text: text.trim() }
}

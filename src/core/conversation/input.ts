// The records that we write to Claude Code.
import { z } from 'zod'
import { blockOf } from '../formats/claude/typed-commands'
import type { Ran } from '../formats/events'
import type { JsonObject } from '../json'
import { IMAGE_TYPES, MAX_IMAGE_CHARACTERS } from '../limits'

const imageSchema = z.object({ mediaType: z.enum(IMAGE_TYPES), base64: z.string().min(1).max(MAX_IMAGE_CHARACTERS) })
export type Image = z.infer<typeof imageSchema>
export const imagesSchema = z.array(imageSchema)

/** What a person sends. */
export interface Outgoing {
  text: string
  images?: Image[]
}

export type ControlRequest =
  | { subtype: 'initialize'; hooks?: JsonObject }
  | { subtype: 'mcp_status' }
  /** `only` is ours, for reading the answer. Claude Code ignores it. */
  | { subtype: 'get_settings'; only?: 'effort' }
  | { subtype: 'apply_flag_settings'; settings: { effortLevel: string } }
  /** The summary is worked out with no call to the API. */
  | { subtype: 'get_context_usage'; detail: 'summary' }
  | { subtype: 'background_tasks'; tool_use_id: string }
  | { subtype: 'interrupt'; cancel_queued: boolean }
  | { subtype: 'cancel_async_message'; message_uuid: string }
  | { subtype: 'mcp_reconnect'; serverName: string }
  | { subtype: 'stop_task' | 'get_task_output'; task_id: string }
  | { subtype: 'rewind_conversation'; target_message_uuid: string; last_seen_user_message_uuid?: string }
  | { subtype: 'set_model'; model: string }
  | { subtype: 'set_permission_mode'; mode: string }

/** Claude Code looks for `@` and `/` only in the last block, so nothing that a command printed can name a file. */
export function contentOf({ text, images = [] }: Outgoing, ran: Ran[] = []): string | JsonObject[] {
  if (images.length + ran.length === 0) return text
  const pictures = images.map(({ mediaType, base64 }) => ({
    type: 'image',
    source: { type: 'base64', media_type: mediaType, data: base64 },
  }))
  const blocks = [...ran.map(blockOf), ...pictures]
  // The API refuses a blank block of text.
  return text.trim() === '' ? blocks : [...blocks, { type: 'text', text }]
}

export function userMessage(message: Outgoing, uuid: string, ran?: Ran[]): JsonObject {
  return { type: 'user', uuid, message: { role: 'user', content: contentOf(message, ran) } }
}

export function controlRequest(id: string, request: ControlRequest): JsonObject {
  return { type: 'control_request', request_id: id, request }
}

export function controlResponse(id: string, response: JsonObject): JsonObject {
  return { type: 'control_response', response: { subtype: 'success', request_id: id, response } }
}

export function controlRefusal(id: string, error: string): JsonObject {
  return { type: 'control_response', response: { subtype: 'error', request_id: id, error } }
}

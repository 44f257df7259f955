// The records that we write to Claude Code.
import { z } from 'zod'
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
  | { subtype: 'get_settings' | 'mcp_status' }
  | { subtype: 'interrupt'; cancel_queued: boolean }
  | { subtype: 'cancel_async_message'; message_uuid: string }
  | { subtype: 'mcp_reconnect'; serverName: string }
  | { subtype: 'stop_task'; task_id: string }
  | { subtype: 'rewind_conversation'; target_message_uuid: string; last_seen_user_message_uuid?: string }
  | { subtype: 'set_model'; model: string }
  | { subtype: 'set_permission_mode'; mode: string }

export function contentOf({ text, images = [] }: Outgoing): string | JsonObject[] {
  if (images.length === 0) return text
  const blocks = images.map(({ mediaType, base64 }) => ({
    type: 'image',
    source: { type: 'base64', media_type: mediaType, data: base64 },
  }))
  // The API refuses a blank block of text.
  return text.trim() === '' ? blocks : [...blocks, { type: 'text', text }]
}

export function userMessage(message: Outgoing, uuid: string): JsonObject {
  return { type: 'user', uuid, message: { role: 'user', content: contentOf(message) } }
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

// The records that we write to Claude Code.
import type { JsonObject } from '../json'
import type { IMAGE_TYPES } from '../limits'

export interface Image {
  mediaType: (typeof IMAGE_TYPES)[number]
  base64: string
}

/** What a person sends. */
export interface Outgoing {
  text: string
  images?: Image[]
}

export type ControlRequest =
  | { subtype: 'initialize' | 'interrupt' }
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

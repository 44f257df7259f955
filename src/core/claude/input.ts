// The records that we write to Claude Code.
import type { JsonObject } from '../json'

export type ControlRequest =
  | { subtype: 'initialize' | 'interrupt' }
  | { subtype: 'set_model'; model: string }
  | { subtype: 'set_permission_mode'; mode: string }

export function userMessage(text: string, uuid: string): JsonObject {
  return { type: 'user', uuid, message: { role: 'user', content: text } }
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

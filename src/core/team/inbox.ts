// What we put in a teammate's inbox, in the form that Claude Code gives its own letters.
import type { JsonObject } from '../json'

interface Assigned {
  id: string
  content: string
  description?: string
}

/** Our letters do not pass for the lead's. Claude Code delivers one from outside the team, and marks it unverified. */
const SENDER = 'user'

/** A letter reaches its reader inside a tag, which task text must not close. Such text is always in a JSON string. */
const withoutTags = (text: string) => text.replace(/<(?=\s*\/?\s*teammate-message)/gi, '\\u003c')

export function assignmentText({ id, content, description = '' }: Assigned, timestamp: string): string {
  const subject = content.trimStart()
  return JSON.stringify({ type: 'task_assignment', taskId: id, subject, description, assignedBy: SENDER, timestamp })
}

export function letterOf(text: string, timestamp: string, id: string): JsonObject {
  return { from: SENDER, text: withoutTags(text), timestamp, msgV: 1, msg_id: id, type: 'message', read: false }
}

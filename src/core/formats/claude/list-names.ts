// What Claude Code calls its lists.
import { MCP_SOURCE, TASKS_SOURCE, TODOS_SOURCE, type ListRef, type Subagent } from '../../tasks/model'

export const LIST_VARIABLE = 'CLAUDE_CODE_TASK_LIST_ID'

/** A Task list. Its key is the name of its folder, and is always safe as one. */
export type ListName = Pick<ListRef, 'key' | 'scope' | 'namespaceId' | 'teamName'>

/** As the CLI does it: by UTF-16 unit, so an emoji becomes two dashes. */
const folderName = (name: string) => name.trim().replace(/[^A-Za-z0-9_-]/g, '-')

/** Whether a session's id can be part of a file's name. */
export const isSafeId = (sessionId: string) => /^[\w-]+$/.test(sessionId)

export const sessionList = (sessionId: string): ListName => ({ key: folderName(sessionId), scope: 'session' })
export const namedList = (name: string): ListName => ({
  key: folderName(name),
  scope: 'namespace',
  namespaceId: folderName(name),
})
export const teamList = (name: string): ListName => ({ key: folderName(name), scope: 'team', teamName: name })

/** The team that a terminal session makes for itself at startup, when teams are on. */
export const ownTeamName = (sessionId: string) => `session-${sessionId.slice(0, 8)}`

export const isSessionId = (text: string) => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text)
export const isOwnTeamName = (text: string) => /^session-[\da-f]{8}$/i.test(text)

export function taskListRef({ key, scope, namespaceId, teamName }: ListName, sessionId: string): ListRef {
  return { key, scope, namespaceId, teamName, source: TASKS_SOURCE, sessionId }
}

export function todoListRef(sessionId: string, subagent?: Subagent): ListRef {
  return {
    key: `${sessionId}/${subagent?.callId ?? 'todos'}`,
    source: TODOS_SOURCE,
    scope: 'session',
    sessionId,
    subagent,
  }
}

/** `listId` is the `session_id` of a `todo_write`, which the model makes up. */
export function mcpListRef(sessionId: string, listId: string, subagent?: Subagent): ListRef {
  const key = [sessionId, subagent?.callId, listId].filter(Boolean).join('/')
  return { key, source: MCP_SOURCE, scope: 'session', sessionId, subagent }
}

// Version 2.0 keeps each TodoWrite list in `todos/<session>-agent-<session or sub-agent>.json`.
import { join } from 'node:path'
import { isSafeId, todoListRef } from '../../core/formats/claude/list-names'
import { isVersion20 } from '../../core/formats/claude/versions'
import type { Item } from '../../core/tasks/events'
import { itemsIn } from '../../core/tasks/items'
import type { ListRef } from '../../core/tasks/model'
import { jsonIn } from '../system/files'

export const todoFolder = (claudeFolder: string) => join(claudeFolder, 'todos')

export function todoListOfFile(name: string): ListRef | undefined {
  const [, sessionId, agentId] = /^(.+?)-agent-(.+)\.json$/.exec(name) ?? []
  if (!sessionId || !agentId) return undefined
  return todoListRef(sessionId, agentId === sessionId ? undefined : { callId: agentId, description: agentId })
}

/** Undefined for a file that is missing, half written or no list. */
export async function readTodoFile(path: string): Promise<Item[] | undefined> {
  return itemsIn(await jsonIn(path))
}

/** The session's `todos/` file, unless a newer version has resumed the session since, which leaves the file out of date. */
export async function readSessionTodos(claudeFolder: string, sessionId: string, version: string | undefined) {
  if (!isSafeId(sessionId) || (version && !isVersion20(version))) return undefined
  return readTodoFile(join(todoFolder(claudeFolder), `${sessionId}-agent-${sessionId}.json`))
}

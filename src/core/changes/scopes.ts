// A scope names a part of an agent's changes, which can be read, reviewed, committed or undone.
import { parseJson, textsIn } from '../json'

export const OUTSIDE = 'outside'
export const LAST_TURN = 'turn'
export const EVERYTHING = 'all'

export const taskScope = (listId: string, taskId: string) => `task ${JSON.stringify([listId, taskId])}`
/** What one undo took away. To undo this scope brings it back. */
export const undoneScope = (undoId: string) => `undone ${undoId}`
/** All that the agent changed after this entry of its log. */
export const sinceScope = (entryId: number) => `since ${entryId}`

const after = (word: string, scope: string) => (scope.startsWith(`${word} `) ? scope.slice(word.length + 1) : undefined)

export const isTaskScope = (scope: string) => after('task', scope) !== undefined
/** Its list's id and its own. Empty for any other scope. */
export const idsOfTask = (scope: string) => textsIn(parseJson(after('task', scope) ?? '[]'))
export const undoIdIn = (scope: string) => after('undone', scope)

export function entryIdIn(scope: string): number | undefined {
  const id = after('since', scope)
  return id === undefined ? undefined : Number(id)
}

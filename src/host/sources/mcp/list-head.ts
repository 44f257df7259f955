import { AgentFold } from '../../../core/agent/fold'
import { memoised } from '../../../core/memoised'
import type { TodoListHead } from '../../../core/protocol/results'
import { MCP_SOURCE } from '../../../core/tasks/model'
import { summarise } from '../../../core/tasks/unfinished'
import { oneLine } from '../../../core/text'
import type { StoredTodos } from '../../storage/todo-store'

export const listRefOf = (listId: string) =>
  ({ key: listId, source: MCP_SOURCE, scope: 'session', sessionId: listId }) as const

/** What the switcher shows and searches of a list. The list is folded, so that its count is the one that its tab has. */
export const headOf = memoised(({ session_id: id, todos, last_updated, writer }: StoredTodos): TodoListHead => {
  const changedAt = last_updated * 1000
  const fold = new AgentFold({ onlyLists: true })
  fold.take({ type: 'written', list: listRefOf(id), items: todos, at: changedAt })
  return {
    id,
    client: oneLine(writer.client ?? ''),
    folder: writer.folder,
    changedAt,
    tasks: todos.map(({ content }) => oneLine(content)),
    summary: summarise(fold.lists),
  }
})

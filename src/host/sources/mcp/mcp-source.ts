import { AgentFold } from '../../../core/agent/fold'
import { SERVER_NAME } from '../../../core/tasks/mcp-todos'
import { boardOf, stopAll } from '../../../core/tasks/reducer'
import { oneLine } from '../../../core/text'
import type { StoredTab, TodoListTab } from '../../storage/tab-format'
import type { StoredTodos } from '../../storage/todo-store'
import type { Source, SourceContext, SourceInfo } from '../source'
import { listRefOf } from './list-head'
import type { OutsideLists } from './outside-lists'

export interface McpContext extends SourceContext {
  outsideLists: OutsideLists
}

/** A program that keeps its list through `taskdeck mcp`. Its writes are all that we see of it. */
export class McpSource implements Source {
  readonly fold: AgentFold
  readonly close: () => void
  #shown?: StoredTodos
  #isClientThere = false

  constructor(
    private readonly tab: TodoListTab,
    private readonly context: McpContext,
  ) {
    this.fold = new AgentFold({ board: boardOf(tab.lists) })
    this.close = context.outsideLists.follow(tab.listId, (stored, isThere) => this.#show(stored, isThere))
  }

  get info(): SourceInfo {
    const { client = 'An MCP client', folder = '' } = this.#shown?.writer ?? {}
    const isAtWork = this.#shown?.todos.some(({ status }) => status === 'in_progress')
    const presence = this.#isClientThere
      ? 'It is connected; its list is all that we see of it.'
      : 'It is no longer connected.'
    return {
      kind: 'watched',
      folder,
      facts: {},
      status: this.#isClientThere ? (isAtWork ? 'working' : 'idle') : 'ended',
      cannotResume: `${oneLine(client)} keeps this list through taskdeck mcp. ${presence}`,
    }
  }

  shows(tab: StoredTab): boolean {
    return tab.kind === 'todo-list' && tab.listId === this.tab.listId
  }

  save(): TodoListTab {
    return { ...this.tab, lists: stopAll(this.fold.board, Date.now()).lists }
  }

  #show(stored: StoredTodos, isClientThere: boolean): void {
    if (stored === this.#shown && isClientThere === this.#isClientThere) return
    const { fold } = this
    const { listId } = this.tab
    const writtenAt = stored.last_updated * 1000
    // A list that we have shown before had its time counted up to then.
    const at = stored === this.#shown || (!this.#shown && fold.lists.length > 0) ? Date.now() : writtenAt
    if (stored !== this.#shown) {
      const callId = `write-${stored.last_updated}`
      fold.take({ kind: 'call', id: callId, name: `mcp__${SERVER_NAME}__todo_write`, input: { todos: stored.todos } })
      fold.take({ kind: 'call-result', id: callId, isError: false, text: '' })
      fold.take({ type: 'written', list: listRefOf(listId), items: stored.todos, callId, at })
    }
    fold.take({ type: 'activity', memberId: listId, working: isClientThere, at })
    this.#shown = stored
    this.#isClientThere = isClientThere
    this.context.changed()
  }
}

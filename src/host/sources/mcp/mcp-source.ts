import { randomUUID } from 'node:crypto'
import type { AgentInfo } from '../../../core/protocol/requests'
import { AgentFold } from '../../../core/agent/fold'
import { SERVER_NAME } from '../../../core/tasks/mcp-todos'
import { MCP_SOURCE, type TaskList } from '../../../core/tasks/model'
import { boardOf, stopAll } from '../../../core/tasks/reducer'
import { clip, oneLine } from '../../../core/text'
import type { Agent } from '../source'
import { PLAIN_INFO } from '../plain-info'
import type { TodoListTab } from '../../storage/tab-format'
import type { StoredTodos } from '../../storage/todo-store'

const MAX_NAME = 60

export function todoListTab(listId: string): TodoListTab {
  return {
    id: randomUUID(),
    kind: 'todo-list',
    name: clip(oneLine(listId), MAX_NAME) || 'Todo list',
    listId,
    lists: [],
  }
}

/** A program that keeps its list through `taskdeck mcp`. Its writes are all that we see of it. */
export class TodoListAgent implements Agent {
  readonly id: string
  readonly listId: string
  readonly fold: AgentFold
  name: string
  draft = ''
  #shown?: StoredTodos
  #isClientThere = false

  constructor(
    tab: TodoListTab,
    private readonly changed: () => void,
  ) {
    this.id = tab.id
    this.listId = tab.listId
    this.name = tab.name
    this.fold = new AgentFold({ board: boardOf(tab.lists) })
  }

  get log() {
    return this.fold.log
  }

  get lists(): TaskList[] {
    return this.fold.lists
  }

  get info(): AgentInfo {
    const { client = 'An MCP client', folder = '' } = this.#shown?.writer ?? {}
    const isAtWork = this.#shown?.todos.some(({ status }) => status === 'in_progress')
    const presence = this.#isClientThere
      ? 'It is connected; its list is all that we see of it.'
      : 'It is no longer connected.'
    return {
      ...PLAIN_INFO,
      id: this.id,
      kind: 'watched',
      name: this.name,
      folder,
      status: this.#isClientThere ? (isAtWork ? 'working' : 'idle') : 'ended',
      cannotResume: `${oneLine(client)} keeps this list through taskdeck mcp. ${presence}`,
    }
  }

  get stored(): TodoListTab {
    const { id, name, listId } = this
    return { id, kind: 'todo-list', name, listId, lists: stopAll(this.fold.board, Date.now()).lists }
  }

  show(stored: StoredTodos, isClientThere: boolean): void {
    if (stored === this.#shown && isClientThere === this.#isClientThere) return
    const { listId } = this
    const writtenAt = stored.last_updated * 1000
    // A list that we have shown before had its time counted up to then.
    const at = stored === this.#shown || (!this.#shown && this.lists.length > 0) ? Date.now() : writtenAt
    if (stored !== this.#shown) {
      const callId = `write-${stored.last_updated}`
      const list = { key: listId, source: MCP_SOURCE, scope: 'session', sessionId: listId } as const
      const name = `mcp__${SERVER_NAME}__todo_write`
      this.fold.take({ kind: 'call', id: callId, name, input: { todos: stored.todos } })
      this.fold.take({ kind: 'call-result', id: callId, isError: false, text: '' })
      this.fold.take({ type: 'written', list, items: stored.todos, callId, at })
    }
    this.fold.take({ type: 'activity', memberId: listId, working: isClientThere, at })
    this.#shown = stored
    this.#isClientThere = isClientThere
    this.changed()
  }

  close(): Promise<void> {
    return Promise.resolve()
  }
}

// The `todo_write` tool: what any server makes of its input, and what ours refuses.
import { asId, isObject, unstringed } from '../json'
import { MAX_TASKS } from '../limits'
import type { Item } from './events'
import { itemsIn } from './items'
import { isClosed } from './model'
import { plural } from '../text'

export const SERVER_NAME = 'taskdeck'
/** How a worker reports. Only a worker's server has it. */
export const TASK_DONE = 'task_done'
export const TASK_DONE_TOOL = `mcp__${SERVER_NAME}__${TASK_DONE}`
export const STATUSES = ['pending', 'in_progress', 'completed', 'cancelled']
export const PRIORITIES = ['high', 'medium', 'low']

export interface Todo {
  id: string
  content: string
  status: string
  priority: string
}

/** The user chooses the MCP server's name, so `todo_write` counts on any server. */
export const isTodoWriteTool = (name: string) => /^mcp__.+__todo_write$/.test(name)

/** The todos with their defaults filled in, but nothing checked. An item that is not an object is left out. */
function normalised(sent: unknown) {
  const todos = unstringed(sent)
  if (!Array.isArray(todos)) return undefined
  const kept = todos.flatMap((todo: unknown, index) => {
    if (!isObject(todo)) return []
    const [status, priority] = [todo.status ?? 'pending', todo.priority ?? 'medium']
    const [id, content] = [asId(todo.id) ?? `todo-${index + 1}`, todo.content]
    return [{ sent: todo, id, content, status, priority, position: index + 1 }]
  })
  return { kept, dropped: todos.length - kept.length }
}

/** The list that a server holds after it accepted these `todos`. */
export function storedItems(sent: unknown): Item[] | undefined {
  return itemsIn(normalised(sent)?.kept.map(({ sent, id, status, priority }) => ({ ...sent, id, status, priority })))
}

function oneOf(allowed: string[], value: unknown, what: string): string {
  if (typeof value === 'string' && allowed.includes(value)) return value
  throw new Error(`${what} is ${JSON.stringify(value)}, and must be one of ${allowed.join(', ')}`)
}

/** Throws, with the cause, if any of it is wrong. */
export function checkTodos(sent: unknown): { todos: Todo[]; dropped: number } {
  const { kept, dropped = 0 } = normalised(sent) ?? {}
  if (!kept || (kept.length === 0 && dropped > 0)) throw new Error('todos must be an array of objects')
  if (kept.length > MAX_TASKS) throw new Error(`a list holds at most ${plural(MAX_TASKS, 'todo')}`)
  const ids = new Set<string>()
  const todos = kept.map(({ id, content, status, priority, position }) => {
    if (typeof (content ?? '') !== 'string') throw new Error(`the content of todo ${position} must be text`)
    if (typeof content !== 'string' || content.trim() === '')
      throw new Error(`the content of todo ${position} is blank`)
    if (ids.has(id))
      throw new Error(
        `the id ${JSON.stringify(id)} is a duplicate${id.startsWith('todo-') ? ' (a missing id becomes todo-<position>)' : ''}`,
      )
    ids.add(id)
    return {
      id,
      content,
      status: oneOf(STATUSES, status, `the status of todo ${position}`),
      priority: oneOf(PRIORITIES, priority, `the priority of todo ${position}`),
    }
  })
  return { todos, dropped }
}

export const isUnfinished = (todos: Todo[]) => !todos.every(isClosed)

export function writeReply(listId: string, todos: Todo[], dropped: number): string {
  if (todos.length === 0) return `Successfully cleared todos for session ${listId}.`
  const counts = (field: 'status' | 'priority', values: string[]) =>
    values.map((value) => `${todos.filter((todo) => todo[field] === value).length} ${value}`).join(', ')
  return [
    `Successfully stored ${plural(todos.length, 'todo')} for session ${listId}.`,
    `Status: ${counts('status', STATUSES)}`,
    `Priority: ${counts('priority', PRIORITIES)}`,
    ...(dropped > 0 ? [`Left out: ${plural(dropped, 'item')} that is no object.`] : []),
  ].join('\n')
}

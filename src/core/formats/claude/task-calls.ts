// What each of Claude Code's task tools did, judged by its result. The stream shows a call's input
// as the model wrote it, before the CLI repaired or refused it.
import { asArray, asId, asObject, asText, defined, isObject, objectsIn, unstringed, type JsonObject } from '../../json'
import { isTodoWriteTool, storedItems } from '../../tasks/mcp-todos'
import type { ListChange, ListedTask } from '../../tasks/events'
import { itemsIn, statusIn } from '../../tasks/items'
import type { ToolResult } from '../events'

export type Outcome = Pick<ToolResult, 'text' | 'data'>
type CallReader = (input: JsonObject, outcome: Outcome) => ListChange | undefined

export const idsIn = (value: unknown) => asArray(unstringed(value)).flatMap((id) => asId(id) ?? [])

function detailsIn(input: JsonObject) {
  const metadata = isObject(input.metadata) ? input.metadata : undefined
  return defined({
    activeForm: asText(input.activeForm) ?? asText(input.active_form),
    description: asText(input.description),
    priority: asText(input.priority) ?? asText(metadata?.priority),
    metadata,
  })
}

const readTodoWrite: CallReader = (input, { data }) => {
  const items = itemsIn(data?.newTodos) ?? itemsIn(input.todos)
  return items && { type: 'written', items }
}

const unwrapped = (input: JsonObject) => (isObject(input.task) ? input.task : input)

const readTaskCreate: CallReader = (input, { text, data }) => {
  const [, idInText, subjectInText] = /^Task #(\d+) created successfully: ?(.*)$/s.exec(text) ?? []
  const made = asObject(data?.task)
  const id = asId(made.id) ?? idInText
  if (id === undefined) return undefined
  const content = asText(made.subject) ?? subjectInText ?? ''
  // The CLI drops a status, owner or blocker in the input, so we drop them too.
  const details = detailsIn({ ...unwrapped(input), priority: undefined, ...made })
  return { type: 'created', id, fields: { content, status: 'pending', ...details } }
}

const updatedId = (input: JsonObject) => asId(input.taskId ?? input.id ?? input.task_id)

/** A result names the fields that really changed: `Updated task #1 owner, status`. */
export const namesUpdatedField = (text: string, field: string) =>
  /^Updated task #\S+ (.*)/.exec(text)?.[1]?.split(', ').includes(field) ?? false

const readTaskUpdate: CallReader = (input, { text, data }) => {
  // An unknown id or a hook's veto fails the update without setting `is_error`.
  const succeeded = data ? data.success === true : text.startsWith('Updated task #')
  const id = asId(data?.taskId) ?? updatedId(input)
  if (!succeeded || id === undefined) return undefined

  const word = asText(asObject(data?.statusChange).to) ?? asText(input.status)
  const status = word && statusIn(word)
  if (status === 'deleted') return { type: 'deleted', id }
  const details = detailsIn({ ...input, priority: undefined })
  return {
    type: 'updated',
    id,
    fields: { content: asText(input.subject), status, owner: asText(input.owner), ...details },
    addBlockedBy: idsIn(input.addBlockedBy),
    addBlocks: idsIn(input.addBlocks),
    claim:
      status === 'in_progress' ? (text === '' || namesUpdatedField(text, 'status') ? 'made' : 'repeated') : undefined,
  }
}

export function listedTask(task: JsonObject): ListedTask {
  return {
    id: asId(task.id) ?? '',
    content: asText(task.subject) ?? '',
    status: statusIn(task.status),
    blockedBy: idsIn(task.blockedBy),
    ...detailsIn(task),
  }
}

// The text of these two results is not read: subjects in it are unescaped, so one can pose as another task.
const readTaskList: CallReader = (_input, { data }) => {
  if (!Array.isArray(data?.tasks)) return undefined
  const tasks = objectsIn(data.tasks).map((task) => ({ ...listedTask(task), owner: asText(task.owner) ?? '' }))
  return { type: 'listed', tasks }
}

const readTaskGet: CallReader = (input, { data }) => {
  if (isObject(data?.task)) return { type: 'fetched', task: listedTask(data.task) }
  const id = asId(input.taskId)
  return data?.task === null && id !== undefined ? { type: 'deleted', id } : undefined
}

/** Some servers return their errors as ordinary text. */
const readMcpWrite: CallReader = (input, { text }) => {
  const items = text.startsWith('Error') ? undefined : storedItems(input.todos)
  return items && { type: 'written', items }
}

const READERS = new Map([
  ['TodoWrite', readTodoWrite],
  ['TaskCreate', readTaskCreate],
  ['TaskUpdate', readTaskUpdate],
  ['TaskList', readTaskList],
  ['TaskGet', readTaskGet],
])

const readerOf = (name: string) => (isTodoWriteTool(name) ? readMcpWrite : READERS.get(name))

export const isTaskTool = (name: string) => readerOf(name) !== undefined

export function readTaskCall(name: string, input: JsonObject, outcome: Outcome): ListChange | undefined {
  return readerOf(name)?.(input, outcome)
}

export function subjectIn(input: JsonObject): string | undefined {
  const { subject, title, content, description } = unwrapped(input)
  return asText(subject) ?? asText(title) ?? asText(content) ?? asText(description)
}

/** The result that a call would have had if it succeeded, for logs that hold no results. */
export function assumedOutcome(name: string, input: JsonObject, nextId: () => string): Outcome {
  if (name === 'TaskCreate') return { text: '', data: { task: { id: nextId(), subject: subjectIn(input) } } }
  return { text: '', data: { success: true } }
}

/** The tool whose structured result this is, where that result says enough without its call. */
export function toolBehind({ text, data = {} }: Outcome): string | undefined {
  if (Array.isArray(data.newTodos) && Array.isArray(data.oldTodos)) return 'TodoWrite'
  if (isObject(data.task) && text.startsWith('Task #')) return 'TaskCreate'
  return isObject(data.statusChange) && data.taskId !== undefined ? 'TaskUpdate' : undefined
}

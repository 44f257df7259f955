import { asText, type JsonObject } from '../../json'
import type { Delegation, Item, TaskEvent, TaskPointer } from '../../tasks/events'
import { indentOf } from '../../tasks/hierarchy'
import { startsSubagent, type ConversationEvent, type ToolCall } from '../events'
import { todoListRef } from './list-names'
import { isTaskTool } from './task-calls'

export const EDITING_TOOLS = ['Edit', 'MultiEdit', 'Write', 'NotebookEdit']

/** The file that a call edits, if it is of an editing tool. */
export const editedFileIn = (name: string, input: JsonObject) =>
  EDITING_TOOLS.includes(name) ? asText(input.file_path ?? input.notebook_path) : undefined

type Held = TaskPointer & { isFresh: boolean }

interface Hands {
  tasks: Held[]
  /** The model call under way, with the tasks that it counts for. */
  modelCall?: { id?: string; input: number; output: number; tasks: TaskPointer[] }
  /** In the order in which they were made. A launch waits here for the task calls before it. */
  calls: ToolCall[]
  /** The last launch, if only its order put it with one of several tasks. */
  guess?: Delegation
}

const nameOf = (task: TaskPointer) => `${task.key} ${'id' in task ? task.id : task.content}`

/** The tasks that are the only one in hand on their list. */
const soleIn = (tasks: Held[]) =>
  tasks.filter((task) => !tasks.some((other) => other !== task && other.key === task.key))

/**
 * Which tasks each agent of a session has in progress, by the order of its own records. A folder cannot tell
 * this: it runs ahead of a transcript, and does not say who wrote it.
 */
export class WorkInHand {
  readonly #byAgent = new Map<string | undefined, Hands>()
  /** The running sub-agents that were launched with no task in hand, by call. */
  readonly #loose = new Map<string | undefined, Delegation>()

  /** `events` are the task events that `event` has caused. Returns what was spent and delegated on which task. */
  read(event: ConversationEvent, sessionId: string, events: TaskEvent[]): TaskEvent[] {
    const caused = this.#read(event, sessionId, events)
    for (const launched of caused) {
      if (launched.type === 'delegated' && !launched.serves) this.#loose.set(launched.callId, launched)
    }
    for (const ended of events) if (ended.type === 'activity' && !ended.working) this.#loose.delete(ended.memberId)
    return [...caused, ...events.flatMap((taskEvent) => this.#placeLate(taskEvent))]
  }

  /** A sub-agent that had no task serves the first that it takes, or is given. */
  #placeLate(event: TaskEvent): Delegation[] {
    if (event.type !== 'updated' || this.#loose.size === 0) return []
    const { status, owner } = event.fields
    const taker = status === 'in_progress' ? this.#loose.get(event.by?.callId) : undefined
    const named = [...this.#loose.values()].filter(
      ({ brief }) => owner && [brief?.name, brief?.description].includes(owner),
    )
    const launched = named.length === 1 ? named[0] : taker
    if (!launched) return []
    this.#loose.delete(launched.callId)
    return [{ ...launched, serves: { key: event.list.key, id: event.id } }]
  }

  #read(event: ConversationEvent, sessionId: string, events: TaskEvent[]): TaskEvent[] {
    const { parentCallId } = event
    if (events.some(({ type }) => type === 'entered')) this.#byAgent.clear()
    const hands = this.#byAgent.get(parentCallId) ?? { tasks: [], calls: [] }
    this.#byAgent.set(parentCallId, hands)
    for (const event of events) this.#follow(event, hands)

    switch (event.kind) {
      case 'usage':
        if (event.messageId === undefined || event.messageId !== hands.modelCall?.id) {
          hands.modelCall = { id: event.messageId, input: 0, output: 0, tasks: soleIn(hands.tasks) }
          hands.guess = undefined
        }
        return count(hands, event.input, event.output)
      case 'output-tokens':
        return count(hands, 0, event.output)
      case 'call':
        if (isTaskTool(event.name) || startsSubagent(event.name) || EDITING_TOOLS.includes(event.name))
          hands.calls.push(event)
        return launch(hands, sessionId, parentCallId)
      case 'call-result': {
        const call = hands.calls.find(({ id }) => id === event.id)
        const edits = call && !event.isError ? edited(hands, call) : []
        hands.calls = hands.calls.filter((other) => other !== call || startsSubagent(other.name))
        return [...edits, ...launch(hands, sessionId, parentCallId)]
      }
      case 'turn-end':
      case 'rest':
        hands.calls = []
        hands.guess = undefined
        return []
      default:
        return []
    }
  }

  #follow(event: TaskEvent, hands: Hands): void {
    if (event.type === 'renamed') {
      for (const task of [...this.#byAgent.values()].flatMap(({ tasks }) => tasks))
        if (task.key === event.key) task.key = event.to.key
    } else if (event.type === 'written') {
      hold(hands, event.list.key, event.items)
    } else if (event.type === 'rewound') {
      const { key } = todoListRef(event.sessionId)
      hold(hands, key, event.lists.find((list) => list.current && list.key === key)?.tasks ?? [])
    } else if (
      event.type === 'created' ||
      event.type === 'deleted' ||
      (event.type === 'updated' && event.fields.status)
    ) {
      const task = { key: event.list.key, id: event.id, isFresh: true }
      const isTaken = event.type === 'updated' && event.fields.status === 'in_progress'
      if (isTaken && hands.tasks.some((held) => nameOf(held) === nameOf(task))) return
      for (const other of this.#byAgent.values())
        other.tasks = other.tasks.filter((held) => nameOf(held) !== nameOf(task))
      if (isTaken) hands.tasks.push(task)
    }
  }
}

/** Takes in hand the items in progress of a list that is written whole. */
function hold(hands: Hands, key: string, items: Item[]): void {
  const before = new Map(hands.tasks.map((task) => [nameOf(task), task]))
  const active = items.flatMap((item, position): Held | [] => {
    // A phase that is in progress only stands for the items under it.
    if (item.status !== 'in_progress' || indentOf(items[position + 1] ?? item) > indentOf(item)) return []
    const task = { key, content: item.content, position }
    return { ...task, isFresh: before.get(nameOf(task))?.isFresh ?? true }
  })
  hands.tasks = [...active, ...hands.tasks.filter((task) => task.key !== key)]
}

function count({ modelCall }: Hands, input: number, output: number): TaskEvent[] {
  if (!modelCall) return []
  const before = modelCall.input + modelCall.output
  modelCall.input = Math.max(modelCall.input, input)
  modelCall.output = Math.max(modelCall.output, output)
  const tokens = modelCall.input + modelCall.output - before
  return tokens > 0 ? modelCall.tasks.map((task) => ({ type: 'spent', task, tokens })) : []
}

function edited({ tasks }: Hands, { name, input }: ToolCall): TaskEvent[] {
  const file = editedFileIn(name, input)
  return file === undefined ? [] : soleIn(tasks).map((task) => ({ type: 'spent', task, file }))
}

/** A sub-agent serves the only task in hand or, of several, the only one that was begun just for it. */
function launch(hands: Hands, sessionId: string, byCallId: string | undefined): TaskEvent[] {
  const blocker = hands.calls.findIndex(({ name }) => isTaskTool(name))
  const launches = hands.calls.slice(0, blocker === -1 ? undefined : blocker).filter(({ name }) => startsSubagent(name))
  hands.calls = hands.calls.filter((call) => !launches.includes(call))
  return launches.flatMap(({ id: callId, input }) => {
    const [name, description, prompt] = [input.name, input.description, input.prompt].map(asText)
    const fresh = hands.tasks.filter(({ isFresh }) => isFresh)
    const [sole] = soleIn(hands.tasks)
    const [serves = sole] = sole ? [] : soleIn(fresh)
    const launched: Delegation = {
      type: 'delegated',
      sessionId,
      callId,
      byCallId,
      brief: { name, description, prompt },
      serves,
    }
    // One task was begun, and two launches followed. Either could be for it.
    const withdrawn = hands.guess && fresh.length === 0 ? [{ ...hands.guess, serves: undefined }] : []
    hands.guess = serves && !sole ? launched : undefined
    for (const task of hands.tasks) task.isFresh = false
    return [...withdrawn, launched]
  })
}

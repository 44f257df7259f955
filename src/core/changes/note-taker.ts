// Notes an agent's calls in the order of its own records. A list's folder cannot tell that order.
import { isTaskTool } from '../formats/claude/task-calls'
import { editedFileIn } from '../formats/claude/work-in-hand'
import type { ConversationEvent, ToolCall, ToolResult } from '../formats/events'
import { asText } from '../json'
import { appliedDiff, countIn, proposedDiff } from '../log/diffs'
import type { ListEvent, TaskEvent } from '../tasks/events'
import { latestList } from '../tasks/list-index'
import { isInternal, type TaskList } from '../tasks/model'
import { countedTasks } from '../tasks/progress'
import { taskOf } from '../tasks/task-index'
import { clip } from '../text'
import { heldAfter } from './attribution'
import { isWork, type Move, type Note, type Work } from './ledger'
import { taskScope } from './scopes'

const MAX_COMMAND = 2_000
const SHELL_TOOLS = ['Bash', 'PowerShell', 'Monitor']

const NOTHING_FOLDED = { count: 0, at: 0, held: [] as string[] }

export interface NoteSource {
  lists(): TaskList[]
  /** Runs `then` once the lists show the Task calls so far. */
  onceListed(then: () => void): void
  /** The owners that stand for this agent. */
  names(): string[]
  absolute(path: string): string
  changed(): void
}

function workIn({ name, input }: ToolCall, source: NoteSource): Pick<Work, 'kind' | 'text'> | undefined {
  const file = editedFileIn(name, input)
  if (file !== undefined) return { kind: 'edit', text: source.absolute(file) }
  if (SHELL_TOOLS.includes(name)) return { kind: 'command', text: clip(asText(input.command) ?? '', MAX_COMMAND) }
  return name.startsWith('mcp__') || ['Skill', 'Workflow'].includes(name) ? { kind: 'tool', text: name } : undefined
}

const startsTurn = (event: ConversationEvent) =>
  !event.parentCallId && (event.kind === 'turn-start' || (event.kind === 'prompt' && !event.isMidTurn))

const scopesWith = (status: string, { id, tasks }: TaskList) =>
  countedTasks(tasks).flatMap((task) => (task.status === status ? taskScope(id, task.id) : []))

export class NoteTaker {
  #byId = new Map<string, Note>()
  /** What was held after the first `count` notes, so that a turn costs the same however many came before. */
  #folded = NOTHING_FOLDED
  readonly #openEdits = new Map<string, ToolCall>()

  /** Adds to `notes` in place. */
  constructor(
    private readonly notes: Note[],
    private readonly source: NoteSource,
  ) {
    this.index()
  }

  /** Call this after notes have been taken away, or changed from outside. */
  index(): void {
    this.#folded = NOTHING_FOLDED
    this.#byId = new Map(this.notes.map((note) => [note.id, note]))
  }

  /** `caused` are the task events of `event`, and `before` the lists as they were without them. */
  read(event: ConversationEvent, at: number, caused: TaskEvent[], before: TaskList[]): void {
    if (startsTurn(event)) this.#startTurn(at)
    if (event.kind === 'call' && !this.#byId.has(event.id)) this.#noteCall(event, at)
    if (event.kind !== 'call-result') return
    const note = this.#byId.get(event.id)
    if (!note) return
    if (isWork(note)) return this.#endWork(note, event, at)
    for (const change of caused) if ('list' in change && !change.list.subagent) this.#move(note, change, before)
  }

  #add(note: Note): void {
    this.notes.push(note)
    this.#byId.set(note.id, note)
    this.source.changed()
  }

  /** Between turns the person may have closed a task, left its list, or given the agent one that is in progress. */
  #startTurn(at: number): void {
    if (at <= (this.notes.at(-1)?.at ?? 0)) return
    const lists = this.source.lists().filter(({ current, subagent }) => current && !subagent)
    const active = new Set(lists.flatMap((list) => scopesWith('in_progress', list)))
    const names = this.source.names()
    const given = lists.flatMap(({ id, tasks }) =>
      tasks.flatMap((task) => (task.owner && names.includes(task.owner) ? taskScope(id, task.id) : [])),
    )
    this.#folded = { count: this.notes.length, at, held: this.#held }
    const dropped = this.#folded.held.filter((scope) => !active.has(scope))
    const taken = given.filter((scope) => active.has(scope))
    this.#add({ kind: 'turn', id: `turn ${at}`, at, taken, dropped, completed: [] })
  }

  get #held(): string[] {
    return this.notes.slice(this.#folded.count).reduce(heldAfter, this.#folded.held)
  }

  #noteCall(call: ToolCall, at: number): void {
    const { id, name } = call
    if (isTaskTool(name)) return this.#add({ kind: 'move', id, at, taken: [], dropped: [], completed: [] })
    const work = workIn(call, this.source)
    if (work?.kind === 'edit') this.#openEdits.set(id, call)
    if (work) this.#add({ ...work, id, at })
  }

  #endWork(work: Work, result: ToolResult, at: number): void {
    if (work.endedAt !== undefined) return
    work.endedAt = at
    if (!result.isDenied && !result.isInterrupted) work.outcome = result.isError ? 'failed' : 'done'
    const edit = this.#openEdits.get(work.id)
    this.#openEdits.delete(work.id)
    const diff = edit && (appliedDiff(edit.name, edit.input, result) ?? proposedDiff(edit.name, edit.input))
    for (const side of diff ? (['added', 'removed'] as const) : []) work[side] = diff && countIn(diff, side)
    this.source.changed()
  }

  #move(move: Move, change: ListEvent, before: TaskList[]): void {
    const listNow = () => latestList(this.source.lists(), change.list.key)
    if (change.type === 'written') return this.#moveWhole(move, listNow(), before)
    const status = change.type === 'updated' ? change.fields.status : change.type === 'deleted' && 'deleted'
    if (!status || !('id' in change)) return
    this.source.onceListed(() => {
      const list = listNow()
      const task = list && taskOf(list.tasks, change.id)
      if (!list || (task && isInternal(task))) return
      const scope = taskScope(list.id, change.id)
      if (move.at < this.#folded.at) this.#folded = NOTHING_FOLDED
      move[status === 'in_progress' ? 'taken' : 'dropped'] = [scope]
      if (status === 'completed') move.completed = [scope]
      this.source.changed()
    })
  }

  #moveWhole(move: Move, list: TaskList | undefined, before: TaskList[]): void {
    const { tasks: earlier = [] } = before.find(({ id }) => id === list?.id) ?? {}
    const wasOpen = new Set(
      earlier.flatMap(({ id, status }) => (list && status !== 'completed' ? taskScope(list.id, id) : [])),
    )
    const taken = list?.current ? scopesWith('in_progress', list) : []
    move.dropped = this.#held.filter((scope) => !taken.includes(scope))
    if (move.at < this.#folded.at) this.#folded = NOTHING_FOLDED
    move.taken = taken
    move.completed = list ? scopesWith('completed', list).filter((scope) => wasOpen.has(scope)) : []
    this.source.changed()
  }
}

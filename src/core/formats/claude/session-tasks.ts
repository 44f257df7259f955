import { isTodoWriteTool } from '../../tasks/mcp-todos'
import { OTHER_AGENTS, type ListedTask, type ListEvent, type TaskEvent } from '../../tasks/events'
import { sharesTask } from '../../tasks/identity'
import {
  TASKS_SOURCE,
  type Attendance,
  type ListParent,
  type ListRef,
  type Task,
  type TaskFields,
  type TaskList,
} from '../../tasks/model'
import { boardOf, reduce, stopAll, type Board } from '../../tasks/reducer'
import { teammateId } from '../../team/mail'
import { ClaudeReader } from './claude-reader'
import { taskListRef, todoListRef, type ListName } from './list-names'
import type { ConversationEvent } from '../events'
import { isTaskTool } from './task-calls'

/** What must be kept of an agent's tasks to take them up again later. */
export interface TaskMemory {
  lists: TaskList[]
  /** For each session, the time up to which its records are already in `lists`. */
  seenUntil: Record<string, number>
  /** When we stopped the clocks of a session that may have gone on without us. */
  pausedAt?: number
  /** Where the sub-agents that were running hang, by the call that started each. */
  delegations?: Record<string, ListParent>
}

export interface FolderContents {
  tasks: ListedTask[]
  /** Whether a task was ever deleted from it. */
  hasHighWaterMark: boolean
  /** Those of `tasks` that were in the last reading too. */
  known?: ReadonlySet<ListedTask>
}

const isTaskCall = (event: TaskEvent): event is ListEvent => 'list' in event && event.list.source === TASKS_SOURCE

/** Where the call shows that work on its task began. */
function beginningIn(event: ListEvent): TaskEvent[] {
  if (event.type !== 'updated' || !['in_progress', 'completed'].includes(event.fields.status ?? '')) return []
  const { id, list, callId, by, at, claim } = event
  return [{ type: 'began', id, list, callId, by, at, claim }]
}

/** Takes up the lists that were kept. */
export function boardIn({ lists, delegations = {} }: TaskMemory): Board {
  return { ...boardOf(lists), delegations: new Map(Object.entries(delegations)) }
}

/** Where task events go, and what they have added up to. */
interface TaskFold {
  readonly board: Board
  take(event: TaskEvent): void
}

/** Turns one agent's records and its folder into task events, through every session that it passes. */
export class SessionTasks {
  /** Called after each Task call. `then` is to be run once the list's folder has been read again. */
  onTaskCall: (then: () => void, taskId?: string) => void = (then) => then()

  /** Called for each event that no earlier run has folded, with its task events and the lists as they were before it. */
  onNews?: (event: ConversationEvent, at: number | undefined, caused: TaskEvent[], before: TaskList[]) => void

  /** Whether the session has the Task tools, once its records have shown it. */
  hasTaskTools?: boolean

  readonly #reader = new ClaudeReader()
  readonly #seenUntil: Map<string, number>
  #replayedUntil = -Infinity
  /** The lists that we had before the replay. Pipes leave some sub-agents out, so the transcript may hold more. */
  #knownKeys = new Set<string>()
  #pausedAt?: number
  /** Set while we replay a session whose folder we already read: its old records then only add where each task began. */
  #onlyMarks = false
  /** The calls that wait for the folder to be read again before their beginnings are marked. */
  readonly #unmarked = new Set<ListEvent>()
  /** Set once the linked folder has been read. From then on it is the truth, and calls only say who acted. */
  hasFolder = false

  constructor(
    /** A session that is loaded afresh gives its tasks the new fold. */
    public fold: TaskFold,
    { seenUntil = {}, pausedAt }: Partial<TaskMemory> = {},
  ) {
    this.#seenUntil = new Map(Object.entries(seenUntil))
    this.#pausedAt = pausedAt
  }

  get #board(): Board {
    return this.fold.board
  }

  get lists(): TaskList[] {
    return this.#board.lists
  }

  get activity() {
    return this.#reader.activity
  }

  get sessionId(): string {
    return this.#reader.sessionId
  }

  get team(): string | undefined {
    return this.#reader.team
  }

  get member(): string | undefined {
    return this.#reader.member
  }

  get lastAt(): number | undefined {
    return this.#reader.lastAt
  }

  /** Whether the current session has ever had a record, in this run or an earlier one. */
  get hasHistory(): boolean {
    return this.#seenUntil.has(this.sessionId)
  }

  /** The task that a sub-agent was started for, or only that task's list. */
  parentOf(callId: string): ListParent | undefined {
    return this.#board.delegations.get(callId)
  }

  /** What to store of the tasks, as they would be if everything stopped now. */
  memory(now: number, goesOn: boolean): TaskMemory {
    const seenUntil = Object.fromEntries(this.#seenUntil)
    // A call that counts as seen is never read again, so its mark cannot wait.
    const board = [...this.#unmarked].flatMap(beginningIn).reduce(reduce, this.#board)
    return {
      lists: stopAll(board, now).lists,
      seenUntil,
      pausedAt: goesOn && this.activity.isBusy ? now : undefined,
      delegations: Object.fromEntries([...this.#board.delegations].filter(([id]) => this.activity.subagents.has(id))),
    }
  }

  /** `read` reads the session's records from their start. Those that we have seen before change nothing. */
  async replay(read: () => Promise<void>): Promise<void> {
    this.#replayedUntil = this.#seenUntil.get(this.sessionId) ?? -Infinity
    this.#knownKeys = new Set(this.lists.map(({ key }) => key))
    this.#onlyMarks = this.hasFolder
    await read().finally(() => (this.#onlyMarks = false))
  }

  enter(sessionId: string, now: number): void {
    if (this.sessionId === sessionId) return
    this.#apply(this.#reader.leaveSession(now))
    this.#reader.team = this.#reader.member = this.#reader.lastAt = undefined
    this.#replayedUntil = -Infinity
    this.#apply(this.#reader.enter(sessionId))
  }

  read(event: ConversationEvent, at: number | undefined): void {
    const wasBusy = this.activity.isBusy
    const events = this.#reader.readEvent(event, at)
    this.#noteTools(event)
    // The note of a transcript's live branch bears no time. One behind the last record that we saw may be new.
    const time = event.writtenAt ?? at
    const isPastNote = event.kind === 'branching' && (this.lastAt ?? Infinity) < this.#replayedUntil
    if (time === undefined ? isPastNote : time <= this.#replayedUntil) return this.#takeMissed(events)
    if (time !== undefined && events.length > 0) this.#seenUntil.set(this.#reader.sessionId, time)
    if (wasBusy && events.length > 0) this.#restartClocks()
    const isFolded = !this.hasFolder
    const before = this.lists
    if (!this.#onlyMarks) this.#apply(isFolded ? events : events.filter((event) => !isTaskCall(event)))
    for (const taskEvent of events) {
      // Without the folder, a shared list lacks the tasks that others made, so mark the beginning again once it is read.
      const isPlaced = isFolded && !(isTaskCall(taskEvent) && taskEvent.list.scope === 'namespace')
      if (isTaskCall(taskEvent)) {
        if (!isPlaced && this.hasFolder) this.#unmarked.add(taskEvent)
        this.onTaskCall(() => isPlaced || this.#markBeginning(taskEvent), 'id' in taskEvent ? taskEvent.id : undefined)
      }
      // The sub-agent's task may be in the folder but not yet read, so apply the event again after the next read.
      if (taskEvent.type === 'delegated' && !isFolded) this.onTaskCall(() => this.#apply([taskEvent]))
    }
    if (!this.#onlyMarks) this.onNews?.(event, time, events, before)
  }

  /** No more records will come. Returns what had to be assumed. */
  finish(): string[] {
    const { events, warnings } = this.#reader.finish()
    this.#apply(events)
    return events.length > 0 ? warnings : []
  }

  halt(at: number | undefined): void {
    this.#pausedAt = undefined
    this.#apply(this.#reader.halt(at))
  }

  proceed(at: number): void {
    if (this.activity.isBusy) this.#restartClocks()
    else this.#apply(this.#reader.proceed(at))
    // The turn may have begun in records that were skipped as seen.
    const { subagents, busyTeammates, attendance } = this.activity
    this.#apply([{ type: 'attendance', of: 'team', attendance, at }])
    for (const memberId of [this.sessionId, ...subagents.keys(), ...busyTeammates.map(teammateId)]) {
      if (!this.#board.running.includes(memberId)) this.#apply([{ type: 'activity', memberId, working: true, at }])
    }
  }

  setTeammate(name: string, inTurn: boolean, at: number): void {
    this.#apply(this.#reader.setTeammate(name, inTurn, at))
  }

  /** Takes in what the agents who began tasks of the shared list `key` know of them. */
  attribute(key: string, tasks: Task[], at: number): void {
    this.#apply([{ type: 'attributed', key, tasks, at }])
  }

  /** A person has deleted a task from the list `name`. */
  forget(name: ListName, id: string): void {
    this.#apply([{ type: 'deleted', id, isByHand: true, list: taskListRef(name, this.sessionId) }])
  }

  setOthers(working: boolean, attendance: Attendance, at: number): void {
    this.#apply([{ type: 'attendance', of: 'others', attendance, at }])
    if (this.#board.running.includes(OTHER_AGENTS) !== working)
      this.#apply([{ type: 'activity', memberId: OTHER_AGENTS, working, at }])
  }

  /** Moves the agent to another Task list, or to none. With `isCorrection`, it was on that list all along. */
  link(name: ListName | undefined, at: number, isCorrection: boolean): void {
    const { sessionId } = this.#reader
    const others = this.lists.filter(
      ({ current, source, key }) => current && source === TASKS_SOURCE && key !== name?.key,
    )
    const to = name && isCorrection ? taskListRef(name, sessionId) : undefined
    this.#apply(others.map(({ key }) => (to ? { type: 'renamed', key, to } : { type: 'left', sessionId, key, at })))
    // The records may know of a team that our evidence does not.
    this.#reader.linkedList = name?.scope === 'session' ? undefined : name
    this.hasFolder = false
  }

  /** `isFirst`: we were not watching until now. */
  readFolder(name: ListName, { tasks, known, hasHighWaterMark }: FolderContents, at: number, isFirst: boolean): void {
    const list = taskListRef(name, this.#reader.sessionId)
    this.#apply([{ type: 'read', list, tasks, known, isFirst, mayBeWiped: hasHighWaterMark, at }])
    this.hasFolder = true
  }

  /** A fork's transcript repeats its parent's calls. Where we have the parent's list, the copy is dropped. */
  dropCopy(key: string): void {
    const copy = this.lists.find((list) => list.current && list.key === key)
    const hasOriginal = this.lists.some((list) => copy && list.key !== key && sharesTask(list.tasks, copy.tasks))
    if (hasOriginal) this.#apply([{ type: 'discarded', key }])
  }

  readTodoFile(items: TaskFields[], at: number): void {
    this.#apply([{ type: 'written', list: todoListRef(this.#reader.sessionId), items, at }])
  }

  /** Of events that are in our lists already, takes those of sub-agents' lists that we never saw. */
  #takeMissed(events: TaskEvent[]): void {
    const isMissed = ({ key, subagent }: ListRef | TaskList) => subagent !== undefined && !this.#knownKeys.has(key)
    for (const event of events) {
      if (event.type === 'written' && isMissed(event.list)) this.#apply([event])
      if (event.type !== 'rewound') continue
      const abandoned = this.lists.filter((list) => isMissed(list) && !event.lists.some(({ key }) => key === list.key))
      this.#apply(abandoned.map(({ key }) => ({ type: 'discarded', key })))
    }
  }

  /** Restarts the clocks from when we paused them, since the turn that was open then has gone on. */
  #restartClocks(): void {
    const at = this.#pausedAt
    this.#pausedAt = undefined
    if (at !== undefined) this.#apply([{ type: 'activity', memberId: this.sessionId, working: true, at }])
  }

  #noteTools(event: ConversationEvent): void {
    if (event.parentCallId) return
    if (event.kind === 'turn-start') this.hasTaskTools = event.tools.includes('TaskCreate')
    if (event.kind !== 'call' || isTodoWriteTool(event.name)) return
    if (isTaskTool(event.name)) this.hasTaskTools = event.name !== 'TodoWrite'
  }

  #markBeginning(event: ListEvent): void {
    this.#unmarked.delete(event)
    if (this.hasFolder) this.#apply(beginningIn(event))
  }

  #apply(events: TaskEvent[]): void {
    for (const event of events) this.fold.take(event)
  }
}

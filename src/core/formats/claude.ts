import { Activity } from '../claude/activity'
import { sessionList, taskListRef, teamList, todoListRef, type ListName } from '../claude/list-names'
import { startsSubagent, type Message, type ToolCall, type ToolResult } from '../claude/messages'
import { readMessages } from '../claude/read-messages'
import { assumedOutcome, isTaskTool, readTaskCall, type Outcome } from '../claude/task-calls'
import { asText, isObject, type JsonObject } from '../json'
import type { TaskEvent } from '../tasks/events'
import type { ListRef } from '../tasks/model'
import type { Format, FormatReader } from './format'

type OpenCall = ToolCall & Message & { sessionId: string }

const TEAM_TOOLS = ['TeamCreate', 'TeamDelete']

/** Claude Code's terminal interface deletes a list this long after its last task is completed. */
const WIPE_DELAY_MS = 5_000

export class ClaudeReader implements FormatReader {
  readonly activity = new Activity()
  sessionId = 'unknown'
  /** The team that the records say the session is in. */
  team?: string
  /** Where Task calls go, when more is known than the records say. */
  linkedList?: ListName
  /** The time of the latest message that had one. */
  lastAt?: number

  /** Version 2.1.63 gives teammates another folder than their lead's, if the team's name has capitals. */
  #teammatesAreApart = false
  #workers: string[] = []
  #sawResult = false
  readonly #openCalls = new Map<string, OpenCall>()
  /** A log may hold a record twice. */
  readonly #seenCalls = new Set<string>()
  readonly #subagentNames = new Map<string, string>()

  read(record: JsonObject): TaskEvent[] {
    return readMessages(record).flatMap((message) => this.readMessage(message, message.writtenAt))
  }

  readMessage(message: Message, at: number | undefined): TaskEvent[] {
    if (message.kind === 'cleared') return [{ type: 'left', sessionId: this.sessionId, at }]
    const events = this.enter(message.sessionId ?? this.sessionId)
    // A transcript does not always say where a turn ended, but the next prompt shows that it did.
    const followsOpenTurn = message.kind === 'prompt' && !message.isMidTurn && this.activity.backgroundCount === 0
    if (followsOpenTurn) events.push(...this.halt(this.lastAt))
    if (message.kind !== 'context') this.lastAt = at ?? this.lastAt

    this.activity.read(this.activity.byFirstCall(message))
    events.push(...this.#activityEvents(at))
    if (message.kind === 'in-team') events.push(...this.#joinTeam(message.name))
    if (message.kind === 'call') events.push(...this.#readCall(message))
    if (message.kind === 'call-result') events.push(...this.#readResult(message, at))
    return events
  }

  enter(sessionId: string): TaskEvent[] {
    if (sessionId === this.sessionId) return []
    this.sessionId = sessionId
    return [{ type: 'entered', sessionId }]
  }

  /** Nothing is running, whatever the records have said. */
  halt(at: number | undefined): TaskEvent[] {
    this.activity.stop()
    return this.#activityEvents(at)
  }

  /** Something is running, though the records have yet to say so. */
  proceed(at: number): TaskEvent[] {
    this.activity.inTurn = true
    return this.#activityEvents(at)
  }

  finish() {
    const calls = [...this.#openCalls.values()].filter(({ name }) => isTaskTool(name))
    const warnings = this.team ? ["a team's list can change in ways that no log shows; its folder has it whole"] : []
    if (this.#sawResult || calls.length === 0) return { events: [], warnings }
    let lastId = 0
    const events = calls.flatMap((call) => {
      const outcome = assumedOutcome(call.name, call.input, () => String(++lastId))
      return this.#taskEvents(call, outcome, undefined)
    })
    return { events, warnings: ['the log holds no tool results, so its calls are assumed to have succeeded'] }
  }

  #activityEvents(at: number | undefined): TaskEvent[] {
    const before = this.#workers
    const now = this.activity.mayBeWorking ? [this.sessionId, ...this.activity.subagents.keys()] : []
    this.#workers = now
    return [...new Set([...before, ...now])]
      .filter((worker) => before.includes(worker) !== now.includes(worker))
      .map((worker) => ({ type: 'activity', worker, working: now.includes(worker), at }))
  }

  #readCall(call: ToolCall & Message): TaskEvent[] {
    const { sessionId } = this
    const { parentCallId, subagentName } = call
    if (parentCallId && subagentName) this.#subagentNames.set(parentCallId, subagentName)
    if (startsSubagent(call.name)) {
      this.#subagentNames.set(call.id, asText(call.input.description) ?? 'Sub-agent')
      return [{ type: 'delegated', sessionId, callId: call.id, byCallId: parentCallId }]
    }
    const key = `${sessionId}/${call.id}`
    if ((isTaskTool(call.name) || TEAM_TOOLS.includes(call.name)) && !this.#seenCalls.has(key)) {
      this.#seenCalls.add(key)
      this.#openCalls.set(call.id, { ...call, sessionId })
    }
    return []
  }

  #readResult(result: ToolResult, at: number | undefined): TaskEvent[] {
    this.#sawResult = true
    const call = this.#openCalls.get(result.id)
    this.#openCalls.delete(result.id)
    if (!call || result.isError) return []
    return isTaskTool(call.name) ? this.#taskEvents(call, result, at) : this.#changeTeam(call, result, at)
  }

  /** Such a team was there from the start, so the list so far was the team's all along. */
  #joinTeam(name: string): TaskEvent[] {
    if (this.team !== undefined) return []
    this.team = name
    const { sessionId } = this
    return this.linkedList ? [] : [{ type: 'renamed', key: sessionId, to: taskListRef(teamList(name), sessionId) }]
  }

  #changeTeam(call: OpenCall, { data }: ToolResult, at: number | undefined): TaskEvent[] {
    if (data?.success === false) return []
    const { key } = this.#listFor(call)
    // The list goes by the team's folder, which can differ from the team's name.
    const folder = asText(data?.team_file_path)?.split(/[\\/]/).at(-2)
    this.team = call.name === 'TeamCreate' ? (folder ?? asText(data?.team_name)) : undefined
    this.#teammatesAreApart =
      this.team !== undefined && teamList(asText(data?.team_name) ?? this.team).key !== this.team
    return key === this.#listFor(call).key ? [] : [{ type: 'left', sessionId: call.sessionId, key, at }]
  }

  #taskEvents(call: OpenCall, outcome: Outcome, at: number | undefined): TaskEvent[] {
    const change = readTaskCall(call.name, call.input, outcome)
    const isTeammates = call.parentCallId !== undefined && !this.#subagentNames.has(call.parentCallId)
    if (!change || (isTeammates && this.#teammatesAreApart)) return []
    const wipe = change.type === 'created' && call.isFromTerminal ? { wipesAfterMs: WIPE_DELAY_MS } : {}
    return [{ ...change, ...wipe, list: this.#listFor(call), callId: call.id, at }]
  }

  #listFor({ name, sessionId, parentCallId }: OpenCall): ListRef {
    if (name !== 'TodoWrite') {
      // Sub-agents write into their parent's Task list.
      return taskListRef(this.linkedList ?? (this.team ? teamList(this.team) : sessionList(sessionId)), sessionId)
    }
    if (!parentCallId) return todoListRef(sessionId)
    return todoListRef(sessionId, {
      callId: parentCallId,
      description: this.#subagentNames.get(parentCallId) ?? 'Sub-agent',
    })
  }
}

function recognises(record: JsonObject): boolean {
  const { type } = record
  if (type === 'assistant' || type === 'user') return isObject(record.message)
  if (type === 'system' || type === 'result') return typeof record.subtype === 'string'
  if (typeof record.sessionId === 'string') return typeof type === 'string'
  return type === 'stream_event' || type === 'control_request' || type === 'control_response'
}

export const claudeFormat: Format = { name: 'Claude Code', recognises, createReader: () => new ClaudeReader() }

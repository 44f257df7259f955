import { Activity } from './activity'
import { mcpListRef, sessionList, taskListRef, teamList, todoListRef, type ListName } from './list-names'
import { startsSubagent, type ConversationEvent, type ToolCall, type ToolResult } from '../events'
import { assumedOutcome, isTaskTool, namesUpdatedField, readTaskCall, toolBehind, type Outcome } from './task-calls'
import { TodoJournal } from './todo-journal'
import { WorkInHand } from './work-in-hand'
import { asId, asText, sameJson } from '../../json'
import { isTodoWriteTool } from '../../tasks/mcp-todos'
import type { ListChange, TaskEvent } from '../../tasks/events'
import type { Attendance, ListRef, Subagent } from '../../tasks/model'
import { teammateId, teammateName } from '../../team/mail'
import { ASSUMED_RESULTS } from '../format'

type OpenCall = ToolCall & ConversationEvent & { sessionId: string }

const TEAM_TOOLS = ['TeamCreate', 'TeamDelete']

/** Claude Code's terminal interface deletes a list this long after its last task is completed. */
const WIPE_DELAY_MS = 5_000

/** Events of the conversation in, task events out. */
export class ClaudeReader {
  readonly activity = new Activity()
  sessionId = 'unknown'
  /** The team that the records say the session is in. */
  team?: string
  /** Who the session is in that team, if not its lead. */
  member?: string
  /** The list that Task calls go to, when the session's link knows more than the records say. */
  linkedList?: ListName
  /** The time of the latest event that had one. */
  lastAt?: number

  /** Version 2.1.63 gives teammates another folder than their lead's, if the team's name has capitals. */
  #teammatesAreApart = false
  #running: string[] = []
  #attendance: Attendance = []
  #sawResult = false
  readonly #work = new WorkInHand()
  #journal = new TodoJournal()
  readonly #openCalls = new Map<string, OpenCall>()
  /** The calls read so far, since a log may hold a record twice. */
  readonly #seenCalls = new Set<string>()
  /** The session in which each member began its own list, which it keeps if it outlives `/clear`. */
  readonly #homeSessions = new Map<string, string>()
  readonly #subagentNames = new Map<string, string>()

  readEvent(event: ConversationEvent, at: number | undefined): TaskEvent[] {
    if (event.kind === 'cleared') return [{ type: 'left', sessionId: this.sessionId, at }]
    const events = this.enter(event.sessionId ?? this.sessionId)
    if (event.kind === 'branching') events.push(...this.#journal.follow(event, this.sessionId, at))
    // A transcript does not always say where a turn ended, but the next prompt shows that it did.
    const startsTurn = event.kind === 'prompt' && !event.isMidTurn && !event.parentCallId
    if (startsTurn && this.activity.backgroundCount + this.activity.busyTeammates.length === 0) {
      events.push(...this.halt(this.lastAt))
    }
    if (event.kind !== 'context' && event.kind !== 'branching') this.lastAt = at ?? this.lastAt

    this.activity.read(this.activity.byFirstCall(event))
    events.push(...this.#activityEvents(at))
    if (event.kind === 'in-team') events.push(...this.#joinTeam(event.name, event.member))
    if (event.kind === 'call') this.#readCall(event)
    if (event.kind === 'call-result') events.push(...this.#readResult(event, at))
    events.push(...this.#work.read(event, this.sessionId, events))
    this.#journal.note(events)
    return events
  }

  enter(sessionId: string): TaskEvent[] {
    if (sessionId === this.sessionId) return []
    this.sessionId = sessionId
    this.#journal = new TodoJournal()
    return [{ type: 'entered', sessionId }]
  }

  /** Nothing is running, whatever the records have said. */
  halt(at: number | undefined): TaskEvent[] {
    this.activity.stop()
    return this.#activityEvents(at)
  }

  leaveSession(at: number): TaskEvent[] {
    this.activity.leaveSession()
    const { subagents, busyTeammates } = this.activity
    for (const id of this.#homeSessions.keys()) {
      if (!subagents.has(id) && !busyTeammates.includes(teammateName(id) ?? '')) this.#homeSessions.delete(id)
    }
    return [...this.#activityEvents(at), { type: 'left', sessionId: this.sessionId, at }]
  }

  /** Something is running, though the records have yet to say so. */
  proceed(at: number): TaskEvent[] {
    this.activity.inTurn = true
    return this.#activityEvents(at)
  }

  /** What the team's own file says of a teammate outranks its records. */
  setTeammate(name: string, inTurn: boolean, at: number): TaskEvent[] {
    this.activity.teammates.set(name, inTurn)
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
    return { events, warnings: [ASSUMED_RESULTS] }
  }

  #activityEvents(at: number | undefined): TaskEvent[] {
    const { mayBeWorking, subagents, busyTeammates, attendance } = this.activity
    const before = this.#running
    const now = mayBeWorking ? [this.sessionId, ...subagents.keys(), ...busyTeammates.map(teammateId)] : []
    const events = [...new Set([...before, ...now])]
      .filter((memberId) => before.includes(memberId) !== now.includes(memberId))
      .map((memberId): TaskEvent => ({ type: 'activity', memberId, working: now.includes(memberId), at }))
    if (!sameJson(attendance, this.#attendance)) events.unshift({ type: 'attendance', of: 'team', attendance, at })
    this.#running = now
    this.#attendance = attendance
    return events
  }

  #readCall(call: ToolCall & ConversationEvent): void {
    const { sessionId } = this
    const { parentCallId, subagentName } = call
    if (parentCallId && subagentName) this.#subagentNames.set(parentCallId, subagentName)
    if (startsSubagent(call.name)) this.#subagentNames.set(call.id, asText(call.input.description) ?? 'Sub-agent')
    const key = `${sessionId}/${call.id}`
    if ((isTaskTool(call.name) || TEAM_TOOLS.includes(call.name)) && !this.#seenCalls.has(key)) {
      this.#seenCalls.add(key)
      this.#openCalls.set(call.id, { ...call, sessionId })
    }
  }

  #readResult(result: ToolResult & ConversationEvent, at: number | undefined): TaskEvent[] {
    this.#sawResult = true
    // The result's call may have been torn, or lie before the log's start.
    const name = toolBehind(result)
    if (name) this.#readCall({ ...result, kind: 'call', name, input: {} })
    const call = this.#openCalls.get(result.id)
    this.#openCalls.delete(result.id)
    if (!call || result.isError) return []
    return isTaskTool(call.name) ? this.#taskEvents(call, result, at) : this.#changeTeam(call, result, at)
  }

  /** A team named by an `in-team` event was there from the start, so the session's list so far is renamed as the team's. */
  #joinTeam(name: string, member: string | undefined): TaskEvent[] {
    this.member ??= member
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
    const teammate = teammateName(call.parentCallId)
    if (!change || (teammate !== undefined && this.#teammatesAreApart && change.type !== 'written')) return []
    const wipe = change.type === 'created' && call.isFromTerminal ? { wipesAfterMs: WIPE_DELAY_MS } : {}
    const origin = { list: this.#listFor(call), callId: call.id, by: this.#makerOf(call), at }
    return [{ ...withImpliedOwner(change, outcome, teammate || this.member), ...wipe, ...origin }]
  }

  #makerOf({ parentCallId: callId }: OpenCall): Subagent | undefined {
    if (!callId) return undefined
    const teammate = teammateName(callId)
    return {
      callId,
      description: teammate === '' ? 'A teammate' : (teammate ?? this.#subagentNames.get(callId) ?? 'Sub-agent'),
    }
  }

  #listFor(call: OpenCall): ListRef {
    const { name, sessionId, input } = call
    if (name === 'TodoWrite' || isTodoWriteTool(name)) {
      const maker = this.#makerOf(call)
      const home = (maker && this.#homeSessions.get(maker.callId)) ?? sessionId
      if (maker) this.#homeSessions.set(maker.callId, home)
      const list =
        name === 'TodoWrite' ? todoListRef(home, maker) : mcpListRef(home, asId(input.session_id) ?? 'mcp', maker)
      return { ...list, sessionId }
    }
    // Sub-agents write into their parent's Task list.
    return taskListRef(this.linkedList ?? (this.team ? teamList(this.team) : sessionList(sessionId)), sessionId)
  }
}

/** A teammate that sets a task in progress becomes its owner, although its call names none. */
function withImpliedOwner(change: ListChange, { text }: Outcome, teammate: string | undefined): ListChange {
  if (change.type !== 'updated' || !teammate || !namesUpdatedField(text, 'owner')) return change
  return { ...change, fields: { ...change.fields, owner: change.fields.owner ?? teammate } }
}

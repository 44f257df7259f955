import { Activity } from '../claude/activity'
import { startsSubagent, type Message, type ToolCall, type ToolResult } from '../claude/messages'
import { readMessages } from '../claude/read-messages'
import { assumedOutcome, isTaskTool, readTaskCall, type Outcome } from '../claude/task-calls'
import { asText, isObject, type JsonObject } from '../json'
import type { TaskEvent } from '../tasks/events'
import type { ListRef } from '../tasks/model'
import type { Format, FormatReader } from './format'

type OpenCall = ToolCall & { sessionId: string; parentCallId?: string }

const TEAM_TOOLS = ['TeamCreate', 'TeamDelete']

export class ClaudeReader implements FormatReader {
  readonly activity = new Activity()
  #sessionId = 'unknown'
  #team?: string
  #workers: string[] = []
  #sawResult = false
  readonly #openCalls = new Map<string, OpenCall>()
  /** A log may hold a record twice. */
  readonly #seenCalls = new Set<string>()
  readonly #subagentNames = new Map<string, string>()

  read(record: JsonObject, seenAt?: number): TaskEvent[] {
    const written = Date.parse(asText(record.timestamp) ?? '')
    const at = seenAt ?? (Number.isNaN(written) ? undefined : written)
    return readMessages(record).flatMap((message) => {
      if (message.kind === 'call' && typeof record.task_description === 'string' && message.parentCallId) {
        this.#subagentNames.set(message.parentCallId, record.task_description)
      }
      return this.readMessage(message, at)
    })
  }

  readMessage(message: Message, at: number | undefined): TaskEvent[] {
    if (message.kind === 'cleared') return this.leaveSession(at)
    this.#sessionId = message.sessionId ?? this.#sessionId
    this.activity.read(message)
    const events = this.#activityEvents(at)
    if (message.kind === 'call') events.push(...this.#readCall(message, message.parentCallId))
    if (message.kind === 'call-result') events.push(...this.#readResult(message, at))
    return events
  }

  /** The conversation was cleared: its lists stay behind. */
  leaveSession(at: number | undefined): TaskEvent[] {
    return [{ type: 'left', sessionId: this.#sessionId, at }]
  }

  /** The process has ended, so nothing is running. */
  halt(at: number): TaskEvent[] {
    this.activity.stop()
    this.#team = undefined
    return this.#activityEvents(at)
  }

  finish() {
    const calls = [...this.#openCalls.values()].filter(({ name }) => isTaskTool(name))
    if (this.#sawResult || calls.length === 0) return { events: [], warnings: [] }
    let lastId = 0
    const events = calls.flatMap((call) => {
      const outcome = assumedOutcome(call.name, call.input, () => String(++lastId))
      return this.#taskEvents(call, outcome, undefined)
    })
    return { events, warnings: ['the log holds no tool results, so its calls are assumed to have succeeded'] }
  }

  #activityEvents(at: number | undefined): TaskEvent[] {
    const before = this.#workers
    const now = this.activity.isBusy ? [this.#sessionId, ...this.activity.subagents.keys()] : []
    this.#workers = now
    return [...new Set([...before, ...now])]
      .filter((worker) => before.includes(worker) !== now.includes(worker))
      .map((worker) => ({ type: 'activity', worker, working: now.includes(worker), at }))
  }

  #readCall(call: ToolCall, parentCallId: string | undefined): TaskEvent[] {
    const sessionId = this.#sessionId
    if (startsSubagent(call.name)) {
      this.#subagentNames.set(call.id, asText(call.input.description) ?? 'Sub-agent')
      return [{ type: 'delegated', sessionId, callId: call.id, byCallId: parentCallId }]
    }
    const key = `${sessionId}/${call.id}`
    if ((isTaskTool(call.name) || TEAM_TOOLS.includes(call.name)) && !this.#seenCalls.has(key)) {
      this.#seenCalls.add(key)
      this.#openCalls.set(call.id, { ...call, sessionId, parentCallId })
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

  #changeTeam(call: OpenCall, { data }: ToolResult, at: number | undefined): TaskEvent[] {
    if (data?.success === false) return []
    const { key } = this.#listFor(call)
    // The list goes by the team's folder, which can differ from the team's name.
    const folder = asText(data?.team_file_path)?.split(/[\\/]/).at(-2)
    this.#team = call.name === 'TeamCreate' ? (folder ?? asText(data?.team_name)) : undefined
    return [{ type: 'left', sessionId: call.sessionId, key, at }]
  }

  #taskEvents(call: OpenCall, outcome: Outcome, at: number | undefined): TaskEvent[] {
    const change = readTaskCall(call.name, call.input, outcome)
    return change ? [{ ...change, list: this.#listFor(call), callId: call.id, at }] : []
  }

  #listFor({ name, sessionId, parentCallId }: OpenCall): ListRef {
    if (name !== 'TodoWrite') {
      // Sub-agents write into their parent's Task list.
      const list = { source: 'claude-tasks', sessionId }
      const teamName = this.#team
      return teamName
        ? { ...list, key: teamName, scope: 'team', teamName }
        : { ...list, key: sessionId, scope: 'session' }
    }
    const list = { source: 'claude-todos', scope: 'session', sessionId } as const
    if (!parentCallId) return { ...list, key: `${sessionId}/todos` }
    const subagent = { callId: parentCallId, description: this.#subagentNames.get(parentCallId) ?? 'Sub-agent' }
    return { ...list, key: `${sessionId}/${parentCallId}`, subagent }
  }
}

function recognises(record: JsonObject): boolean {
  const { type } = record
  if (type === 'assistant' || type === 'user') return isObject(record.message)
  if (type === 'system' || type === 'result') return typeof record.subtype === 'string'
  return type === 'stream_event' || type === 'control_request' || type === 'control_response'
}

export const claudeFormat: Format = { name: 'Claude Code', recognises, createReader: () => new ClaudeReader() }

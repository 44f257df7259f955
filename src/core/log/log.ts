import {
  startsSubagent,
  type ConversationEvent,
  type Notice,
  type Retry,
  type ToolCall,
  type ToolResult,
  type TurnEnd,
} from '../formats/events'
import { isTaskTool } from '../formats/claude/task-calls'
import { defined, type JsonObject } from '../json'
import { plural } from '../text'
import { appliedDiff, countIn, proposedDiff, type DiffLine } from './diffs'
import type { Entry, EntryBody, ToolDetail, ToolEntry, ToolUse } from './entries'
import { besideDiff } from './find'
import { retryNotice } from './problems'
import { shownResult, tailOf } from './results'
import { ReturnPoints } from './return-points'
import { fileOf, isCommand, outcomeOf, targetOf } from './tool-summary'
import { Turns } from './turns'

type Prose = Extract<Entry, { kind: 'text' | 'thinking' }>

export type StoredAt = NonNullable<ToolUse['storedAt']>

/** Somewhere other than memory, for what is seen only when a call is opened. */
export interface DetailStore {
  /** Undefined if it cannot be stored. */
  put(text: string): StoredAt | undefined
  get(at: StoredAt): string
}

const MAX_WARNINGS = 100
const MAX_DETAIL_IN_MEMORY = 500
const MAX_DIFF_LINES_SENT = 1_000

/** Events in, log entries out. An entry is replaced, never changed, and never removed. */
export class Log {
  readonly entries: Entry[] = []
  readonly returnPoints = new ReturnPoints(this.entries)
  /** The time of the event that is being read, if it has one. */
  now?: number
  /** The first words that a person sent in the current session. */
  firstPrompt?: string
  /** When a person last sent something. */
  promptedAt?: number
  /** How the main agent's last turn ended, until another begins. */
  turnEnd?: { outcome: TurnEnd['outcome']; at?: number }
  #latestId = -1
  readonly #touched = new Set<number>()
  readonly #entryOfCall = new Map<string, number>()
  /** The whole input of each edit that has no result yet. Its entry has only what its diff does not show. */
  readonly #edits = new Map<string, JsonObject>()
  readonly #runningCalls = new Set<string>()
  /** The block that each agent is streaming, by its parent call. */
  readonly #streaming = new Map<string | undefined, number>()
  readonly #standingNotices = new Set<string>()
  readonly #outputs = new Set<string | undefined>()
  readonly #turns = new Turns()
  /** A compaction that is to be shown after the command that asked for it. */
  #isCompactionDue = false
  /** Whether the agent has been told anything since it was last cleared. */
  #hasConversation = false
  #retryNotice?: number
  #warnings = 0

  constructor(
    private folder: string,
    private readonly details?: DetailStore,
  ) {}

  /** The main agent's last entry that has a time, notices aside. */
  get latest(): Entry | undefined {
    return this.entries[this.#latestId]
  }

  /** The entries added or replaced since the last call, oldest first. */
  takeTouched(): Entry[] {
    const ids = [...this.#touched].sort((a, b) => a - b)
    this.#touched.clear()
    return ids.flatMap((id) => this.entries[id] ?? [])
  }

  add(body: EntryBody, parentCallId?: string): number {
    const isItsCommand = body.kind === 'prompt' && body.text.startsWith('/compact')
    if (!isItsCommand) this.#showCompaction()
    const id = this.entries.length
    this.#put(defined({ ...body, id, parentCallId, at: this.now }))
    if (!parentCallId && body.kind !== 'notice' && this.now !== undefined) this.#latestId = id
    if (!parentCallId && ['prompt', 'text', 'tool'].includes(body.kind)) this.turnEnd = undefined
    if (body.kind === 'prompt') {
      this.promptedAt = this.now
      if (!/^(\/[\w:-]+(\s|$)|! )/.test(body.text)) this.firstPrompt ??= body.text
    }
    this.#showCompaction()
    this.#hasConversation ||= body.kind === 'prompt' ? !body.text.startsWith('/') : ['text', 'tool'].includes(body.kind)
    return id
  }

  /** Adds a notice that bad input could repeat without end. Only the first `MAX_WARNINGS` are shown. */
  warn(text: string): void {
    if (++this.#warnings <= MAX_WARNINGS) this.add({ kind: 'notice', text })
    if (this.#warnings === MAX_WARNINGS) this.add({ kind: 'notice', text: 'Further warnings are not shown.' })
  }

  tell({ text, detail, isWarning, isStanding, resetsAt, server }: Notice, parentCallId?: string): void {
    const key = `${text}\n${detail}`
    if (this.#standingNotices.has(key)) return
    if (isStanding) this.#standingNotices.add(key)
    this.add({ kind: 'notice', text, detail, isWarning, resetsAt, server }, parentCallId)
  }

  replace(entry: Entry): void {
    this.#put(entry)
  }

  call(callId: string): ToolEntry | undefined {
    const entry = this.entries[this.#entryOfCall.get(callId) ?? -1]
    return entry?.kind === 'tool' ? entry : undefined
  }

  detailOf(callId: string): ToolDetail {
    const { input = {}, diff, result, storedAt } = this.call(callId) ?? {}
    return storedAt && this.details ? (JSON.parse(this.details.get(storedAt)) as ToolDetail) : { input, diff, result }
  }

  /** A call has been put to the person, or they have answered. */
  setCallState(callId: string | undefined, state: 'waiting' | 'running' | 'denied'): void {
    const call = this.call(callId ?? '')
    if (!call || !this.#runningCalls.has(call.callId)) return
    if (state === 'denied') this.#endCall(call.callId, { state })
    else this.#put({ ...call, state })
  }

  /** What a call that has no result yet would change. A better diff can come later, from a look at the file. */
  setDiff(callId: string | undefined, diff: DiffLine[] | undefined): void {
    const call = this.call(callId ?? '')
    if (!call || !diff) return
    // A client gets a long diff only if the call is opened.
    const isLong = countIn(diff) > MAX_DIFF_LINES_SENT
    const storedAt = isLong ? this.details?.put(JSON.stringify({ input: call.input, diff })) : undefined
    this.#put(defined({ ...call, diff: storedAt ? undefined : diff, storedAt }))
  }

  /** `isRunning` tells which sub-agents are still at work after this event. */
  read(event: ConversationEvent, isRunning: (callId: string) => boolean): void {
    const { parentCallId } = event
    this.returnPoints.read(event)
    switch (event.kind) {
      case 'turn-start':
        return void (this.folder = event.folder ?? this.folder)
      case 'context':
        return void (this.folder = parentCallId ? this.folder : (event.folder ?? this.folder))
      case 'prompt':
        if (!event.isMidTurn) this.#settle(isRunning)
        if (event.mail) return void this.add({ kind: 'mail', from: event.mail.from, text: event.text })
        return this.returnPoints.note(this.add({ kind: 'prompt', text: event.text, ran: event.ran }), event.turnId)
      case 'branching':
        return this.#turns.follow(event, this.entries).forEach((entry) => this.#put(entry))
      case 'notice':
        return this.tell(event, parentCallId)
      case 'block-start':
        return this.#endStream(parentCallId)
      case 'delta':
        return this.#write(event.block, parentCallId, true, (sofar) => sofar + event.text)
      case 'block':
        return this.#write(event.block, parentCallId, false, () => event.text)
      case 'call':
        return this.#addCall(event, parentCallId)
      case 'call-result':
        if (event.isInterrupted)
          return this.#runningCalls.has(event.id) ? this.#endCall(event.id, { state: 'stopped' }) : undefined
        // A background agent's call returns at once, long before its work ends.
        return isRunning(event.id) ? undefined : this.#addResult(event)
      case 'subagent-start':
        if (!this.call(event.callId)) return
        this.#runningCalls.add(event.callId)
        return this.setCallState(event.callId, 'running')
      case 'job-start': {
        const call = this.call(event.callId)
        return call && !event.isWorkflow ? this.#put({ ...call, job: { id: event.workId } }) : undefined
      }
      case 'work-end': {
        const call = this.call(event.callId)
        if (call?.job) this.#put({ ...call, job: { ...call.job, end: event.status } })
        const state = event.status === 'completed' ? 'done' : event.status === 'failed' ? 'failed' : 'stopped'
        const isSubagent = startsSubagent(call?.name ?? '')
        // A process can be seen to rest before its sub-agent's last record has been read.
        if (isSubagent && (this.#runningCalls.has(event.callId) || (call?.state === 'stopped' && state === 'done')))
          this.#endCall(event.callId, { state, result: event.summary })
        return this.#settle(isRunning, event.callId)
      }
      case 'command-output':
        // Compacting sends the output of earlier commands again.
        if (event.uuid && this.#outputs.has(event.uuid)) return
        this.#outputs.add(event.uuid)
        return void this.add({ kind: 'output', text: shownResult(event.text) })
      case 'retry':
        return this.#noteRetry(event)
      case 'compacted':
        this.#isCompactionDue = true
        return event.isAhead ? undefined : this.#showCompaction()
      case 'cleared':
        if (this.#hasConversation)
          this.add({ kind: 'notice', text: 'Cleared. The agent remembers nothing above this line.' })
        this.firstPrompt = undefined
        return void (this.#hasConversation = false)
      case 'turn-end':
        if (!parentCallId) this.turnEnd = { outcome: event.outcome, at: this.now }
        this.#settle(isRunning)
        if (event.outcome === 'interrupted') this.add({ kind: 'notice', text: 'Interrupted.' })
    }
  }

  /** The process has ended: nothing still runs. */
  halt(): void {
    this.#settle(() => false)
  }

  #put(entry: Entry): void {
    this.entries[entry.id] = entry
    this.#touched.add(entry.id)
  }

  #showCompaction(): void {
    if (!this.#isCompactionDue) return
    this.#isCompactionDue = false
    this.add({ kind: 'notice', text: 'The conversation was compacted.' })
  }

  #streamOf(parentCallId: string | undefined): Prose | undefined {
    return this.entries[this.#streaming.get(parentCallId) ?? -1] as Prose | undefined
  }

  #write(kind: Prose['kind'], parent: string | undefined, streaming: boolean, next: (sofar: string) => string): void {
    if (this.#streamOf(parent)?.kind !== kind) this.#endStream(parent)
    const open = this.#streamOf(parent)
    const text = next(open?.text ?? '')
    if (open) this.#put(streaming ? { ...open, text } : defined({ ...open, text, streaming, at: this.now ?? open.at }))
    else if (text.trim() !== '') this.#streaming.set(parent, this.add({ kind, text, streaming }, parent))
    if (!streaming) this.#streaming.delete(parent)
  }

  #endStream(parentCallId: string | undefined): void {
    const open = this.#streamOf(parentCallId)
    if (open) this.#put({ ...open, streaming: false })
    this.#streaming.delete(parentCallId)
  }

  #addCall({ id: callId, name, input, writes }: ToolCall, parentCallId: string | undefined): void {
    this.#endStream(parentCallId)
    const target = writes === undefined ? targetOf(name, input, this.folder) : plural(writes, 'task')
    const isBookkeeping = writes !== undefined || isTaskTool(name) || undefined
    const diff = proposedDiff(name, input)
    const id = this.add(
      {
        kind: 'tool',
        callId,
        name,
        input: besideDiff(input, diff),
        target,
        file: fileOf(input, diff),
        isBookkeeping,
        state: 'running',
      },
      parentCallId,
    )
    this.#entryOfCall.set(callId, id)
    if (diff) this.#edits.set(callId, input)
    this.setDiff(callId, diff)
    this.#runningCalls.add(callId)
  }

  #addResult(result: ToolResult): void {
    const call = this.call(result.id)
    if (!call) return
    const failed = result.isError || result.data?.success === false
    const state = call.state === 'denied' || result.isDenied ? 'denied' : failed ? 'failed' : 'done'
    const edit = this.#edits.get(result.id)
    this.#edits.delete(result.id)
    const diff = edit ? (!failed && appliedDiff(call.name, edit, result)) || this.detailOf(result.id).diff : call.diff
    const outcome = outcomeOf({ ...call, state, diff }, result)
    const detail = { input: call.input, diff, result: shownResult(result.text, isCommand(call.name)) }
    // The outcome has the first line already.
    const tail = state === 'failed' && isCommand(call.name) ? tailOf(detail.result.replace(/^.*\n?/, '')) : undefined
    const file = fileOf(call.input, diff) ?? call.file
    // A sub-agent's call gets another result each time that it is woken.
    const json = this.details && (edit || !call.storedAt) && !startsSubagent(call.name) ? JSON.stringify(detail) : ''
    const storedAt = json.length > MAX_DETAIL_IN_MEMORY ? this.details?.put(json) : undefined
    if (storedAt) this.#put({ ...call, input: {}, diff: undefined, storedAt })
    else if (edit) this.#put({ ...call, storedAt })
    this.#endCall(result.id, { state, outcome, tail, file, ...(!storedAt && detail) })
  }

  #endCall(callId: string, fields: Partial<ToolEntry>): void {
    const call = this.call(callId)
    if (call) this.#put({ ...call, ...defined(fields) })
    this.#runningCalls.delete(callId)
  }

  /** Ends whatever is left open by agents that have stopped: by all of them, or by the sub-agent named. */
  #settle(isRunning: (callId: string) => boolean, only?: string): void {
    const hasStopped = (parent: string | undefined) =>
      only === undefined ? parent === undefined || !isRunning(parent) : parent === only
    for (const parent of [...this.#streaming.keys()].filter(hasStopped)) this.#endStream(parent)
    for (const callId of [...this.#runningCalls]) {
      if (!isRunning(callId) && hasStopped(this.call(callId)?.parentCallId)) this.#endCall(callId, { state: 'stopped' })
    }
  }

  /** The retries of one request share a line. */
  #noteRetry(retry: Retry): void {
    const notice = retryNotice(retry)
    if (retry.attempt > 1 && this.#retryNotice !== undefined) this.#put(defined({ ...notice, id: this.#retryNotice }))
    else this.#retryNotice = this.add(notice)
  }
}

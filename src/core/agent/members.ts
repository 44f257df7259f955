import { startsSubagent, type Message, type ToolCall, type ToolResult } from '../formats/events'
import { isTaskTool } from '../formats/claude/task-calls'
import { targetOf } from '../log/tool-summary'
import { asText } from '../json'
import { clip, oneLine } from '../text'
import { sentMail, teammateName, type Mail } from '../team/mail'
import type { Member } from '../team/team'

export interface TeamMessage {
  from: string
  /** `*` is everyone. */
  to: string
  text: string
  at?: number
}

/** The id under which the session's main agent is kept. */
export const MAIN = ''

interface Worker {
  description: string
  /** The worker that started it. */
  byId: string
  /** Its latest call, or else its latest words. */
  action?: string
  hasSpoken?: boolean
}

type OpenCall = ToolCall & { workerId: string; action: string }

const MAX_MESSAGES = 300
const MAX_MESSAGE = 4_000
const MAX_ACTION = 200

/** What a session's agent, its sub-agents and its teammates are doing, and saying to one another. */
export class Crew {
  readonly workers = new Map<string, Worker>()
  /** As the lead's records have them, by name. */
  readonly teammates = new Map<string, Member>()
  messages: TeamMessage[] = []
  /** By its own records. A lead's process is busy whenever any teammate is. */
  isMainInTurn = false
  mainModel?: string

  readonly #openCalls = new Map<string, OpenCall>()
  /** Sent messages whose delivery is still to be seen. Each shows once, though both ends record it. */
  #undelivered: TeamMessage[] = []

  /** `self` gives the main agent's name in its team. */
  constructor(
    private readonly folder: string,
    private readonly self: () => string,
  ) {}

  /** The one call that could be waiting for permission. With several, nothing tells which it is. */
  get onlyOpenCall(): OpenCall | undefined {
    const calls = [...this.#openCalls.values()].filter(
      ({ id, name }) => !isTaskTool(name) && !this.workers.get(id)?.hasSpoken,
    )
    return new Set(calls.map(({ workerId }) => workerId)).size === 1 ? calls[0] : undefined
  }

  read(message: Message): void {
    const { parentCallId: workerId = MAIN, subagentName: description } = message
    // Its call may lie in an earlier session.
    if (description && !this.workers.has(workerId)) this.workers.set(workerId, { description, byId: MAIN })
    switch (message.kind) {
      case 'context':
        return void (this.mainModel = (workerId === MAIN && message.model) || this.mainModel)
      case 'turn-start':
      case 'prompt':
        this.isMainInTurn ||= workerId === MAIN
        if (message.kind === 'prompt' && message.mail) this.#receive(message.mail, workerId, message.writtenAt)
        return
      case 'block':
        return message.block === 'text' ? this.#note(workerId, message.text) : undefined
      case 'call':
        return this.#open(message, workerId)
      case 'call-result':
        return this.#close(message, message.writtenAt)
      case 'work-end':
        return this.#dropCallsOf(message.callId)
      case 'turn-end':
      case 'rest':
        this.isMainInTurn &&= workerId !== MAIN
        return this.#dropCallsOf(workerId)
    }
  }

  /** For the session that follows `/clear`, in which the helpers go on. */
  inherit({ workers, mainModel }: Crew): void {
    for (const [id, worker] of workers) this.workers.set(id, worker)
    this.mainModel = mainModel
  }

  halt(): void {
    this.isMainInTurn = false
    this.#openCalls.clear()
  }

  nameOf(workerId: string): string | undefined {
    if (workerId === MAIN) return this.self()
    return teammateName(workerId) ?? this.workers.get(workerId)?.description
  }

  #note(workerId: string, action: string): void {
    const worker = this.workers.get(workerId) ?? { description: 'Sub-agent', byId: MAIN }
    this.workers.set(workerId, {
      ...worker,
      hasSpoken: true,
      action: oneLine(clip(action, MAX_ACTION)) || worker.action,
    })
  }

  #open(call: ToolCall, workerId: string): void {
    const { id, name, input } = call
    const action = `${name} ${targetOf(name, input, this.folder)}`.trim()
    this.#openCalls.set(id, { ...call, workerId, action })
    this.#note(workerId, isTaskTool(name) ? (this.workers.get(workerId)?.action ?? 'Updating its list') : action)
    if (startsSubagent(name))
      this.workers.set(id, { description: asText(input.description) ?? 'Sub-agent', byId: workerId })
  }

  #close({ id, isError, data }: ToolResult, at: number | undefined): void {
    const call = this.#openCalls.get(id)
    this.#openCalls.delete(id)
    if (!call || isError || data?.success === false) return
    if (data?.status === 'completed') this.#dropCallsOf(id)
    const name = data?.status === 'teammate_spawned' ? asText(data.name) : undefined
    if (name) {
      const [role, job, model] = [data?.agent_type, call.input.description, data?.model].map(asText)
      this.teammates.set(name, { name, role, job, model, color: asText(data?.color) })
    }
    const sent = call.name === 'SendMessage' ? sentMail(call.input) : undefined
    if (!sent) return
    const message = { ...sent, from: this.nameOf(call.workerId) || 'A teammate', at }
    this.#undelivered = [...this.#undelivered, message].slice(-MAX_MESSAGES)
    this.#add(message)
  }

  #receive({ from, text, signal }: Mail, workerId: string, at: number | undefined): void {
    const to = this.nameOf(workerId) || 'A teammate'
    const sender = this.teammates.get(from)
    if (sender && signal?.type === 'shutdown_approved') this.teammates.set(from, { ...sender, hasLeft: true })
    // A member is told of every task that it takes itself, and the lead of every turn that ends.
    if (from === to || signal?.type === 'idle_notification') return
    const sent = this.#undelivered.find(
      (some) => some.from === from && some.text === text && ['*', to].includes(some.to),
    )
    if (!sent) this.#add({ from, to, text, at })
    else if (sent.to !== '*') this.#undelivered = this.#undelivered.filter((other) => other !== sent)
  }

  #add(message: TeamMessage): void {
    this.messages = [...this.messages, { ...message, text: clip(message.text, MAX_MESSAGE) }].slice(-MAX_MESSAGES)
  }

  #dropCallsOf(workerId: string): void {
    for (const [id, call] of this.#openCalls) if (call.workerId === workerId) this.#openCalls.delete(id)
  }
}

import { startsSubagent, type ConversationEvent, type ToolCall, type ToolResult } from '../formats/events'
import { isTaskTool } from '../formats/claude/task-calls'
import { targetOf } from '../log/tool-summary'
import { asText } from '../json'
import { clip, oneLine } from '../text'
import { LEAD, sentMail, teammateName, type Mail } from '../team/mail'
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

interface MemberWork {
  description: string
  /** The member that started it. */
  startedBy: string
  /** Its latest call, or else its latest words. */
  action?: string
  hasSpoken?: boolean
}

type OpenCall = ToolCall & { memberId: string; action: string }

const MAX_MESSAGES = 300
const MAX_MESSAGE = 4_000
const MAX_ACTION = 200

/** What a session's agent, its sub-agents and its teammates are doing, and saying to one another. */
export class Members {
  readonly byId = new Map<string, MemberWork>()
  /** As the lead's records have them, by name. */
  readonly teammates = new Map<string, Member>()
  messages: TeamMessage[] = []
  /** Whether the main agent is in a turn, by its own records. A lead's process says "busy" whenever any teammate is. */
  isMainInTurn = false
  mainModel?: string

  readonly #openCalls = new Map<string, OpenCall>()
  /** Sent messages whose delivery is still to be seen. Each shows once, though both ends record it. */
  #undelivered: TeamMessage[] = []

  /** The main agent's name in its team, if it is not the lead. */
  #self?: string

  constructor(private readonly folder: string) {}

  /** The one call that could be waiting for permission. With several, nothing tells which it is. */
  get onlyOpenCall(): OpenCall | undefined {
    const calls = [...this.#openCalls.values()].filter(
      ({ id, name }) => !isTaskTool(name) && !this.byId.get(id)?.hasSpoken,
    )
    return new Set(calls.map(({ memberId }) => memberId)).size === 1 ? calls[0] : undefined
  }

  read(event: ConversationEvent): void {
    const { parentCallId: memberId = MAIN, subagentName: description } = event
    // The call that started this sub-agent may lie in an earlier session.
    if (description && !this.byId.has(memberId)) this.byId.set(memberId, { description, startedBy: MAIN })
    switch (event.kind) {
      case 'context':
        return void (this.mainModel = (memberId === MAIN && event.model) || this.mainModel)
      case 'in-team':
        return void (this.#self ??= event.member)
      case 'turn-start':
      case 'prompt':
        this.isMainInTurn ||= memberId === MAIN
        if (event.kind === 'prompt' && event.mail) this.#receive(event.mail, memberId, event.writtenAt)
        return
      case 'block':
        return event.block === 'text' ? this.#note(memberId, event.text) : undefined
      case 'call':
        return this.#open(event, memberId)
      case 'call-result':
        return this.#close(event, event.writtenAt)
      case 'work-end':
        return this.#dropCallsOf(event.callId)
      case 'turn-end':
      case 'rest':
        this.isMainInTurn &&= memberId !== MAIN
        return this.#dropCallsOf(memberId)
    }
  }

  /** For the session that follows `/clear`, in which the members go on. */
  inherit({ byId, mainModel }: Members): void {
    for (const [id, member] of byId) this.byId.set(id, member)
    this.mainModel = mainModel
  }

  halt(): void {
    this.isMainInTurn = false
    this.#openCalls.clear()
  }

  nameOf(memberId: string): string | undefined {
    if (memberId === MAIN) return this.#self ?? LEAD
    return teammateName(memberId) ?? this.byId.get(memberId)?.description
  }

  #note(memberId: string, action: string): void {
    const member = this.byId.get(memberId) ?? { description: 'Sub-agent', startedBy: MAIN }
    this.byId.set(memberId, {
      ...member,
      hasSpoken: true,
      action: oneLine(clip(action, MAX_ACTION)) || member.action,
    })
  }

  #open(call: ToolCall, memberId: string): void {
    const { id, name, input } = call
    const action = `${name} ${targetOf(name, input, this.folder)}`.trim()
    this.#openCalls.set(id, { ...call, memberId, action })
    this.#note(memberId, isTaskTool(name) ? (this.byId.get(memberId)?.action ?? 'Updating its list') : action)
    if (startsSubagent(name))
      this.byId.set(id, { description: asText(input.description) ?? 'Sub-agent', startedBy: memberId })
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
    const message = { ...sent, from: this.nameOf(call.memberId) || 'A teammate', at }
    this.#undelivered = [...this.#undelivered, message].slice(-MAX_MESSAGES)
    this.#add(message)
  }

  #receive({ from, text, signal }: Mail, memberId: string, at: number | undefined): void {
    const to = this.nameOf(memberId) || 'A teammate'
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

  #dropCallsOf(memberId: string): void {
    for (const [id, call] of this.#openCalls) if (call.memberId === memberId) this.#openCalls.delete(id)
  }
}

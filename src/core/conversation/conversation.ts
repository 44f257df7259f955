import { textOf } from '../claude/content'
import {
  contentOf,
  controlRefusal,
  controlRequest,
  controlResponse,
  userMessage,
  type ControlRequest,
  type Outgoing,
} from '../claude/input'
import type { Message, TurnEnd } from '../claude/messages'
import { readMessages } from '../claude/read-messages'
import type { SessionTasks } from '../claude/session-tasks'
import { asText, type JsonObject } from '../json'
import { RecordReader } from '../records/record-reader'
import { Crew } from '../team/crew'
import { asSeenBy } from '../team/helper-view'
import { LEAD } from '../team/mail'
import { plural } from '../text'
import { factsFromMessage, factsFromResponse, noFacts, type Facts } from './facts'
import { Log, type DetailStore } from './log'
import { apiProblem, failedTurn, type Problem } from './problems'
import { readRequest, responseTo, type AgentRequest, type Answer } from './requests'
import type { AgentStatus } from './status'

export interface Surroundings {
  folder: string
  /** It outlives a conversation that is loaded afresh from its transcript. */
  tasks: SessionTasks
  /** The sub-agent or teammate whose log this is, if not the main agent's. */
  helperId?: string
  details?: DetailStore
  now(): number
}

const CONTROL_NAMES: Record<ControlRequest['subtype'], string> = {
  initialize: 'list its commands and models',
  interrupt: 'interrupt',
  set_model: 'change the model',
  set_permission_mode: 'change the permission mode',
}

/** Both sides of the talk with one agent, across however many processes: bytes in, state out. */
export class Conversation {
  readonly log: Log
  readonly crew: Crew
  facts: Facts = noFacts
  requests: AgentRequest[] = []
  problem: Problem | null = null
  isConnected = false

  #write: (record: JsonObject) => void = () => {}
  #records = this.#newRecordReader()
  readonly #tasks: SessionTasks
  readonly #awaitedResponses = new Map<string, ControlRequest>()
  #controlCount = 0
  /** A message is on its way, and the turn that it starts has not been announced yet. */
  #awaitsTurn = false
  #turnSaidSomething = false
  #askedToInterrupt = false
  #awaitsCommandOutput = false
  #uncountedCost = 0

  constructor(private readonly surroundings: Surroundings) {
    this.log = new Log(surroundings.folder, surroundings.details)
    this.#tasks = surroundings.tasks
    this.crew = new Crew(surroundings.folder, () => this.#tasks.member ?? LEAD)
  }

  get backgroundAgents(): number {
    return this.#tasks.activity.backgroundCount
  }

  /** What runs beside the turn, in words. */
  get backgroundWork(): string | null {
    const { backgroundCount, commands, untracked, inTurn } = this.#tasks.activity
    const parts = [
      backgroundCount > 0 && plural(backgroundCount, 'background agent'),
      commands.size > 0 && !inTurn && plural(commands.size, 'background command'),
      untracked > 0 && `${plural(untracked, 'background agent')} that may have finished`,
    ]
    return parts.filter(Boolean).join(', ') || null
  }

  get status(): AgentStatus {
    if (this.requests.length > 0) return 'needs-you'
    if (this.#awaitsTurn || this.#tasks.activity.inTurn) return 'working'
    if (this.problem) return 'failed'
    if (this.#tasks.activity.isBusy) return 'working'
    return this.isConnected ? 'idle' : 'ended'
  }

  /** Takes in a record that was written to a file. Nothing in it can be answered. */
  replay(record: JsonObject): void {
    for (const message of readMessages(record)) {
      if (message.kind === 'request' || message.kind === 'request-withdrawn') continue
      const isOthersPrompt = message.kind === 'echo' && !message.text.startsWith('<')
      this.#read(isOthersPrompt ? { ...message, kind: 'prompt', isMidTurn: true } : message, message.writtenAt)
    }
  }

  /** Takes in a record of an earlier session, for the log alone. */
  recall(record: JsonObject): void {
    for (const message of readMessages(record)) {
      const seen = this.#seen(message)
      if (seen) this.log.read(seen, () => false)
    }
  }

  /** Nothing is running, whatever the records have said. */
  halt(at: number | undefined): void {
    this.#tasks.halt(at)
    this.crew.halt()
    this.log.halt()
  }

  /** A new process is taking over. */
  connect(write: (record: JsonObject) => void): void {
    this.halt(this.#tasks.lastAt)
    this.#write = write
    this.#uncountedCost = 0
    this.isConnected = true
    this.problem = null
    this.#records = this.#newRecordReader()
    this.control({ subtype: 'initialize' })
  }

  receive(bytes: Uint8Array): void {
    this.#records.push(bytes)
  }

  /** The process has ended, or never started. */
  disconnect(problem?: Problem): void {
    this.#records.end()
    this.isConnected = this.#awaitsTurn = this.#askedToInterrupt = false
    this.requests = []
    this.#awaitedResponses.clear()
    this.learn({ isCompacting: false })
    this.halt(this.surroundings.now())
    if (problem) this.fail(problem)
  }

  send(message: Outgoing, uuid: string): void {
    const text = textOf(contentOf(message))
    const { inTurn } = this.#tasks.activity
    this.log.addPrompt(text, uuid, inTurn || this.#awaitsTurn)
    this.#awaitsTurn ||= !inTurn
    this.#awaitsCommandOutput = !inTurn && text.startsWith('/')
    this.problem = null
    this.#write(userMessage(message, uuid))
  }

  control(request: ControlRequest): void {
    const id = `taskdeck-${++this.#controlCount}`
    this.#askedToInterrupt ||= request.subtype === 'interrupt' && (this.#awaitsTurn || this.#tasks.activity.inTurn)
    this.#awaitedResponses.set(id, request)
    this.#write(controlRequest(id, request))
  }

  /** A request that was withdrawn in the meantime takes no answer. */
  answer(requestId: string, answer: Answer): void {
    const request = this.requests.find(({ id }) => id === requestId)
    if (!request) return
    this.#dropRequests(({ id }) => id === requestId)
    this.log.setCallState(request.callId, answer.type === 'deny' ? 'denied' : 'running')
    this.#write(controlResponse(requestId, responseTo(request, answer)))
  }

  /** Takes in what `/clear` does, for versions that cannot clear by themselves. */
  clear(command: string): void {
    this.log.add({ kind: 'prompt', text: command })
    this.#read({ kind: 'cleared' }, this.surroundings.now())
  }

  /** The new process did not resume. That is news only if the agent had something to remember. */
  noteFreshStart(): void {
    if (this.facts.contextTokens === null) return
    this.log.add({ kind: 'notice', text: 'Claude Code has no record of this conversation, so it starts afresh.' })
    this.learn({ contextTokens: null })
  }

  #newRecordReader(): RecordReader {
    return new RecordReader({
      record: (record) => readMessages(record).forEach((message) => this.#read(message, this.surroundings.now())),
      skipped: ({ warning }) => warning && this.log.warn(`Claude Code's output, ${warning}.`),
    })
  }

  #read(received: Message, at: number | undefined): void {
    const message = received.kind === 'turn-end' ? this.#judged(received) : this.#tasks.activity.byFirstCall(received)
    this.#tasks.read(message, at)
    this.crew.read(message)
    const seen = this.#seen(message)
    if (seen) this.#show(seen)
  }

  #seen(message: Message): Message | undefined {
    return asSeenBy(this.surroundings.helperId, message, (callId) => this.log.call(callId) !== undefined)
  }

  #show(message: Message): void {
    if (message.kind === 'call-result' && message.isError && this.#askedToInterrupt) this.log.stopCall(message.id)
    else this.log.read(message, (callId) => this.#tasks.activity.subagents.has(callId))
    this.learn(factsFromMessage(this.facts, message))

    switch (message.kind) {
      case 'prompt':
      case 'turn-start':
        this.#awaitsTurn = false
        this.problem = null
        break
      case 'cleared':
        this.#uncountedCost = 0
        this.#turnSaidSomething = true
        break
      case 'block':
      case 'call':
      case 'compacted':
      case 'command-output':
        this.#turnSaidSomething = true
        break
      case 'api-error':
        if (!message.parentCallId) this.fail(apiProblem(message))
        break
      case 'turn-end':
        return this.#endTurn(message)
      case 'request':
        return this.#takeRequest(message.id, message.request)
      case 'request-withdrawn':
        return this.#dropRequests(({ id }) => id === message.id)
      case 'call-result':
        return this.#dropRequests(({ callId }) => callId === message.id)
      case 'response':
        return this.#takeResponse(message.id, message.body, message.error)
    }
  }

  /** Older versions end an interrupted turn and a broken one alike. Only we know whether we asked. */
  #judged(end: Message & TurnEnd): Message {
    const isBroken = end.outcome === 'interrupted' && !this.#askedToInterrupt && end.text !== ''
    return { ...end, outcome: isBroken ? 'failed' : end.outcome, costUsd: this.#totalCost(end.costUsd) }
  }

  /** A resumed process counts on from the last cost that it saved, and one that was killed saved none. */
  #totalCost(reported: number | undefined): number | undefined {
    if (reported === undefined) return undefined
    const known = this.facts.costUsd ?? 0
    if (reported + this.#uncountedCost < known) this.#uncountedCost = known
    return reported + this.#uncountedCost
  }

  #endTurn({ outcome, text }: TurnEnd): void {
    // A process killed in its first moments leaves a transcript that can be neither resumed nor replaced.
    if (outcome === 'failed' && text.startsWith('No conversation found')) this.learn({ sessionId: null })
    if (outcome === 'failed' && !this.problem) this.fail(failedTurn(text))
    if (outcome !== 'failed') this.problem = null
    // Some slash commands answer only here.
    if (outcome === 'done' && !this.#turnSaidSomething) {
      if (text !== '') this.log.add({ kind: 'output', text })
      else if (this.#awaitsCommandOutput)
        this.log.add({ kind: 'notice', text: 'Claude Code gave no answer to that command.' })
    }
    if (this.backgroundAgents === 0 && outcome !== 'done') this.requests = []
    this.#awaitsTurn = this.#turnSaidSomething = this.#askedToInterrupt = this.#awaitsCommandOutput = false
  }

  #takeRequest(id: string, body: JsonObject): void {
    if (body.subtype !== 'can_use_tool') {
      // The CLI waits for an answer, so silence would hang it.
      return this.#write(controlRefusal(id, `Taskdeck cannot answer "${asText(body.subtype)}".`))
    }
    const request = readRequest(id, body, this.surroundings.folder)
    const parentCallId = this.log.call(request.callId ?? '')?.parentCallId
    const asker = parentCallId ? this.log.call(parentCallId)?.target : body.agent_id ? 'A sub-agent' : undefined
    this.requests = [...this.requests, { ...request, asker }]
    this.log.setCallState(request.callId, 'waiting')
  }

  #takeResponse(id: string, body: JsonObject, error: string | undefined): void {
    const request = this.#awaitedResponses.get(id)
    if (!request) return
    this.#awaitedResponses.delete(id)
    if (error === undefined) return this.learn(factsFromResponse(this.facts, request, body))
    this.log.add({ kind: 'notice', text: `Claude Code refused to ${CONTROL_NAMES[request.subtype]}: ${error}` })
  }

  #dropRequests(isOver: (request: AgentRequest) => boolean): void {
    if (this.requests.some(isOver)) this.requests = this.requests.filter((request) => !isOver(request))
  }

  fail(problem: Problem): void {
    this.problem = problem
    this.log.add({ kind: 'problem', problem })
  }

  learn(facts: Partial<Facts>): void {
    this.facts = { ...this.facts, ...facts }
  }
}

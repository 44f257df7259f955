import { controlRefusal, controlRequest, controlResponse, userMessage, type ControlRequest } from '../claude/input'
import type { Message, TurnEnd } from '../claude/messages'
import { readMessages } from '../claude/read-messages'
import { ClaudeReader } from '../formats/claude'
import { asText, type JsonObject } from '../json'
import { RecordReader } from '../records/record-reader'
import type { TaskEvent } from '../tasks/events'
import type { TaskList } from '../tasks/model'
import { emptyBoard, reduce } from '../tasks/reducer'
import { factsFromMessage, factsFromResponse, noFacts, type Facts } from './facts'
import { Log } from './log'
import { apiProblem, failedTurn, type Problem } from './problems'
import { readRequest, responseTo, type AgentRequest, type Answer } from './requests'
import type { AgentStatus } from './status'

export interface Surroundings {
  folder: string
  now(): number
  /** Writes a record to the agent. */
  write(record: JsonObject): void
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
  facts: Facts = noFacts
  requests: AgentRequest[] = []
  problem: Problem | null = null
  isConnected = false

  #board = emptyBoard
  #records = this.#newRecordReader()
  readonly #tasks = new ClaudeReader()
  readonly #awaitedResponses = new Map<string, ControlRequest>()
  #controlCount = 0
  /** A message is on its way, and the turn that it starts has not been announced yet. */
  #awaitsTurn = false
  #turnSaidSomething = false
  #askedToInterrupt = false

  constructor(private readonly surroundings: Surroundings) {
    this.log = new Log(surroundings.folder)
  }

  get lists(): TaskList[] {
    return this.#board.lists
  }

  get backgroundAgents(): number {
    return this.#tasks.activity.backgroundCount
  }

  get status(): AgentStatus {
    if (this.requests.length > 0) return 'needs-you'
    if (this.#awaitsTurn || this.#tasks.activity.isBusy) return 'working'
    if (this.problem) return 'failed'
    return this.isConnected ? 'idle' : 'ended'
  }

  /** A new process is taking over. */
  connect(): void {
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
    this.#learn({ isCompacting: false })
    this.#apply(this.#tasks.halt(this.surroundings.now()))
    this.log.halt()
    if (problem) this.#fail(problem)
  }

  send(text: string, uuid: string): void {
    const { inTurn } = this.#tasks.activity
    this.log.addPrompt(text, uuid, inTurn || this.#awaitsTurn)
    this.#awaitsTurn ||= !inTurn
    this.problem = null
    this.surroundings.write(userMessage(text, uuid))
  }

  control(request: ControlRequest): void {
    const id = `taskdeck-${++this.#controlCount}`
    this.#askedToInterrupt ||= request.subtype === 'interrupt' && (this.#awaitsTurn || this.#tasks.activity.inTurn)
    this.#awaitedResponses.set(id, request)
    this.surroundings.write(controlRequest(id, request))
  }

  /** A request that was withdrawn in the meantime takes no answer. */
  answer(requestId: string, answer: Answer): void {
    const request = this.requests.find(({ id }) => id === requestId)
    if (!request) return
    this.#dropRequests(({ id }) => id === requestId)
    this.log.setCallState(request.callId, answer.type === 'deny' ? 'denied' : 'running')
    this.surroundings.write(controlResponse(requestId, responseTo(request, answer)))
  }

  /** Takes in what `/clear` does, for versions that cannot clear by themselves. */
  clear(command: string): void {
    this.log.add({ kind: 'prompt', text: command })
    this.#read({ kind: 'cleared' })
  }

  /** The new process did not resume. That is news only if the agent had something to remember. */
  noteFreshStart(): void {
    if (this.facts.contextTokens === null) return
    this.log.add({ kind: 'notice', text: 'Claude Code has no record of this conversation, so it starts afresh.' })
    this.#learn({ contextTokens: null })
  }

  #newRecordReader(): RecordReader {
    return new RecordReader({
      record: (record) => readMessages(record).forEach((message) => this.#read(message)),
      skipped: (warning) => this.log.add({ kind: 'notice', text: `Claude Code's output, ${warning}.` }),
    })
  }

  #read(received: Message): void {
    const message = received.kind === 'turn-end' ? this.#judged(received) : received
    this.#apply(this.#tasks.readMessage(message, this.surroundings.now()))
    this.log.read(message, (callId) => this.#tasks.activity.subagents.has(callId))
    this.#learn(factsFromMessage(this.facts, message))

    switch (message.kind) {
      case 'turn-start':
        this.#awaitsTurn = false
        this.problem = null
        break
      case 'block':
      case 'command-output':
        this.#turnSaidSomething = true
        break
      case 'api-error':
        if (!message.parentCallId) this.#fail(apiProblem(message))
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
    return isBroken ? { ...end, outcome: 'failed' } : end
  }

  #endTurn({ outcome, text }: TurnEnd): void {
    // A process killed in its first moments leaves a transcript that can be neither resumed nor replaced.
    if (outcome === 'failed' && text.startsWith('No conversation found')) this.#learn({ sessionId: null })
    if (outcome === 'failed' && !this.problem) this.#fail(failedTurn(text))
    if (outcome !== 'failed') this.problem = null
    // Some slash commands answer only here.
    if (outcome === 'done' && !this.#turnSaidSomething && text !== '') this.log.add({ kind: 'output', text })
    if (this.backgroundAgents === 0 && outcome !== 'done') this.requests = []
    this.#awaitsTurn = this.#turnSaidSomething = this.#askedToInterrupt = false
  }

  #takeRequest(id: string, body: JsonObject): void {
    if (body.subtype !== 'can_use_tool') {
      // The CLI waits for an answer, so silence would hang it.
      return this.surroundings.write(controlRefusal(id, `Taskdeck cannot answer "${asText(body.subtype)}".`))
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
    if (error === undefined) return this.#learn(factsFromResponse(this.facts, request, body))
    this.log.add({ kind: 'notice', text: `Claude Code refused to ${CONTROL_NAMES[request.subtype]}: ${error}` })
  }

  #dropRequests(isOver: (request: AgentRequest) => boolean): void {
    if (this.requests.some(isOver)) this.requests = this.requests.filter((request) => !isOver(request))
  }

  #fail(problem: Problem): void {
    this.problem = problem
    this.log.add({ kind: 'problem', problem })
  }

  #learn(facts: Partial<Facts>): void {
    this.facts = { ...this.facts, ...facts }
  }

  #apply(events: TaskEvent[]): void {
    this.#board = events.reduce(reduce, this.#board)
  }
}

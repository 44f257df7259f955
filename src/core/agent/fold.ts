// The one fold. Whatever an agent's source is, its events end here, and add up to all that we show of it.
import type { ConversationEvent } from '../formats/events'
import { Log, type DetailStore } from '../log/log'
import { PlainText } from '../log/plain-text'
import { apiProblem, type Problem } from '../log/problems'
import type { AgentRequest } from '../requests/requests'
import type { TaskList } from '../tasks/model'
import type { Phase } from '../tasks/phase'
import { emptyBoard, reduce, type Board } from '../tasks/reducer'
import type { AgentEvent } from './events'
import { factsFromEvent, type Facts } from './facts'
import { asSeenBy, listsSeenBy } from './member-view'
import { Members } from './members'

export interface FoldOptions {
  /** Paths below this folder are shown relative to it. */
  folder?: string
  /** The lists to go on from. */
  board?: Board
  /** The sub-agent or teammate whose log and lists are wanted, if not the main agent's. */
  memberId?: string
  details?: DetailStore
  /** The log to write in, for the fold of an earlier session of the same agent. */
  log?: Log
  /** Nobody will see the conversation, so no log is kept of it. */
  onlyLists?: boolean
  /** Whether the sub-agent that a call started is at work, where the source can tell. */
  isRunning?: (callId: string) => boolean
}

const never = () => false

/** Read its fields freely, but change them only through `take`. */
export class AgentFold {
  board: Board
  phase?: Phase
  facts: Facts = {}
  problem?: Problem
  /** The requests that wait for the user, oldest first. */
  requests: AgentRequest[] = []
  /** Since when a request has been waiting. */
  askedAt?: number
  readonly log: Log
  readonly members: Members
  readonly #plain: PlainText
  readonly #hasCall = (callId: string) => this.log.call(callId) !== undefined

  constructor(private readonly options: FoldOptions = {}) {
    const { folder = '', board = emptyBoard, details, log } = options
    this.board = board
    this.log = log ?? new Log(folder, details)
    this.members = new Members(folder)
    this.#plain = new PlainText(this.log)
  }

  get lists(): TaskList[] {
    const { memberId } = this.options
    return memberId ? listsSeenBy(memberId, this.board.lists, this.#hasCall) : this.board.lists
  }

  /** The event as it belongs in this log. Undefined if it is another member's. */
  seen(event: ConversationEvent): ConversationEvent | undefined {
    return asSeenBy(this.options.memberId, event, this.#hasCall)
  }

  /** `at` is when it happened, where that is known. */
  take(event: AgentEvent, at?: number): void {
    if ('type' in event) return void (this.board = reduce(this.board, event))
    this.log.now = at
    this.#plain.retract()
    if (event.kind === 'plain') return this.#plain.add(event.line)
    this.#plain.flush()
    switch (event.kind) {
      case 'phase':
        return void (this.phase = event.phase)
      case 'facts':
        return void (this.facts = { ...this.facts, ...event.facts })
      case 'entry':
        return this.log.returnPoints.note(this.log.add(event.entry), event.turnId)
      case 'warning':
        return this.log.warn(event.text)
      case 'unfinished':
        return this.#plain.showUnfinished(event.lines)
      case 'problem':
        return this.#setProblem(event.problem)
      case 'asked':
        if (this.requests.length === 0) this.askedAt = at
        return this.#addRequest(event.request, event.isBySubagent)
      case 'answered':
        this.#dropRequests(({ id }) => id === event.request.id)
        return this.log.setCallState(event.request.callId, event.isDenied ? 'denied' : 'running')
      case 'halt':
        this.#dropRequests(() => true)
        this.members.halt()
        return this.log.halt()
      default:
        return this.#converse(event)
    }
  }

  #converse(event: ConversationEvent): void {
    const { onlyLists, isRunning = never } = this.options
    if (event.kind === 'request-withdrawn') this.#dropRequests(({ id }) => id === event.id)
    if (event.kind === 'call-result') this.#dropRequests(({ callId }) => callId === event.id)
    if (!onlyLists) this.members.read(event)
    const seen = this.seen(event)
    if (!seen) return
    if (!onlyLists) this.log.read(seen, isRunning)
    if (seen.kind === 'prompt' || seen.kind === 'turn-start') this.problem = undefined
    if (seen.kind === 'api-error' && !seen.parentCallId) this.#setProblem(apiProblem(seen))
    const learnt = factsFromEvent(this.facts, seen)
    if (learnt) this.facts = { ...this.facts, ...learnt }
  }

  #setProblem(problem: Problem | undefined): void {
    this.problem = problem
    if (problem) this.log.add({ kind: 'problem', problem })
  }

  #addRequest(request: AgentRequest, isBySubagent: boolean): void {
    const parentCallId = this.log.call(request.callId ?? '')?.parentCallId
    const asker = parentCallId ? this.log.call(parentCallId)?.target : isBySubagent ? 'A sub-agent' : undefined
    this.requests = [...this.requests, { asker, ...request }]
    if (request.kind === 'permission') this.log.setDiff(request.callId, request.diff)
    this.log.setCallState(request.callId, 'waiting')
  }

  #dropRequests(isOver: (request: AgentRequest) => boolean): void {
    if (this.requests.some(isOver)) this.requests = this.requests.filter((request) => !isOver(request))
  }
}

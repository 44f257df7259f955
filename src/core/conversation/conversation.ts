import { textOf } from '../formats/content'
import { contentOf, type ControlRequest } from './input'
import type { ConversationEvent, TurnEnd } from '../formats/events'
import { readEvents, unknownTypeOf } from '../formats/claude/read-events'
import { notice, warning } from '../formats/claude/read-notices'
import type { SessionTasks } from '../formats/claude/session-tasks'
import { sentIdOf } from '../formats/claude/transcript-records'
import { asText, type JsonObject } from '../json'
import { RecordReader } from '../records/record-reader'
import { Members } from '../agent/members'
import { asSeenBy } from '../agent/member-view'
import { LEAD } from '../team/mail'
import { Channel, type ControlResponse } from './channel'
import { factsFromEvent, factsFromResponse, noFacts, type Facts } from '../agent/facts'
import type { Grant } from '../requests/grants'
import { Log, type DetailStore } from '../log/log'
import { OpenRequests } from './open-requests'
import type { Outbox, Unsent } from './outbox'
import { apiProblem, failedTurn, type Problem } from '../log/problems'
import { grantIn, type AgentRequest, type Answer, type RequestContext } from '../requests/requests'
import { newsInResponse } from './responses'
import { serverNews } from '../agent/servers'
import type { AgentStatus } from '../agent/status'

export interface Surroundings {
  folder: string
  /** These two outlive a conversation that is loaded afresh from its transcript. */
  tasks: SessionTasks
  outbox: Outbox
  /** The sub-agent or teammate whose log this is, if not the main agent's. */
  memberId?: string
  details?: DetailStore
  now(): number
}

export interface Process extends Omit<RequestContext, 'folder'> {
  write: (record: JsonObject) => void
  /** It has printed a type of record that we do not know. */
  printedUnknown(type: string): void
}

/** What we need to know of the turn under way, to tell how it ended. */
interface Turn {
  hasSaidSomething?: boolean
  isInterrupted?: boolean
  isCommand?: boolean
  hasHookStopped?: boolean
  usageLimit?: { resetsAt?: number }
}

/** Both sides of the talk with one agent, across however many processes: bytes in, state out. */
export class Conversation {
  readonly log: Log
  readonly members: Members
  facts: Facts = noFacts
  problem: Problem | null = null

  #process?: { channel: Channel; requests: OpenRequests; records: RecordReader }
  readonly #tasks: SessionTasks
  #turn: Turn = {}
  #uncountedCost = 0

  constructor(private readonly surroundings: Surroundings) {
    this.log = new Log(surroundings.folder, surroundings.details)
    this.#tasks = surroundings.tasks
    this.members = new Members(surroundings.folder, () => this.#tasks.member ?? LEAD)
  }

  get channel(): Channel | undefined {
    return this.#process?.channel
  }

  get requests(): AgentRequest[] {
    return this.#process?.requests.all ?? []
  }

  get status(): AgentStatus {
    const { inTurn, isBusy, backgroundJobs } = this.#tasks.activity
    if (this.requests.length > 0) return 'needs-you'
    if (inTurn || this.surroundings.outbox.pending.length > 0) return 'working'
    if (this.problem) return 'failed'
    if (isBusy || backgroundJobs.length > 0) return 'working'
    return this.#process ? 'idle' : 'ended'
  }

  /** Takes in a record that was written to a file. Nothing in it can be answered. */
  replay(record: JsonObject): void {
    // We may have ended before we heard that the agent took it.
    this.surroundings.outbox.take(sentIdOf(record))
    for (const event of readEvents(record)) {
      const isOthersPrompt = event.kind === 'echo' && !event.text.startsWith('<')
      this.#read(isOthersPrompt ? { ...event, kind: 'prompt', isMidTurn: true } : event, event.writtenAt)
    }
  }

  /** Takes in a record of an earlier session, for the log alone. */
  recall(record: JsonObject): void {
    for (const event of readEvents(record)) {
      const seen = this.#seen(event)
      if (seen) this.log.read(seen, () => false)
    }
  }

  /** Nothing is running, whatever the records have said. */
  halt(at: number | undefined): void {
    this.#tasks.halt(at)
    this.members.halt()
    this.log.halt()
  }

  /** A new process is taking over. It is sent no message until its channel is opened. */
  connect(process: Process): Channel {
    const { outbox, folder } = this.surroundings
    this.halt(this.#tasks.lastAt)
    this.#uncountedCost = 0
    this.problem = null
    const channel = new Channel(process.write, outbox, {
      inTurn: () => this.#tasks.activity.inTurn,
      taken: (message) => this.#showPrompt(message),
      responded: (request, response) => this.#takeResponse(request, response),
    })
    const requests = new OpenRequests(this.log, process.write, { ...process, folder })
    const records = new RecordReader({
      record: (record) => {
        const unknown = unknownTypeOf(record)
        if (unknown !== undefined) process.printedUnknown(unknown)
        for (const event of readEvents(record)) {
          channel.read(event)
          this.#read(event, this.surroundings.now())
          requests.read(event)
        }
      },
      skipped: ({ warning }) => warning && this.log.warn(`Claude Code's output, ${warning}.`),
    })
    this.#process = { channel, requests, records }
    for (const subtype of ['initialize', 'get_settings'] as const) void channel.control({ subtype })
    return channel
  }

  receive(bytes: Uint8Array): void {
    this.#process?.records.push(bytes)
    this.channel?.handOver()
  }

  /** The process has ended, or never started. */
  disconnect(problem?: Problem): void {
    this.#process?.records.end()
    this.channel?.close()
    this.#process = undefined
    this.#turn = {}
    this.learn({ isCompacting: false, fallbackModel: null, servers: [] })
    this.halt(this.surroundings.now())
    if (problem) this.fail(problem)
  }

  /** Resolves once each message that waited has been taken, or is `not-sent`. */
  async interrupt(): Promise<void> {
    const { inTurn, jobs } = this.#tasks.activity
    const isAboutToStart = this.surroundings.outbox.at('starting').length > 0
    this.#turn.isInterrupted ||= inTurn || isAboutToStart
    for (const [callId, { workId, isWorkflow }] of inTurn || this.surroundings.outbox.pending.length > 0 ? [] : jobs) {
      // The interrupt itself ends a workflow. Version 2.1.63 does not announce the end of a job that is stopped.
      const noteEnd = ({ body }: ControlResponse) =>
        body && this.#read({ kind: 'work-end', callId, status: 'stopped' }, this.surroundings.now())
      if (!isWorkflow) void this.channel?.control({ subtype: 'stop_task', task_id: workId }).then(noteEnd)
    }
    await this.channel?.interrupt()
    if (!this.#tasks.activity.inTurn && this.surroundings.outbox.pending.length === 0) this.#turn = {}
  }

  /** Returns the standing permission that went with the answer, if one did. */
  answer(requestId: string, answer: Answer): Grant | undefined {
    const request = this.#process?.requests.answer(requestId, answer)
    const grant = request && grantIn(request, answer)
    // Version 2.0 does not announce these two changes of mode.
    const entersPlan = request?.kind === 'permission' && request.tool === 'EnterPlanMode' && answer.type === 'allow'
    const mode = entersPlan ? 'plan' : asText(grant?.update.mode)
    if (mode) this.learn({ mode })
    return grant
  }

  /** Takes in what `/clear` does, for versions that cannot clear by themselves. */
  clear(command: string): void {
    this.log.add({ kind: 'prompt', text: command })
    this.#read({ kind: 'cleared' }, this.surroundings.now())
  }

  /** The new process did not resume. That is news only if the agent had something to remember. */
  noteFreshStart(): void {
    if (this.facts.contextTokens === null) return
    this.log.tell(notice('Claude Code has no record of this conversation, so it starts afresh.'))
    this.learn({ contextTokens: null })
  }

  #showPrompt(message: Unsent): void {
    const text = textOf(contentOf(message))
    this.log.add({ kind: 'prompt', text })
    this.#turn.isCommand ||= !this.#tasks.activity.inTurn && text.startsWith('/')
  }

  #read(received: ConversationEvent, at: number | undefined): void {
    const event = received.kind === 'turn-end' ? this.#judged(received) : this.#tasks.activity.byFirstCall(received)
    this.#tasks.read(event, at)
    this.members.read(event)
    const seen = this.#seen(event)
    if (seen) this.#show(seen)
  }

  #seen(event: ConversationEvent): ConversationEvent | undefined {
    return asSeenBy(this.surroundings.memberId, event, (callId) => this.log.call(callId) !== undefined)
  }

  #show(event: ConversationEvent): void {
    const turn = this.#turn
    if (event.kind === 'call-result' && event.isError && turn.isInterrupted) this.log.stopCall(event.id)
    else this.log.read(event, (callId) => this.#tasks.activity.subagents.has(callId))
    if (event.kind === 'servers') serverNews(this.facts.servers, event.servers).forEach((news) => this.log.tell(news))
    if (event.kind === 'prompt' && !event.isMidTurn) turn.isCommand = event.text.startsWith('/')
    // A slash command can name a model for its own turn.
    const isCommands = turn.isCommand && (event.kind === 'turn-start' || event.kind === 'context')
    this.learn(factsFromEvent(this.facts, isCommands ? { ...event, model: undefined } : event))

    switch (event.kind) {
      case 'prompt':
      case 'turn-start':
        return void (this.problem = null)
      case 'cleared':
        this.#uncountedCost = 0
        return void (turn.hasSaidSomething = true)
      case 'hook-stop':
        return void (turn.hasHookStopped = turn.hasSaidSomething = true)
      case 'block':
      case 'call':
      case 'compacted':
      case 'command-output':
        return void (turn.hasSaidSomething = true)
      case 'limit-reached':
        return void (turn.usageLimit = { resetsAt: event.resetsAt })
      case 'api-error':
        if (!event.parentCallId) this.fail(apiProblem({ ...event, usageLimit: event.usageLimit ?? turn.usageLimit }))
        return
      case 'turn-end':
        return this.#endTurn(event)
    }
  }

  /** Older versions end an interrupted turn and a broken one alike. Only we know whether we asked. */
  #judged(end: ConversationEvent & TurnEnd): ConversationEvent {
    const isBroken = end.outcome === 'interrupted' && !this.#turn.isInterrupted && end.text !== ''
    return { ...end, outcome: isBroken ? 'failed' : end.outcome, costUsd: this.#totalCost(end.costUsd) }
  }

  /** A resumed process counts on from the last cost that it saved, and one that was killed saved none. */
  #totalCost(reported: number | undefined): number | undefined {
    if (reported === undefined) return undefined
    const known = this.facts.costUsd ?? 0
    if (reported + this.#uncountedCost < known) this.#uncountedCost = known
    return reported + this.#uncountedCost
  }

  #endTurn({ outcome, text, isStoppedByHook }: TurnEnd): void {
    const { hasSaidSomething, isCommand, hasHookStopped } = this.#turn
    // A process killed in its first moments leaves a transcript that can be neither resumed nor replaced.
    if (outcome === 'failed' && text.startsWith('No conversation found')) this.learn({ sessionId: null })
    if (outcome === 'failed' && !this.problem) this.fail(failedTurn(text))
    if (outcome !== 'failed') this.problem = null
    if (isStoppedByHook && !hasHookStopped) this.log.tell(warning('A hook stopped the turn.'))
    // Some slash commands answer only here.
    if (outcome === 'done' && !hasSaidSomething) {
      if (text !== '') this.log.add({ kind: 'output', text })
      else if (isCommand && this.#process) this.log.tell(notice('Claude Code gave no answer to that command.'))
    }
    const { backgroundCount, backgroundJobs } = this.#tasks.activity
    const mayStillAsk = backgroundCount > 0 || backgroundJobs.some(({ isWorkflow }) => isWorkflow)
    if (this.#process && !mayStillAsk && outcome !== 'done') this.#process.requests.all = []
    this.#turn = {}
  }

  #takeResponse(request: ControlRequest, response: ControlResponse): void {
    for (const news of newsInResponse(this.facts, request, response)) this.#show(news)
    if (response.body) this.learn(factsFromResponse(this.facts, request, response.body))
  }

  fail(problem: Problem): void {
    this.problem = problem
    this.log.add({ kind: 'problem', problem })
  }

  learn(facts: Partial<Facts>): void {
    this.facts = { ...this.facts, ...facts }
  }
}

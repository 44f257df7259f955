import { SHAPES } from '../formats'
import { readEvents, unknownTypeOf } from '../formats/claude/read-events'
import { warning } from '../formats/claude/read-notices'
import { splitRan } from '../formats/claude/typed-commands'
import { textOf } from '../formats/content'
import type { ConversationEvent } from '../formats/events'
import { asObject, asText, type JsonObject } from '../json'
import { holdingHooks } from '../launch/holds'
import { RecordReader } from '../records/record-reader'
import type { Grant } from '../requests/grants'
import { checkAnswer, grantIn, readRequest, responseTo, type Answer, type RequestContext } from '../requests/requests'
import { oneLine } from '../text'
import { Channel, type ControlResponse } from './channel'
import type { Conversation } from './conversation'
import { contentOf, controlRefusal, controlResponse, type ControlRequest } from './input'
import type { Unsent } from './outbox'
import { factsFromResponse, newsInResponse } from './responses'

export interface Pipes extends RequestContext {
  write: (record: JsonObject) => void
  /** The process has printed a type of record that we do not know. */
  printedUnknown(type: string): void
  /** Answers a hook, which the agent waits for. Without this, it has no hooks of ours. */
  hold?: (payload: JsonObject) => Promise<JsonObject>
  now(): number
}

/** Reads from and writes to one process of Claude Code. No message is sent until `channel` is opened. */
export class Exchange {
  readonly channel: Channel
  readonly #records: RecordReader
  /** Whether the size of the context has been asked for in this turn. */
  #isMeasured = false

  constructor(
    private readonly conversation: Conversation,
    private readonly pipes: Pipes,
  ) {
    const { fold, tasks, outbox } = conversation
    conversation.begin()
    this.channel = new Channel(pipes.write, outbox, {
      inTurn: () => tasks.activity.inTurn,
      taken: (message) => this.#showPrompt(message),
      responded: (request, response) => this.#takeResponse(request, response),
    })
    this.#records = new RecordReader(SHAPES, {
      record: (record) => {
        const unknown = unknownTypeOf(record)
        if (unknown !== undefined) pipes.printedUnknown(unknown)
        for (const event of readEvents(record)) this.#read(event)
      },
      skipped: ({ warning }) => warning && fold.take({ kind: 'warning', text: `Claude Code's output, ${warning}.` }),
    })
    const hooks = pipes.hold && holdingHooks({ hookCallbackIds: ['checkpoint'] })
    void this.channel.control({ subtype: 'initialize', hooks })
    void this.channel.control({ subtype: 'get_settings' })
  }

  receive(bytes: Uint8Array): void {
    this.#records.push(bytes)
    this.channel.handOver()
  }

  /** The process has ended, or never started. */
  end(): void {
    const { conversation } = this
    this.#records.end()
    this.channel.close()
    conversation.turn = {}
    conversation.learn({ isCompacting: false, fallbackModel: undefined, servers: [] })
    conversation.halt(this.pipes.now())
  }

  /** Resolves once each message that waited has been taken, or is `not-sent`. */
  async interrupt(): Promise<void> {
    const { conversation } = this
    const { outbox, tasks } = conversation
    const hasTurn = () => tasks.activity.inTurn || outbox.pending.length > 0
    conversation.turn.isInterrupted ||= tasks.activity.inTurn || outbox.at('starting').length > 0
    // The interrupt itself ends a workflow.
    for (const [callId, { isWorkflow }] of hasTurn() ? [] : tasks.activity.jobs)
      if (!isWorkflow) void this.stopJob(callId)
    await this.channel.interrupt()
    if (!hasTurn()) conversation.turn = {}
  }

  async stopJob(callId: string): Promise<void> {
    const task_id = this.conversation.tasks.activity.jobs.get(callId)?.workId ?? ''
    const { body } = await this.channel.control({ subtype: 'stop_task', task_id })
    // Version 2.1.63 does not announce the end of a job that is stopped.
    if (body) this.#read({ kind: 'work-end', callId, status: 'stopped' })
  }

  /** Returns the standing permission that went with the answer, if one did. A request that is over takes no answer. */
  answer(requestId: string, answer: Answer): Grant | undefined {
    const { fold } = this.conversation
    const request = fold.requests.find(({ id }) => id === requestId)
    if (!request) return undefined
    checkAnswer(request, answer)
    fold.take({ kind: 'answered', request, isDenied: answer.type === 'deny' })
    this.pipes.write(controlResponse(requestId, responseTo(request, answer)))
    const grant = grantIn(request, answer)
    // Version 2.0 does not announce these two changes of mode.
    const entersPlan = request.kind === 'permission' && request.tool === 'EnterPlanMode' && answer.type === 'allow'
    const mode = entersPlan ? 'plan' : asText(grant?.update.mode)
    if (mode) this.conversation.learn({ mode })
    return grant
  }

  #read(received: ConversationEvent): void {
    const { fold, tasks } = this.conversation
    this.channel.read(received)
    const wasCommand = this.conversation.turn.isCommand
    const event = this.conversation.read(received, this.pipes.now(), true)
    if (event.kind === 'turn-start') this.#isMeasured = false
    if (event.kind === 'usage' && !this.#isMeasured) this.#measureContext()
    // `/effort` says nothing of what it has set.
    if (event.kind === 'turn-end' && wasCommand && fold.facts.effort)
      void this.channel.control({ subtype: 'get_settings', only: 'effort' })
    if (event.kind === 'request') this.#openRequest(event.id, event.request)
    if (event.kind === 'link-completed') {
      const link = fold.requests.find((some) => some.kind === 'link' && some.elicitationId === event.elicitationId)
      if (link) this.answer(link.id, { type: 'allow' })
    }
    if (event.kind === 'turn-end' && event.outcome !== 'done' && fold.seen(event)) {
      const { backgroundCount, backgroundJobs } = tasks.activity
      const mayStillAsk = backgroundCount > 0 || backgroundJobs.some(({ isWorkflow }) => isWorkflow)
      for (const { id } of mayStillAsk ? [] : fold.requests) fold.take({ kind: 'request-withdrawn', id })
    }
  }

  /** A stream tells only the model's window, and only as a turn ends. Claude Code settles its own limit at the first answer. */
  #measureContext(): void {
    this.#isMeasured = true
    void this.channel.control({ subtype: 'get_context_usage', detail: 'summary' })
  }

  #openRequest(id: string, body: JsonObject): void {
    const { fold } = this.conversation
    const { hold, write } = this.pipes
    if (hold && body.subtype === 'hook_callback') {
      const payload = { tool_use_id: body.tool_use_id, ...asObject(body.input) }
      return void hold(payload).then((answer) => write(controlResponse(id, answer)))
    }
    const request = readRequest(id, body, this.pipes)
    if (request) return fold.take({ kind: 'asked', request, isBySubagent: Boolean(body.agent_id) }, this.pipes.now())
    const subtype = oneLine(asText(body.subtype) ?? '')
    fold.take(warning(`Claude Code asked for "${subtype}", which Taskdeck cannot answer. It was refused.`))
    // The CLI waits for an answer, so silence would hang it.
    this.pipes.write(controlRefusal(id, `Taskdeck cannot answer "${subtype}".`))
  }

  #showPrompt(message: Unsent): void {
    const { fold, tasks, turn, outbox } = this.conversation
    const { ran, rest } = splitRan(contentOf(message, outbox.unload(message.id)))
    const text = textOf(rest)
    const turnId = tasks.activity.inTurn ? undefined : message.id
    fold.take({ kind: 'entry', entry: { kind: 'prompt', text, ran }, turnId }, this.pipes.now())
    turn.isCommand ||= !tasks.activity.inTurn && text.startsWith('/')
  }

  #takeResponse(request: ControlRequest, response: ControlResponse): void {
    const { fold } = this.conversation
    for (const news of newsInResponse(fold.facts, request, response)) this.conversation.read(news, undefined)
    if (response.body) this.conversation.learn(factsFromResponse(fold.facts, request, response.body))
  }
}

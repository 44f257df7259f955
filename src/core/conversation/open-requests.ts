import { controlRefusal, controlResponse } from './input'
import type { ConversationEvent } from '../formats/events'
import { warning } from '../formats/claude/read-notices'
import { asText, type JsonObject } from '../json'
import { oneLine } from '../text'
import type { Log } from '../log/log'
import {
  checkAnswer,
  readRequest,
  responseTo,
  type AgentRequest,
  type Answer,
  type RequestContext,
} from '../requests/requests'

/** The requests of one process that wait for the user, oldest first. */
export class OpenRequests {
  all: AgentRequest[] = []

  constructor(
    private readonly log: Log,
    private readonly write: (record: JsonObject) => void,
    private readonly context: RequestContext,
  ) {}

  read(event: ConversationEvent): void {
    switch (event.kind) {
      case 'request':
        return this.#open(event.id, event.request)
      case 'request-withdrawn':
        return this.#drop(({ id }) => id === event.id)
      case 'call-result':
        return this.#drop(({ callId }) => callId === event.id)
      case 'link-completed': {
        const link = this.all.find((some) => some.kind === 'link' && some.elicitationId === event.elicitationId)
        if (link) this.answer(link.id, { type: 'allow' })
      }
    }
  }

  /** Returns the request, unless it was withdrawn or answered in the meantime. */
  answer(requestId: string, answer: Answer): AgentRequest | undefined {
    const request = this.all.find(({ id }) => id === requestId)
    if (!request) return undefined
    checkAnswer(request, answer)
    this.#drop((other) => other === request)
    this.log.setCallState(request.callId, answer.type === 'deny' ? 'denied' : 'running')
    this.write(controlResponse(requestId, responseTo(request, answer)))
    return request
  }

  #open(id: string, body: JsonObject): void {
    const request = readRequest(id, body, this.context)
    if (!request) {
      const subtype = oneLine(asText(body.subtype) ?? '')
      this.log.tell(warning(`Claude Code asked for "${subtype}", which Taskdeck cannot answer. It was refused.`))
      // The CLI waits for an answer, so silence would hang it.
      return this.write(controlRefusal(id, `Taskdeck cannot answer "${subtype}".`))
    }
    const parentCallId = this.log.call(request.callId ?? '')?.parentCallId
    const subagent = parentCallId ? this.log.call(parentCallId)?.target : body.agent_id ? 'A sub-agent' : undefined
    this.all = [...this.all, { asker: subagent, ...request }]
    if (request.kind === 'permission') this.log.setDiff(request.callId, request.diff)
    this.log.setCallState(request.callId, 'waiting')
  }

  #drop(isOver: (request: AgentRequest) => boolean): void {
    if (this.all.some(isOver)) this.all = this.all.filter((request) => !isOver(request))
  }
}

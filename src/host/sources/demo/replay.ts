import { randomUUID } from 'node:crypto'
import { EVERYDAY_MODES } from '../../../core/launch/modes'
import { asObject, asText, type JsonObject } from '../../../core/json'
import type { Launcher, PipedProcess, ProcessListener } from '../claude/piped-process'
import { editIn } from './project'
import { Script, type Step } from './script'

const NOBODY_READS = 'This is a demo, so no model reads your messages. Start a real agent from the **+** tab.'

/** What one agent of the demo plays. It outlasts a `Replay`, so that an agent which was stopped goes on where it was. */
export interface Part {
  /** What is left to play. */
  steps: Step[]
  tools: string[]
  /** Where its edits are made. */
  folder: string
  /** What to play for a message that the story expects, after the steps that are left. */
  replyTo?: (text: string) => Step[] | undefined
  /** Gets each message, as a transcript would. */
  record?: (record: JsonObject) => void
  /** Called when a turn has been played to its end. */
  played?: () => void
}

/** Plays a script as Claude Code would print it, and answers its input as Claude Code would. */
class Replay implements PipedProcess {
  readonly modes = EVERYDAY_MODES
  readonly didResume = false
  #timer?: NodeJS.Timeout
  #inTurn = false
  #openRequest?: JsonObject

  constructor(
    private readonly part: Part,
    private readonly sessionId: string,
    private readonly listener: ProcessListener,
  ) {}

  write(record: JsonObject): void {
    if (record.type === 'user') return this.#takeMessage(record)
    if (record.type === 'control_response') return this.#takeAnswer(asObject(asObject(record.response).response))
    this.#print({ type: 'control_response', response: { subtype: 'success', request_id: record.request_id } })
    if (asObject(record.request).subtype === 'interrupt' && this.#inTurn) this.#interrupt()
  }

  stop(): Promise<void> {
    clearTimeout(this.#timer)
    return Promise.resolve()
  }

  #takeMessage({ uuid, message }: JsonObject): void {
    this.#print({ type: 'user', isReplay: true, uuid, message })
    const { steps, replyTo } = this.part
    const goesOn = !this.#inTurn && steps.length > 0
    const reply = replyTo?.(asText(asObject(message).content) ?? '')
    steps.push(...(reply ?? (goesOn ? [] : new Script().say(NOBODY_READS).steps)))
    if (this.#inTurn) return
    this.#inTurn = true
    this.#print({
      type: 'system',
      subtype: 'init',
      model: 'demo',
      permissionMode: 'default',
      tools: this.part.tools,
    })
    this.#play()
  }

  #takeAnswer({ behavior, message }: JsonObject): void {
    // An interrupt can come between a hook and its answer.
    if (!this.#openRequest) return
    const { tool_use_id } = asObject(this.#openRequest.request)
    this.#openRequest = undefined
    if (behavior === 'deny') {
      const content = [{ type: 'tool_result', tool_use_id, is_error: true, content: message }]
      this.#print({ type: 'user', message: { content } })
      this.part.steps = new Script().say('Understood. The demo has no other way to go on, so it stops here.').steps
    }
    this.#play()
  }

  #interrupt(): void {
    clearTimeout(this.#timer)
    if (this.#openRequest) {
      this.#print({ type: 'control_cancel_request', request_id: this.#openRequest.request_id })
      this.part.steps.unshift({ pauseMs: 0, record: this.#openRequest })
    }
    this.#openRequest = undefined
    this.#endTurn({ subtype: 'error_during_execution', terminal_reason: 'aborted_streaming' })
  }

  #play(): void {
    const { steps, folder, played } = this.part
    const [step] = steps
    if (!step) {
      this.#endTurn({ subtype: 'success' })
      return played?.()
    }
    this.#timer = setTimeout(() => {
      steps.shift()
      if (step.edit) editIn(folder, step.edit)
      this.#print(step.record)
      if (step.record.type === 'control_request') this.#openRequest = step.record
      else this.#play()
    }, step.pauseMs)
  }

  #endTurn(result: JsonObject): void {
    this.#inTurn = false
    this.#print({ type: 'result', ...result })
  }

  #print(record: JsonObject): void {
    const printed = { uuid: randomUUID(), ...record, session_id: this.sessionId }
    if (record.message) this.part.record?.(printed)
    this.listener.output(Buffer.from(`${JSON.stringify(printed)}\n`))
  }
}

export const replayOf =
  (part: Part, ready?: Promise<unknown>): Launcher =>
  async ({ sessionId }, listener) => {
    await ready
    return new Replay(part, sessionId, listener)
  }

import { EVERYDAY_MODES } from '../../../core/launch/modes'
import { asObject, type JsonObject } from '../../../core/json'
import type { PipedProcess, ProcessListener } from '../claude/piped-process'
import type { DemoProject } from './project'
import { Script, type Step } from './script'

const NOBODY_READS = 'This is a demo, so no model reads your messages. Start a real agent from the **+** tab.'

/** Plays a script as Claude Code would print it, and answers its input as Claude Code would. */
export class Replay implements PipedProcess {
  readonly modes = EVERYDAY_MODES
  readonly didResume = false
  #timer?: NodeJS.Timeout
  #inTurn = false
  #openRequest?: JsonObject

  constructor(
    private steps: Step[],
    private readonly session: { id: string; tools: string[] },
    private readonly project: DemoProject,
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
    const reply = new Script().say(NOBODY_READS).steps
    if (this.#inTurn) return void this.steps.push(...reply)
    if (this.steps.length === 0) this.steps = reply
    this.#inTurn = true
    this.#print({
      type: 'system',
      subtype: 'init',
      model: 'demo',
      permissionMode: 'default',
      tools: this.session.tools,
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
      this.steps = new Script().say('Understood. The demo has no other way to go on, so it stops here.').steps
    }
    this.#play()
  }

  #interrupt(): void {
    clearTimeout(this.#timer)
    if (this.#openRequest) {
      this.#print({ type: 'control_cancel_request', request_id: this.#openRequest.request_id })
      this.steps.unshift({ pauseMs: 0, record: this.#openRequest })
    }
    this.#openRequest = undefined
    this.#endTurn({ subtype: 'error_during_execution', terminal_reason: 'aborted_streaming' })
  }

  #play(): void {
    const [step] = this.steps
    if (!step) return this.#endTurn({ subtype: 'success' })
    this.#timer = setTimeout(() => {
      this.steps.shift()
      if (step.edit) this.project.edit(step.edit)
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
    this.listener.output(Buffer.from(`${JSON.stringify({ ...record, session_id: this.session.id })}\n`))
  }
}

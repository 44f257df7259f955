import { randomUUID } from 'node:crypto'
import type { ControlRequest, Outgoing } from '../../core/claude/input'
import { flagValueSchema } from '../../core/claude/launch'
import { EVERYDAY_MODES } from '../../core/claude/modes'
import type { Problem } from '../../core/conversation/problems'
import { isBusy } from '../../core/conversation/status'
import { Connection } from './connection'
import type { Driver, DriverOwner } from './driver'
import type { Launcher, PipedProcess } from './piped-process'

/** The current version ends its background agents at once on an interrupt. 2.1.63 never does. */
const INTERRUPT_LIMIT_MS = 3_000

/** Claude Code over pipes. */
export class ConversationDriver implements Driver {
  modes = EVERYDAY_MODES
  #connection?: Connection
  #lastProcessGone: Promise<void> = Promise.resolve()
  /** A message that is waiting for a process to start. */
  #unsent?: Outgoing

  constructor(
    private readonly owner: DriverOwner,
    private readonly launcher: Launcher,
  ) {
    owner.session.stopFollowing()
  }

  get isRunning(): boolean {
    return this.#connection !== undefined
  }

  get #conversation() {
    return this.owner.session.conversation
  }

  send(message: Outgoing): void {
    const { text } = message
    const conversation = this.#conversation
    const { commands } = conversation.facts
    const canClear = commands.length === 0 || commands.some(({ name }) => name === 'clear')
    if (text.trim() === '/clear' && !canClear) return this.#clearByRestart(text)
    // A process reads its login once, at its start.
    if (conversation.problem?.kind === 'logged-out') this.#disconnect()
    if (!this.#connection) this.#connect()

    // As a request, the change is confirmed at once and works on every version.
    const { data: model } = flagValueSchema.safeParse(/^\/model +(\S+)\s*$/.exec(text)?.[1])
    if (model) {
      conversation.log.add({ kind: 'prompt', text })
      return conversation.control({ subtype: 'set_model', model })
    }
    if (!this.#connection?.hasStarted) this.#unsent = message
    conversation.send(message, randomUUID())
    void this.owner.session.linked.refresh()
  }

  control(request: ControlRequest): void {
    this.#conversation.control(request)
    if (request.subtype === 'interrupt') this.#seeBackgroundAgentsEnd()
  }

  resume(): void {
    if (this.#connection) return
    if (this.#unsent === undefined) this.#connect()
    else this.send(this.#unsent)
  }

  stop(): Promise<void> {
    this.#disconnect()
    return this.#lastProcessGone
  }

  #seeBackgroundAgentsEnd(): void {
    const { subagents } = this.owner.session.tasks.activity
    const connection = this.#connection
    const interrupted = [...subagents].filter(([, { isBackground }]) => isBackground)
    const check = () => {
      if (this.#connection !== connection || !interrupted.some(([id, agent]) => subagents.get(id) === agent)) return
      this.#disconnect()
      this.#conversation.log.add({ kind: 'notice', text: 'Claude Code was restarted to end its background agents.' })
      this.#connect()
      this.owner.changed()
    }
    setTimeout(check, INTERRUPT_LIMIT_MS).unref()
  }

  #clearByRestart(command: string): void {
    if (isBusy(this.#conversation.status)) {
      throw new Error('This version of Claude Code can be cleared only when idle. Wait for it, or interrupt it.')
    }
    this.#disconnect()
    this.#conversation.clear(command)
    this.#connect()
  }

  #connect(): void {
    const { session } = this.owner
    const conversation = this.#conversation
    if (conversation.facts.sessionId === null) session.enter(randomUUID())
    const listener = {
      started: (process: PipedProcess) => {
        this.modes = process.modes
        this.#unsent = undefined
        if (!process.didResume) conversation.noteFreshStart()
        this.owner.changed()
      },
      output: (bytes: Uint8Array) => {
        const [sessionId, hadTaskTools] = [session.id, session.tasks.hasTaskTools]
        conversation.receive(bytes)
        if (session.id !== sessionId || session.tasks.hasTaskTools !== hadTaskTools) void session.linked.refresh()
        this.owner.changed()
      },
      ended: (problem: Problem | undefined) => {
        this.#disconnect(problem)
        this.owner.changed()
      },
    }
    const connection = new Connection(this.launcher, this.owner.launch(), listener, this.#lastProcessGone)
    this.#connection = connection
    conversation.connect((record) => connection.write(record))
    void session.linked.refresh()
  }

  #disconnect(problem?: Problem): void {
    if (!this.#connection) return
    this.#lastProcessGone = this.#connection.close()
    this.#connection = undefined
    this.#conversation.disconnect(problem)
  }
}

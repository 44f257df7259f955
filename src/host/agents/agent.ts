import { randomUUID } from 'node:crypto'
import type { AgentInfo } from '../../core/api'
import type { ControlRequest } from '../../core/claude/input'
import type { LaunchOptions } from '../../core/claude/launch'
import { EVERYDAY_MODES } from '../../core/claude/modes'
import { Conversation } from '../../core/conversation/conversation'
import type { Problem } from '../../core/conversation/problems'
import type { Answer } from '../../core/conversation/requests'
import { isBusy } from '../../core/conversation/status'
import type { AgentProcess, Launcher } from './agent-process'
import { Connection } from './connection'

export interface AgentSetup {
  name: string
  options: LaunchOptions
  launcher: Launcher
  isDemo?: boolean
}

const ASK_FOR_LIST = 'Please keep a task list for this work with your task tools, and update it as you go.'

/** One tab: a conversation, and the process that is behind it for now. */
export class Agent {
  readonly id = randomUUID()
  readonly conversation: Conversation
  name: string
  draft = ''

  #options: LaunchOptions
  #modes = EVERYDAY_MODES
  #connection?: Connection
  #lastProcessGone: Promise<void> = Promise.resolve()
  /** The mode that the first process began in. The user's settings may have chosen it. */
  #firstMode: string | null = null
  /** A message that is waiting for a process to start. */
  #unsent?: string

  constructor(
    private readonly setup: AgentSetup,
    private readonly onChange: () => void,
  ) {
    this.name = setup.name
    this.#options = setup.options
    this.conversation = new Conversation({
      folder: setup.options.folder,
      now: Date.now,
      write: (record) => this.#connection?.write(record),
    })
    this.#connect()
  }

  get info(): AgentInfo {
    const { facts, status, isConnected, backgroundAgents, requests, problem } = this.conversation
    return {
      ...facts,
      ...{ status, isConnected, backgroundAgents, requests, problem },
      id: this.id,
      name: this.name,
      folder: this.#options.folder,
      isDemo: this.setup.isDemo ?? false,
      modes: this.#modes,
      model: facts.model ?? this.#options.model ?? null,
      mode: facts.mode ?? this.#options.mode ?? null,
    }
  }

  send(text: string): void {
    const { facts, problem } = this.conversation
    const canClear = facts.commands.length === 0 || facts.commands.some(({ name }) => name === 'clear')
    if (text.trim() === '/clear' && !canClear) return this.#clearByRestart(text)
    // A process reads its login once, at its start.
    if (problem?.kind === 'logged-out') this.#disconnect()
    if (!this.#connection) this.#connect()
    if (!this.#connection?.hasStarted) this.#unsent = text
    this.conversation.send(text, randomUUID())
  }

  /** Gives the agent task tools first, if it has none. That takes a restart, so it must not be at work. */
  askForList(): void {
    const { facts, status } = this.conversation
    if (facts.taskTools === 'none') {
      if (isBusy(status)) throw new Error('Wait for the agent to finish, or interrupt it.')
      this.#options = { ...this.#options, taskTools: 'tasks' }
      this.#disconnect()
    }
    this.send(ASK_FOR_LIST)
  }

  answer(requestId: string, answer: Answer): void {
    this.conversation.answer(requestId, answer)
  }

  control(request: ControlRequest): void {
    if (!this.#connection) throw new Error(`${this.name} is not running. Resume it first.`)
    this.conversation.control(request)
  }

  resume(): void {
    if (this.#connection) return
    if (this.#unsent === undefined) this.#connect()
    else this.send(this.#unsent)
  }

  /** Resolves when the process and all that it started have gone. */
  stop(): Promise<void> {
    this.#disconnect()
    return this.#lastProcessGone
  }

  #clearByRestart(command: string): void {
    this.#disconnect()
    this.conversation.clear(command)
    this.#connect()
  }

  /** What the person has changed since the launch holds for the next process too. */
  #currentOptions(): LaunchOptions {
    const { chosenModel, mode } = this.conversation.facts
    return {
      ...this.#options,
      model: chosenModel ?? this.#options.model,
      mode: mode && mode !== this.#firstMode ? mode : this.#options.mode,
    }
  }

  #connect(): void {
    const { conversation, onChange } = this
    const launch = { options: this.#currentOptions(), sessionId: conversation.facts.sessionId ?? randomUUID() }
    const listener = {
      started: (process: AgentProcess) => {
        this.#modes = process.modes
        this.#unsent = undefined
        if (!process.didResume) conversation.noteFreshStart()
        onChange()
      },
      output: (bytes: Uint8Array) => {
        conversation.receive(bytes)
        this.#firstMode ??= conversation.facts.mode
        onChange()
      },
      ended: (problem: Problem | undefined) => {
        this.#disconnect(problem)
        onChange()
      },
    }
    this.#connection = new Connection(this.setup.launcher, launch, listener, this.#lastProcessGone)
    conversation.connect()
  }

  #disconnect(problem?: Problem): void {
    if (!this.#connection) return
    this.#lastProcessGone = this.#connection.close()
    this.#connection = undefined
    this.conversation.disconnect(problem)
  }
}

import { randomUUID } from 'node:crypto'
import { isAbsolute } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { isBusy } from '../../../core/agent/status'
import { Exchange } from '../../../core/conversation/exchange'
import type { Unsent } from '../../../core/conversation/outbox'
import { notice } from '../../../core/formats/claude/read-notices'
import { crash, type Exit, type Problem } from '../../../core/log/problems'
import { expandHome } from '../../system/folders'
import type { Run } from '../../system/process-slot'
import { readSmallFile } from '../../system/small-file'
import type { Driver, DriverOwner } from './driver'
import { problemUnlessCancelled } from './launch'
import type { Launcher, PipedProcess } from './piped-process'
import { statusOf } from './session-info'

/** The current version ends its background agents at once on an interrupt. 2.1.63 never does. */
const INTERRUPT_LIMIT_MS = 3_000
/** Claude Code does not say when an MCP server that is still starting fails. */
const SERVER_POLL_MS = 1_000

/** Claude Code over pipes. */
export class ConversationDriver implements Driver {
  exchange?: Exchange
  modes?: string[]
  /** The messages that were to go to a process that could not start. */
  #stranded: Unsent[] = []

  constructor(
    private readonly owner: DriverOwner,
    private readonly launcher: Launcher,
  ) {
    owner.session.stopFollowing()
  }

  send({ id, text }: Unsent): void {
    const { fold, linked } = this.owner.session
    const { commands = [] } = fold.facts
    const canClear = commands.length === 0 || commands.some(({ name }) => name === 'clear')
    if (text.trim() === '/clear' && !canClear) return this.#clearByRestart(id)
    // A process reads its login once, at its start.
    if (!this.exchange || fold.problem?.kind === 'logged-out') this.#restart()
    fold.take({ kind: 'problem' })
    this.exchange?.channel.handOver()
    void linked.refresh()
  }

  async interrupt(): Promise<void> {
    this.#seeBackgroundAgentsEnd()
    await this.exchange?.interrupt()
  }

  resume(): void {
    if (this.exchange) return
    this.owner.session.outbox.move(this.#stranded, 'held')
    this.#restart()
  }

  stop(): void {
    const { outbox } = this.owner.session
    this.#disconnect()
    outbox.move(outbox.pending, 'not-sent')
  }

  #seeBackgroundAgentsEnd(): void {
    const { session, changed } = this.owner
    const { subagents } = session.tasks.activity
    const { exchange } = this
    const interrupted = [...subagents].filter(([, { isBackground }]) => isBackground)
    const check = () => {
      if (this.exchange !== exchange || !interrupted.some(([id, agent]) => subagents.get(id) === agent)) return
      this.#restart()
      session.fold.take(notice('Claude Code was restarted to end its background agents.'))
      changed()
    }
    setTimeout(check, INTERRUPT_LIMIT_MS).unref()
  }

  /** Does what `/clear` does, for versions that cannot clear by themselves. */
  #clearByRestart(messageId: string): void {
    const { session, slot } = this.owner
    const text = session.outbox.take(messageId)?.text ?? ''
    if (isBusy(statusOf(session, slot.isTaken))) {
      throw new Error('This version of Claude Code can be cleared only when idle. Wait for it, or interrupt it.')
    }
    this.#disconnect()
    session.fold.take({ kind: 'entry', entry: { kind: 'prompt', text } })
    session.conversation.read({ kind: 'cleared' }, Date.now())
    this.#restart()
  }

  async #followServers(exchange: Exchange): Promise<void> {
    do await exchange.channel.control({ subtype: 'mcp_status' })
    while (
      this.owner.session.fold.facts.servers?.some(({ status }) => status === 'pending') &&
      (await delay(SERVER_POLL_MS, exchange, { ref: false })) === this.exchange
    )
  }

  /** Starts a process in place of any that there is. It gets the messages that the last one did not take. */
  #restart(): void {
    const { session, slot, planner, printedUnknown, hold } = this.owner
    this.#disconnect()
    this.#stranded = []
    session.outbox.move(session.outbox.pending, 'held')
    if (session.fold.facts.sessionId === undefined) session.enter(randomUUID())
    const failed = (error: unknown) => {
      const problem = problemUnlessCancelled(error)
      if (problem) this.#stranded = session.outbox.pending
      this.#ended(problem)
    }
    const started: Promise<PipedProcess | undefined> = slot.start((run) => this.#launch(exchange, run), failed)
    const exchange = new Exchange(session.conversation, {
      folder: session.startFolder,
      write: (record) => void started.then((process) => this.exchange === exchange && process?.write(record)),
      readsFolderSettings: () => !planner.omissions.has('folder-settings'),
      // A relative path starts wherever the agent's shell is now, and a stream does not say where that is.
      fileBefore: (path) => (isAbsolute(expandHome(path)) ? readSmallFile(expandHome(path)) : undefined),
      printedUnknown,
      hold,
      now: Date.now,
    })
    this.exchange = exchange
    void session.linked.refresh()
  }

  async #launch(exchange: Exchange, { signal, whileCurrent }: Run): Promise<PipedProcess | undefined> {
    const { session, planner, changed } = this.owner
    const launch = await planner.next(signal)
    if (signal.aborted) return undefined
    const process = await this.launcher(launch, {
      output: whileCurrent((bytes: Uint8Array) => {
        const [sessionId, hadTaskTools] = [session.id, session.tasks.hasTaskTools]
        exchange.receive(bytes)
        if (session.id !== sessionId || session.tasks.hasTaskTools !== hadTaskTools) void session.linked.refresh()
        changed()
      }),
      exit: whileCurrent((exit: Exit) => this.#ended(exit.code === 0 ? undefined : crash(exit))),
    })
    if (signal.aborted) return process
    this.modes = process.modes
    session.conversation.learn({ version: process.version })
    // A fresh start is news only if the agent had something to remember.
    if (!process.didResume && session.fold.facts.contextTokens !== undefined) {
      session.fold.take(notice('Claude Code has no record of this conversation, so it starts afresh.'))
      session.conversation.learn({ contextTokens: undefined })
    }
    void this.#followServers(exchange)
    exchange.channel.open()
    changed()
    return process
  }

  /** With no problem, the process ended of its own accord, or its launch was cancelled. */
  #ended(problem: Problem | undefined): void {
    const { session, planner, changed } = this.owner
    if (problem && planner.makesDoWithout(problem)) this.#restart()
    else {
      this.stop()
      if (problem) session.fold.take({ kind: 'problem', problem }, Date.now())
    }
    changed()
  }

  #disconnect(): void {
    const { exchange } = this
    this.exchange = undefined
    void this.owner.slot.stop()
    exchange?.end()
  }
}

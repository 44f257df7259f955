import { randomUUID } from 'node:crypto'
import { isAbsolute } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { EVERYDAY_MODES } from '../../../core/launch/modes'
import { notice } from '../../../core/formats/claude/read-notices'
import type { Channel } from '../../../core/conversation/channel'
import type { Unsent } from '../../../core/conversation/outbox'
import type { Problem } from '../../../core/log/problems'
import { isBusy } from '../../../core/agent/status'
import { expandHome } from '../../system/folders'
import { readSmallFile } from '../../system/small-file'
import { Connection } from './connection'
import type { Driver, DriverOwner } from './driver'
import type { Launcher, PipedProcess } from './piped-process'

/** The current version ends its background agents at once on an interrupt. 2.1.63 never does. */
const INTERRUPT_LIMIT_MS = 3_000
/** Claude Code does not say when an MCP server that is still starting fails. */
const SERVER_POLL_MS = 1_000

/** Claude Code over pipes. */
export class ConversationDriver implements Driver {
  modes = EVERYDAY_MODES
  #connection?: Connection
  #lastProcessGone: Promise<void> = Promise.resolve()
  /** The messages that were to go to a process that could not start. */
  #stranded: Unsent[] = []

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

  send({ id, text }: Unsent): void {
    const conversation = this.#conversation
    const { commands } = conversation.facts
    const canClear = commands.length === 0 || commands.some(({ name }) => name === 'clear')
    if (text.trim() === '/clear' && !canClear) return this.#clearByRestart(id)
    // A process reads its login once, at its start.
    if (!this.#connection || conversation.problem?.kind === 'logged-out') this.#restart()
    conversation.problem = null
    conversation.channel?.handOver()
    void this.owner.session.linked.refresh()
  }

  async interrupt(): Promise<void> {
    this.#seeBackgroundAgentsEnd()
    await this.#conversation.interrupt()
  }

  resume(): void {
    if (this.#connection) return
    this.owner.session.outbox.move(this.#stranded, 'held')
    this.#restart()
  }

  stop(): Promise<void> {
    this.#end()
    return this.#lastProcessGone
  }

  #seeBackgroundAgentsEnd(): void {
    const { subagents } = this.owner.session.tasks.activity
    const connection = this.#connection
    const interrupted = [...subagents].filter(([, { isBackground }]) => isBackground)
    const check = () => {
      if (this.#connection !== connection || !interrupted.some(([id, agent]) => subagents.get(id) === agent)) return
      this.#restart()
      this.#conversation.log.tell(notice('Claude Code was restarted to end its background agents.'))
      this.owner.changed()
    }
    setTimeout(check, INTERRUPT_LIMIT_MS).unref()
  }

  #clearByRestart(messageId: string): void {
    const command = this.owner.session.outbox.take(messageId)?.text ?? ''
    if (isBusy(this.#conversation.status)) {
      throw new Error('This version of Claude Code can be cleared only when idle. Wait for it, or interrupt it.')
    }
    this.#disconnect()
    this.#conversation.clear(command)
    this.#restart()
  }

  async #followServers(channel: Channel): Promise<void> {
    do await channel.control({ subtype: 'mcp_status' })
    while (
      this.#conversation.facts.servers.some(({ status }) => status === 'pending') &&
      (await delay(SERVER_POLL_MS, channel, { ref: false })) === this.#conversation.channel
    )
  }

  /** Starts a process in place of any that there is. It gets the messages that the last one did not take. */
  #restart(): void {
    const { session, planner, printedUnknown } = this.owner
    const conversation = this.#conversation
    this.#disconnect()
    this.#stranded = []
    session.outbox.move(session.outbox.pending, 'held')
    if (conversation.facts.sessionId === null) session.enter(randomUUID())
    const listener = {
      started: (process: PipedProcess) => {
        this.modes = process.modes
        if (!process.didResume) conversation.noteFreshStart()
        void this.#followServers(channel)
        channel.open()
        this.owner.changed()
      },
      output: (bytes: Uint8Array) => {
        const [sessionId, hadTaskTools] = [session.id, session.tasks.hasTaskTools]
        conversation.receive(bytes)
        if (session.id !== sessionId || session.tasks.hasTaskTools !== hadTaskTools) void session.linked.refresh()
        this.owner.changed()
      },
      ended: (problem: Problem | undefined) => {
        if (problem && !connection.hasStarted) this.#stranded = session.outbox.pending
        if (problem && planner.makesDoWithout(problem)) this.#restart()
        else this.#end(problem)
        this.owner.changed()
      },
    }
    const connection = new Connection(this.launcher, (signal) => planner.next(signal), listener, this.#lastProcessGone)
    this.#connection = connection
    const channel = conversation.connect({
      write: (record) => connection.write(record),
      readsFolderSettings: () => !planner.omissions.has('folder-settings'),
      // A relative path starts wherever the agent's shell is now, and a stream does not say where that is.
      fileBefore: (path) => (isAbsolute(expandHome(path)) ? readSmallFile(expandHome(path)) : undefined),
      printedUnknown,
    })
    void session.linked.refresh()
  }

  #end(problem?: Problem): void {
    const { outbox } = this.owner.session
    this.#disconnect(problem)
    outbox.move(outbox.pending, 'not-sent')
  }

  #disconnect(problem?: Problem): void {
    if (!this.#connection) return
    this.#lastProcessGone = this.#connection.close()
    this.#connection = undefined
    this.#conversation.disconnect(problem)
  }
}

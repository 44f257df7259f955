import type { Facts } from '../agent/facts'
import type { AgentFold } from '../agent/fold'
import { serverNews } from '../agent/servers'
import { Branches } from '../formats/claude/branches'
import { asLogged, readEvents } from '../formats/claude/read-events'
import { notice, warning } from '../formats/claude/read-notices'
import type { SessionTasks } from '../formats/claude/session-tasks'
import { sentIdOf } from '../formats/claude/transcript-records'
import type { ConversationEvent, TurnEnd } from '../formats/events'
import type { JsonObject } from '../json'
import { failedTurn } from '../log/problems'
import type { Outbox } from './outbox'

/** What we need to know of the turn under way, to tell how it ended. */
interface Turn {
  hasSaidSomething?: boolean
  isInterrupted?: boolean
  isCommand?: boolean
  hasHookStopped?: boolean
  usageLimit?: { resetsAt?: number }
}

/**
 * Passes a Claude Code session's events to its fold, from a transcript or from one process after another. Some events mean
 * little without the turn around them, and those are put right on the way.
 */
export class Conversation {
  turn: Turn = {}
  /** Called with the session that `/clear` has left. */
  onCleared?: (sessionId: string) => void
  #uncountedCost = 0
  #hasPrompt = false
  readonly #branches = new Branches()

  /** `tasks` and `outbox` outlive a conversation that is loaded afresh from its transcript. */
  constructor(
    readonly fold: AgentFold,
    readonly tasks: SessionTasks,
    readonly outbox: Outbox,
  ) {}

  /** Takes in a record that was written to a file. Nothing in it can be answered. */
  replay(record: JsonObject): void {
    // Taskdeck may have quit before it heard that the agent took this message.
    this.outbox.take(sentIdOf(record))
    for (const event of this.#branches.place(record, readEvents(record))) {
      // A transcript begins with the `/clear` that ended the session before it.
      const isOfLastSession = event.kind === 'prompt' && !this.#hasPrompt && event.text === '/clear'
      this.#hasPrompt ||= event.kind === 'prompt'
      if (!isOfLastSession) this.read(asLogged(event), event.writtenAt)
    }
  }

  /** `isLive`: it comes over a process's pipes, which leave nothing out. Returns the event as it was taken. */
  read(received: ConversationEvent, at: number | undefined, isLive = false): ConversationEvent {
    const event = this.#inContext(received)
    this.tasks.read(event, at)
    const seen = this.fold.seen(event)
    if (seen?.kind === 'servers')
      for (const news of serverNews(this.fold.facts.servers, seen.servers)) this.fold.take(news)
    this.fold.take(event, at)
    if (seen) this.#followTurn(seen, isLive, at)
    return event
  }

  learn(facts: Facts): void {
    this.fold.take({ kind: 'facts', facts })
  }

  /** Nothing is running, whatever the records have said. */
  halt(at: number | undefined): void {
    this.tasks.halt(at)
    this.fold.take({ kind: 'halt' })
  }

  /** A new process is taking over. */
  begin(): void {
    this.halt(this.tasks.lastAt)
    this.#uncountedCost = 0
    this.fold.take({ kind: 'problem' })
  }

  #inContext(event: ConversationEvent): ConversationEvent {
    const { isInterrupted, isCommand, usageLimit } = this.turn
    switch (event.kind) {
      case 'call-result':
        return event.isError && isInterrupted ? { ...event, isInterrupted } : event
      case 'turn-start':
      case 'context':
        // A slash command can name a model for its own turn.
        return isCommand ? { ...event, model: undefined } : event
      case 'api-error':
        // An older version names the limit only in words, and gives its time in a record of its own.
        return event.usageLimit?.resetsAt ? event : { ...event, usageLimit: usageLimit ?? event.usageLimit }
      case 'turn-end': {
        // Older versions end an interrupted turn and a broken one alike. Only we know whether we asked.
        const isBroken = event.outcome === 'interrupted' && !isInterrupted && event.text !== ''
        return { ...event, outcome: isBroken ? 'failed' : event.outcome, costUsd: this.#totalCost(event.costUsd) }
      }
      default:
        return this.tasks.activity.byFirstCall(event)
    }
  }

  /** A resumed process counts on from the last cost that it saved, and one that was killed saved none. */
  #totalCost(reported: number | undefined): number | undefined {
    if (reported === undefined) return undefined
    const known = this.fold.facts.costUsd ?? 0
    if (reported + this.#uncountedCost < known) this.#uncountedCost = known
    return reported + this.#uncountedCost
  }

  #followTurn(event: ConversationEvent, isLive: boolean, at: number | undefined): void {
    const { turn } = this
    switch (event.kind) {
      case 'prompt':
        return void (turn.isCommand = event.isMidTurn ? turn.isCommand : event.text.startsWith('/'))
      case 'cleared':
        this.#uncountedCost = 0
        this.onCleared?.(this.tasks.sessionId)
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
      case 'turn-end':
        return this.#endTurn(event, isLive, at)
    }
  }

  #endTurn({ outcome, text, isStoppedByHook }: TurnEnd, isLive: boolean, at: number | undefined): void {
    const { fold } = this
    const { hasSaidSomething, isCommand, hasHookStopped } = this.turn
    // A process killed in its first moments leaves a transcript that can be neither resumed nor replaced.
    if (outcome === 'failed' && text.startsWith('No conversation found')) this.learn({ sessionId: undefined })
    if (outcome !== 'failed') fold.take({ kind: 'problem' })
    else if (!fold.problem) fold.take({ kind: 'problem', problem: failedTurn(text) }, at)
    if (isStoppedByHook && !hasHookStopped) fold.take(warning('A hook stopped the turn.'))
    // Some slash commands answer only here.
    if (outcome === 'done' && !hasSaidSomething) {
      if (text !== '') fold.take({ kind: 'entry', entry: { kind: 'output', text } }, at)
      else if (isCommand && isLive) fold.take(notice('Claude Code gave no answer to that command.'))
    }
    this.turn = {}
  }
}

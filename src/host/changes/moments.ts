import { isWork, type Boundary, type Ledger } from '../../core/changes/ledger'
import type { ConversationEvent } from '../../core/formats/events'
import { HOLD_LIMIT_MS, type Hold } from '../../core/launch/holds'
import { readRunningSessions } from '../claude/running-sessions'
import { isInCheckout, type Neighbour } from './neighbours'
import type { ChangesOwner } from './owner'
import type { Cut, Recorder } from './recorder'

const LOOK_DELAY_MS = 200
const LOOK_INTERVAL_MS = 2_000
/** Looks take at most this share of the time, so that a large repository is not scanned without a pause. */
const LOOK_SHARE = 0.1

/**
 * Decides when an agent's checkpoints are taken. Its hooks hold it for most. Where none does, as after an interrupt or
 * under `disableAllHooks`, its records bring one about, and that is late if the agent may have written meanwhile.
 */
export class Moments {
  #isInTurn = false
  #wasBusy = false
  /** The agent's tasks have moved with no hook to hold it, and no checkpoint has been asked for since. */
  #hasMovedUnheld = false
  /** When the last checkpoint was asked for. Records from before that are only late in being read. */
  #lastAt = 0
  #lastWorkedAt = 0
  #lastJobAt = 0
  readonly #heldCalls = new Set<string | undefined>()
  #lookTimer?: NodeJS.Timeout
  #nextLookAt = 0

  constructor(
    private readonly owner: ChangesOwner,
    private readonly ledger: Ledger,
    private readonly recorder: Recorder,
    private readonly self: Neighbour,
  ) {}

  get #activity() {
    return this.owner.session.tasks.activity
  }

  get #isRecording(): boolean {
    return this.owner.isRunning() && !this.owner.whyNoCheckpoints()
  }

  get #hasJobs(): boolean {
    return this.#activity.backgroundJobs.length + this.#activity.untrackedCommands > 0
  }

  get lastAtWork(): number {
    return this.#isInTurn || this.#activity.isBusy || this.#hasJobs ? Date.now() : this.#lastWorkedAt
  }

  /** A foreground agent that waits for an answer writes nothing meanwhile. */
  get isWriting(): boolean {
    const { isBusy, subagents, busyTeammates } = this.#activity
    if (this.owner.isAsking() && subagents.size + busyTeammates.length === 0) return false
    return isBusy || this.owner.session.outbox.pending.length > 0
  }

  /** Resolves once the agent can go on. */
  hold(hold: Hold): Promise<void> {
    const callId = hold.at === 'task-call' ? hold.callId : undefined
    this.#heldCalls.add(callId)
    const boundary: Boundary = { at: Date.now(), callId }
    const endsRest = (hold.at === 'turn-start' && !this.#activity.isBusy) || undefined
    // A background agent's task call does not begin a turn.
    const isInTurn = hold.at === 'task-call' ? this.#isInTurn || this.#activity.inTurn : hold.at === 'turn-start'
    return new Promise((resolve) => {
      let isLate = false
      const giveUp = () => ((isLate = true), resolve())
      const timer = setTimeout(giveUp, HOLD_LIMIT_MS)
      const release = once(() => {
        clearTimeout(timer)
        if (isLate) Object.assign(boundary, { at: Date.now(), callId: undefined, isLate })
        resolve()
      })
      void this.recorder.cut({ ...this.#cutAt(boundary, isInTurn), endsRest, release })
    })
  }

  read(event: ConversationEvent, at: number, hasMoved: boolean): void {
    if (!this.#isRecording) return
    const isNews = at > this.#lastAt && !event.parentCallId
    const startsTurn = event.kind === 'turn-start' || event.kind === 'prompt'
    if (startsTurn && isNews && !this.#isInTurn) void this.#cutUnheld(true)
    if (event.kind === 'call' && isNews && !this.#isInTurn) {
      this.#isInTurn = true
      this.recorder.prolongTurn()
    }
    if (event.kind === 'call-result' && !this.#heldCalls.delete(event.id) && hasMoved) this.#cutAfterMove()
    if (event.kind === 'call' || event.kind === 'call-result') this.#lookIn(LOOK_DELAY_MS)
  }

  /** Call this after anything that may have changed what the agent is doing. */
  follow(): void {
    const { tasks } = this.owner.session
    const isRunning = this.#isRecording
    const isBusy = this.#activity.isBusy && isRunning
    const hasEnded = this.#wasBusy && !isBusy && (tasks.lastAt ?? 0) >= this.#lastAt
    this.#wasBusy = isBusy
    if (this.#hasJobs) this.#lastJobAt = Date.now()
    this.#lastWorkedAt = this.lastAtWork
    if (!isRunning) this.recorder.readmit()
    const hasWorked = () => this.ledger.notes.some((note) => isWork(note) && (note.endedAt ?? 0) > this.#lastAt)
    if (this.#isInTurn ? hasEnded || !isRunning : hasEnded && hasWorked()) void this.#cutUnheld(false)
  }

  /** Ends a turn that was under way when the host was killed. The user may have worked there since. */
  endLostTurn(): void {
    const companySince = () => Promise.resolve('Taskdeck was not running for a while')
    void this.recorder.cut({ ...this.#cutAt({ at: Date.now() }, false), companySince })
  }

  /** A checkpoint for an act of the user's. A call that waits for an answer has yet to run. */
  cutForAct(): Cut {
    const { notes } = this.ledger
    const turn = notes.slice(notes.findLastIndex(({ kind }) => kind === 'turn') + 1)
    const waiting = this.#activity.isBusy ? turn.find((note) => isWork(note) && !note.endedAt) : undefined
    return this.#cutAt({ at: Date.now(), callId: waiting?.id }, this.#isInTurn)
  }

  /** The user has changed files through this agent, which its neighbours must not take for their own work. */
  noteWork(): void {
    this.#lastWorkedAt = Date.now()
  }

  close(): void {
    clearTimeout(this.#lookTimer)
    if (this.#isInTurn) void this.#cutUnheld(false)
  }

  #cutAt(boundary: Boundary, isInTurn: boolean): Cut {
    this.#isInTurn = isInTurn
    this.#hasMovedUnheld = false
    this.#lastAt = boundary.at
    return { boundary, beginsRest: !isInTurn, companySince: this.#companySince, release: () => {} }
  }

  #cutAfterMove(): void {
    if (!this.#isInTurn) return void this.#cutUnheld(false)
    this.#hasMovedUnheld = true
    this.owner.neighbours.takeLate(this.self, async () => {
      if (this.#hasMovedUnheld) await this.#cutUnheld(true)
    })
  }

  #cutUnheld(isInTurn: boolean): Promise<void> {
    const boundary: Boundary = { at: Date.now() }
    const isMidTurn = isInTurn && this.#isInTurn
    const release = once(() => {
      const hasWritten = this.ledger.notes.some((note) => isWork(note) && note.at > boundary.at)
      if (isMidTurn || (isInTurn && hasWritten)) Object.assign(boundary, { at: Date.now(), isLate: true })
    })
    return this.recorder.cut({ ...this.#cutAt(boundary, isInTurn), release })
  }

  readonly #companySince = async (at: number, root: string): Promise<string | undefined> => {
    const { session, neighbours } = this.owner
    if (neighbours.hasOtherWorked(this.self, root, at)) return 'another agent worked in this folder meanwhile'
    if (neighbours.hasUserMerged(root, at)) return 'you merged a branch into this folder meanwhile'
    if (this.#lastJobAt >= at) return 'a background command ran meanwhile'
    const others = (await readRunningSessions(session.owner.claudeFolder)).filter(
      ({ sessionId, status, folder }) => sessionId !== session.id && status === 'busy' && isInCheckout(root, folder),
    )
    return others.length > 0 ? 'another Claude Code session worked in this folder meanwhile' : undefined
  }

  /** Keeps the counts of the task in progress live, for as long as a call is running. */
  #lookIn(delayMs: number): void {
    const look = async () => {
      const startedAt = Date.now()
      const { notes } = this.ledger
      const work = notes.findLast(isWork)
      const hasNews = work !== undefined && (work.endedAt ?? Infinity) > this.#lastAt
      if (hasNews && this.#wasBusy) await this.recorder.look(this.#companySince)
      this.#nextLookAt = startedAt + (Date.now() - startedAt) / LOOK_SHARE
      this.#lookTimer = undefined
      const latest = notes.findLast(isWork)
      if (!latest || !this.#wasBusy) return
      if ((latest.endedAt ?? 0) >= startedAt) this.#lookIn(LOOK_DELAY_MS)
      else if (!latest.endedAt && !this.owner.isAsking()) this.#lookIn(LOOK_INTERVAL_MS)
    }
    this.#lookTimer ??= setTimeout(() => void look(), Math.max(delayMs, this.#nextLookAt - Date.now())).unref()
  }
}

function once(work: () => void): () => void {
  let isDone = false
  return () => {
    if (!isDone) work()
    isDone = true
  }
}

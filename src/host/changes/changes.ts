import { resolve } from 'node:path'
import { traceOf } from '../../core/error-trace'
import { condense, MAX_NOTES } from '../../core/changes/condensing'
import { NoteTaker } from '../../core/changes/note-taker'
import type { ScopeSummary } from '../../core/changes/review'
import type { SessionTasks } from '../../core/formats/claude/session-tasks'
import { sameJson } from '../../core/json'
import { MB } from '../../core/limits'
import { messageOf } from '../../core/text'
import { headOf } from '../git/commit'
import { coalesce } from '../system/coalesce'
import { inTurns } from '../system/in-turn'
import { Evidence } from './evidence'
import { findCommits } from './found-commits'
import type { LedgerFile, StoredLedger } from './ledger-file'
import { Moments } from './moments'
import type { Neighbour } from './neighbours'
import type { ChangesOwner } from './owner'
import { dropOlderHalf, dropStale } from './pruning'
import { Recorder } from './recorder'
import { recordRun, type RunNews } from './run-record'
import { ScopeReader } from './scope-reader'

/** A flood of calls costs one pass over the ledger in this time. */
const SUMMARY_DELAY_MS = 100
/** Old checkpoints go before the room has run out, so that new files can still be kept. */
const PRUNE_AT_SHARE = 0.8

/** Records what one agent changes, and keeps a summary of each scope up to date. */
export class Changes implements Neighbour {
  readonly ledger: StoredLedger
  readonly recorder: Recorder
  readonly moments: Moments
  readonly reader: ScopeReader
  /** For whatever reads or makes blobs, which pruning would take from under it. */
  readonly exclusively = inTurns()
  /** Why the summaries are out of date. */
  fault?: string
  readonly #notes: NoteTaker
  #timer?: NodeJS.Timeout
  #lists: unknown
  /** The times of the last checkpoints after which we looked for commits, and pruned. */
  #matchedAt?: number
  #prunedAt?: number
  /** How the agent's run stands, and how it stood when it was last recorded. */
  #run: { news?: RunNews; recorded?: RunNews } = {}
  #isClosed = false

  constructor(
    readonly owner: ChangesOwner,
    readonly file: LedgerFile,
  ) {
    const { session } = owner
    this.ledger = file.ledger
    this.#prunedAt = this.ledger.open?.from.at
    this.recorder = new Recorder(owner, file, () => this.touch())
    this.moments = new Moments(owner, this.ledger, this.recorder, this)
    this.reader = new ScopeReader(() => this.recorder.store?.objects)
    this.#notes = new NoteTaker(this.ledger.notes, {
      lists: () => session.fold.lists,
      onceListed: (then) => (session.tasks.hasFolder ? session.tasks.onTaskCall(then) : then()),
      names: owner.names,
      absolute: (path) => resolve(this.folder, path),
      changed: () => this.touch(),
    })
    owner.neighbours.add(this)
  }

  get folder(): string {
    return this.owner.workFolder()
  }

  get lastAtWork(): number {
    return this.moments.lastAtWork
  }

  get bytes(): number {
    return this.ledger.bytes
  }

  get whyNoCheckpoints(): string | undefined {
    return this.owner.whyNoCheckpoints() ?? this.recorder.trouble
  }

  evidence(): Evidence {
    const { live } = this.recorder
    const isRecording = !this.whyNoCheckpoints && (this.owner.isRunning() || !this.ledger.open?.isBetweenTurns)
    return new Evidence(this.ledger, this.owner, { isRecording, live })
  }

  readonly read: NonNullable<SessionTasks['onNews']> = (event, at = Date.now(), caused, before) => {
    this.#notes.read(event, at, caused, before)
    const hasMoved = caused.some(
      (change) => change.type === 'written' || (change.type === 'updated' && change.fields.status),
    )
    this.moments.read(event, at, hasMoved)
  }

  load(): void {
    const { open } = this.ledger
    if (open && !open.isBetweenTurns) this.moments.endLostTurn()
    void this.owner.session.loaded.then(this.summarise)
  }

  /** Call this after anything that may have changed what the agent is doing, or its lists. */
  follow(): void {
    if (this.#isClosed) return
    this.moments.follow()
    const { lists } = this.owner.session.fold
    if (lists !== this.#lists && this.ledger.notes.length > 0) this.#summariseSoon()
    this.#lists = lists
  }

  followRun(news: RunNews): void {
    if (this.#isClosed || sameJson(news, this.#run.news)) return
    this.#run.news = news
    this.#summariseSoon()
  }

  /** Notes that were in the ledger already have been changed. */
  reindex(): void {
    this.#notes.index()
  }

  /** The ledger has changed. */
  touch(): void {
    this.file.saveSoon()
    this.#summariseSoon()
  }

  /** Resolves once the summaries show all that is recorded. It never rejects. */
  readonly summarise = coalesce(async () => {
    if (this.#isClosed || this.owner.session.isLoading) return
    try {
      await this.exclusively(() => this.#summarise())
      this.fault = undefined
    } catch (error) {
      if ((error as Error).name !== 'Error') this.owner.logError(`In reading checkpoints: ${traceOf(error)}`)
      this.fault = `The checkpoints cannot be read: ${messageOf(error)}`
    }
    this.owner.changed()
  })

  /** Sees whether the user has committed, reset or changed branch. Call it `exclusively`. */
  async followHead(): Promise<void> {
    const { store } = this.recorder
    if (store) await this.#matchCommits(await headOf(store))
  }

  shrink(): Promise<void> {
    return this.exclusively(async () => {
      dropOlderHalf(this.ledger)
      this.reader.forget()
      await this.recorder.prune([])
      this.touch()
    })
  }

  /** Call this once the agent's process has gone. */
  async close(): Promise<void> {
    this.#isClosed = true
    this.owner.neighbours.delete(this)
    this.moments.close()
    await this.recorder.close()
    await this.exclusively(() => clearTimeout(this.#timer))
    await this.file.close()
  }

  #summariseSoon(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined
      void this.summarise()
    }, SUMMARY_DELAY_MS).unref()
  }

  async #matchCommits(head: string | undefined): Promise<void> {
    const { store } = this.recorder
    if (!store || head === this.ledger.head) return
    await findCommits(store, this.evidence(), head, this.owner.env())
    this.touch()
  }

  async #recordRun(): Promise<void> {
    const { ledger, recorder } = this
    const { news, recorded } = this.#run
    if (!news || news === recorded) return
    const wasOpen = !ledger.runs?.find(({ id }) => id === news.id)?.outcome
    const fileBytes = this.owner.settings.current.checkpointFileMb * MB
    ledger.runs = await recordRun(ledger.runs ?? [], news, recorder.storeOn(news.repository), fileBytes)
    this.#run.recorded = news
    this.file.saveSoon()
    // Pruning copies the blobs that we had borrowed, before the user's `git gc` takes those of a deleted branch.
    if (news.outcome && wasOpen) await recorder.prune(this.reader.versions).catch(() => {})
  }

  async #summarise(): Promise<void> {
    await this.#recordRun()
    const { ledger, reader } = this
    const { open } = ledger
    if (ledger.notes.length > MAX_NOTES) {
      condense(ledger)
      this.reindex()
    }
    if (open && open.from.at !== this.#matchedAt && open.checkpoint.head !== ledger.head) await this.followHead()
    this.#matchedAt = open?.from.at
    const evidence = this.evidence()
    const summaries: Record<string, ScopeSummary> = {}
    for (const scope of new Set([...evidence.scopes.keys(), ...evidence.ofRuns.keys()])) {
      const known = ledger.summaries[scope]
      const isCurrent = known?.revision === reader.revisionOf(scope, evidence)
      summaries[scope] = isCurrent ? known : await reader.summarise(scope, evidence)
    }
    if (!sameJson(summaries, ledger.summaries)) {
      ledger.summaries = summaries
      this.file.saveSoon()
    }
    if (open?.isBetweenTurns && open.from.at !== this.#prunedAt) void this.#prune(open.from.at)
  }

  /** A failure costs only room, and the next turn's end tries again. */
  async #prune(at: number): Promise<void> {
    const { neighbours, settings } = this.owner
    this.#prunedAt = at
    await this.exclusively(async () => {
      if (this.#isClosed) return
      dropStale(this.ledger, this.evidence().attribution, Date.now())
      await this.recorder.prune(this.reader.versions)
      this.touch()
    }).catch(() => {})
    const isFull = neighbours.bytes > settings.current.checkpointTotalMb * MB * PRUNE_AT_SHARE
    if (isFull) await neighbours.largest?.shrink().catch(() => {})
  }
}

import { basename, dirname, join } from 'node:path'
import type { Conversation } from '../../core/conversation/conversation'
import { isSafeId } from '../../core/formats/claude/list-names'
import type { OwnProcess } from '../../core/formats/claude/origins'
import { notice } from '../../core/formats/claude/read-notices'
import { unreadableLog } from '../../core/log/problems'
import { findTranscript, projectFolder } from '../claude/projects'
import { Transcript } from '../claude/transcript'
import { errorCode, whyFileFailed } from '../system/file-errors'
import { LogReplacedError } from '../system/file-tail'
import { exists } from '../system/files'
import type { Changed } from '../system/folder-watch'
import { Follower } from '../system/follower'

/** A log that holds calls but no results may only be a moment behind. */
const SETTLE_MS = 1_000
const TEAMMATE_POLL_MS = 500

export interface TranscriptOwner {
  claudeFolder: string
  /** Undefined for a log, which is read on its own. */
  sessionId?: string
  /** Where the transcript is, or was when it was last seen. */
  path?: string
  /** The folder under whose project it is expected. */
  folder: string
  isWatched: boolean
  /** Whether records that cannot change a list may be left out. */
  skims: boolean
  teammates: () => OwnProcess[]
  /** All that the transcript holds so far has been taken in. */
  caughtUp(): Promise<void>
  /** The transcript must be read again from its start. */
  replaced(): void
}

/** Feeds a conversation from a transcript as it grows. The file need not exist yet. */
export class FollowedTranscript {
  /** `replayed`: its past has been read, but the list's folder has yet to correct that. */
  stage: 'reading' | 'replayed' | 'live' = 'reading'
  transcript?: Transcript
  /** Why the last read failed, if it did. */
  error?: Error
  /** Whether the next read looks in every project for the transcript, or for a later copy of it. That costs a pass over them. */
  searchesEverywhere = true
  readonly #follower: Follower
  #warningsShown = 0
  #hasAssumedResults = false

  constructor(
    private readonly conversation: Conversation,
    private readonly owner: TranscriptOwner,
  ) {
    this.#follower = new Follower((changed) => this.#update(changed), owner)
  }

  get isClosed(): boolean {
    return this.#follower.isClosed
  }

  read(): Promise<void> {
    return this.#follower.read()
  }

  close(): void {
    this.#follower.close()
  }

  async #update(changed: Changed): Promise<void> {
    const { fold } = this.conversation
    try {
      const known = this.transcript
      const path = await this.#find()
      if (known && path !== undefined && path !== known.path) throw new LogReplacedError()
      this.transcript ??= path === undefined ? undefined : this.#open(path)
      if (this.transcript) await this.#takeIn(this.transcript, known && changed)
      this.error = undefined
    } catch (error) {
      if (this.isClosed) return
      if (error instanceof LogReplacedError) return this.owner.replaced()
      this.error = error as Error
      const isGone = errorCode(error) === 'ENOENT' && fold.log.entries.length > 0
      const problem = unreadableLog(this.transcript?.path ?? '', whyFileFailed(error))
      if (!isGone && fold.problem?.cause !== problem.cause) fold.take({ kind: 'problem', problem })
    }
    if (!this.isClosed) await this.owner.caughtUp()
  }

  #watch(path: string): void {
    const isMembers = (folder: string) => folder !== dirname(path) || this.transcript?.hasNeighbours === true
    // Every session of a project writes in its folder.
    this.#follower.watch(
      [dirname(path), ...(this.transcript?.memberFolders ?? [])],
      (name, folder) => name === basename(path) || isMembers(folder),
    )
  }

  /** Where the transcript is now. Undefined while there is none. */
  async #find(): Promise<string | undefined> {
    const { claudeFolder, sessionId, folder, path, isWatched } = this.owner
    if (sessionId === undefined) return path
    if (!isSafeId(sessionId)) return undefined
    const last = this.transcript?.path ?? path
    const expected = last ?? join(await projectFolder(claudeFolder, folder), `${sessionId}.jsonl`)
    this.#watch(expected)
    const isThere = await exists(expected)
    // An owner that names the path has just chosen among the copies. One that has gone may only have moved.
    const searches = isThere
      ? this.searchesEverywhere && path === undefined
      : this.searchesEverywhere || (last && !this.error)
    this.searchesEverywhere = !isWatched && !isThere
    return searches ? findTranscript(claudeFolder, sessionId) : isThere ? expected : undefined
  }

  #open(path: string): Transcript {
    return new Transcript(path, { teammates: this.owner.teammates, onlyLists: this.owner.skims })
  }

  async #takeIn(transcript: Transcript, changed: Changed): Promise<void> {
    const { fold, tasks } = this.conversation
    const { sessionId } = this.owner
    const watched = transcript.memberFolders.join()
    this.#watch(transcript.path)
    for await (const records of transcript.read({ changed })) {
      if (this.isClosed) return
      if (records.length > 0 && this.#hasAssumedResults) throw new LogReplacedError()
      if (fold.problem?.kind === 'unreadable') fold.take({ kind: 'problem' })
      for (const record of records) {
        // A transcript may hold records that were copied from another session.
        if (sessionId !== undefined) record.sessionId = sessionId
        this.conversation.replay(record)
      }
    }
    // A new folder may have changed before it is watched.
    if (this.owner.isWatched && transcript.memberFolders.join() !== watched) void this.read()
    if (transcript.awaitsTeammate) this.#follower.readAgainIn(TEAMMATE_POLL_MS)
    for (const warning of transcript.warnings.all.slice(this.#warningsShown)) {
      fold.take(notice(`In the log, ${warning}.`))
      this.#warningsShown++
    }
    if (sessionId !== undefined || this.#hasAssumedResults) return
    if (Math.abs(Date.now() - transcript.changedAt) <= SETTLE_MS) return this.#follower.readAgainIn(SETTLE_MS)
    for (const warning of tasks.finish()) {
      fold.take(notice(`Warning: ${warning}.`))
      this.#hasAssumedResults = true
    }
  }
}

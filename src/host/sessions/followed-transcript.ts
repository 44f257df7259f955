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

export interface TranscriptOwner {
  claudeFolder: string
  /** Undefined for a log, which is read on its own. */
  sessionId?: string
  /** The transcript's path, if that is known. */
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
  /** Whether to look beyond the folder where the transcript should appear. That costs a pass over all projects. */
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
      this.transcript ??= await this.#find()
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

  #watch(ownName: string, ...folders: string[]): void {
    // Every session of a project writes in its folder.
    this.#follower.watch(
      folders,
      (name, folder) =>
        name === ownName || folder === this.transcript?.subagentFolder || this.transcript?.hasNeighbours === true,
    )
  }

  async #find(): Promise<Transcript | undefined> {
    const { claudeFolder, sessionId = '', folder, path } = this.owner
    if (path !== undefined) return this.#open(path)
    if (!isSafeId(sessionId)) return undefined
    const project = await projectFolder(claudeFolder, folder)
    const expected = join(project, `${sessionId}.jsonl`)
    this.#watch(basename(expected), project)
    if (await exists(expected)) return this.#open(expected)
    const elsewhere = this.searchesEverywhere ? await findTranscript(claudeFolder, sessionId) : undefined
    this.searchesEverywhere = !this.owner.isWatched
    return elsewhere === undefined ? undefined : this.#open(elsewhere)
  }

  #open(path: string): Transcript {
    const transcript = new Transcript(path, { teammates: this.owner.teammates, onlyLists: this.owner.skims })
    this.#watch(basename(path), dirname(path), transcript.subagentFolder)
    return transcript
  }

  async #takeIn(transcript: Transcript, changed: Changed): Promise<void> {
    const { fold, tasks } = this.conversation
    const { sessionId } = this.owner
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

/** Fills a member's log with what it did in earlier sessions. */
export async function recallMember(
  conversation: Conversation,
  claudeFolder: string,
  sessionIds: string[],
): Promise<void> {
  for (const sessionId of sessionIds) {
    const path = await findTranscript(claudeFolder, sessionId)
    try {
      for await (const records of path ? new Transcript(path).read() : []) {
        // A teammate with a transcript of its own has all its work in that one.
        for (const record of records) if (!record.agentName) conversation.recall(record)
      }
    } catch {
      // If an earlier transcript cannot be read, the member's log goes without it.
    }
  }
}

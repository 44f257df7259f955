import { basename, dirname, join } from 'node:path'
import type { OwnProcess } from '../../core/formats/claude/origins'
import type { Conversation } from '../../core/conversation/conversation'
import { unreadableLog } from '../../core/log/problems'
import { LogReplacedError } from '../system/file-tail'
import { findTranscript, projectFolder } from '../claude/projects'
import { Transcript } from '../claude/transcript'
import { errorCode, whyFileFailed } from '../system/file-errors'
import { exists } from '../system/files'
import { coalesce } from '../system/coalesce'
import { Changes, FolderWatch, type Changed } from '../system/folder-watch'

/** A log that holds calls but no results may only be a moment behind. */
const SETTLE_MS = 1_000

export type LogSource = { claudeFolder: string; sessionId: string; folder: string } | { path: string }

export interface FollowerListener {
  /** All that the log holds so far has been taken in. */
  caughtUp(): Promise<void>
  /** A log file seems to have ended. Returns what had to be assumed. */
  finished(): string[]
  teammates(): OwnProcess[]
  /** The log must be read again from its start. */
  replaced(): void
}

/** Feeds a conversation from a transcript or a log as it grows. The file need not exist yet. */
export class Follower {
  transcript?: Transcript
  /** Whether to look beyond the folder where the transcript should appear. That costs a pass over all projects. */
  searchesEverywhere = true
  #watches = new Map<string, FolderWatch>()
  readonly #changes = new Changes()
  #warningsShown = 0
  #hasAssumedResults = false
  #settling?: NodeJS.Timeout
  #isClosed = false

  constructor(
    private readonly source: LogSource,
    private readonly conversation: Conversation,
    private readonly listener: FollowerListener,
  ) {}

  read(changed?: Changed): Promise<void> {
    this.#changes.add(changed)
    return this.#read()
  }

  readonly #read = coalesce(async () => {
    try {
      await this.#takeIn((this.transcript ??= await this.#find()))
    } catch (error) {
      if (this.#isClosed) return
      if (error instanceof LogReplacedError) return this.listener.replaced()
      const isGone = errorCode(error) === 'ENOENT' && this.conversation.log.entries.length > 0
      const problem = unreadableLog(this.transcript?.path ?? '', whyFileFailed(error))
      if (!isGone && this.conversation.problem?.cause !== problem.cause) this.conversation.fail(problem)
    }
    if (!this.#isClosed) await this.listener.caughtUp()
  })

  close(): void {
    this.#isClosed = true
    this.#watch()
  }

  /** Watches these folders, and no others. */
  #watch(...folders: string[]): void {
    const old = this.#watches
    const own = 'path' in this.source ? basename(this.source.path) : `${this.source.sessionId}.jsonl`
    const watchOf = (folder: string) => {
      // Every session of a project writes in its folder.
      const matters = (name: string) =>
        name === own || folder === this.transcript?.subagentFolder || this.transcript?.hasNeighbours === true
      return old.get(folder) ?? new FolderWatch(folder, (changed) => void this.read(changed), matters)
    }
    this.#watches = new Map(this.#isClosed ? [] : folders.map((folder) => [folder, watchOf(folder)]))
    for (const [folder, watch] of old) if (!this.#watches.has(folder)) watch.close()
  }

  async #find(): Promise<Transcript | undefined> {
    if ('path' in this.source) return this.#open(this.source.path)
    const { claudeFolder, sessionId, folder } = this.source
    const project = await projectFolder(claudeFolder, folder)
    this.#watch(project)
    const expected = join(project, `${sessionId}.jsonl`)
    if (await exists(expected)) return this.#open(expected)
    const elsewhere = this.searchesEverywhere ? await findTranscript(claudeFolder, sessionId) : undefined
    this.searchesEverywhere = false
    return elsewhere === undefined ? undefined : this.#open(elsewhere)
  }

  #open(path: string): Transcript {
    const transcript = new Transcript(path, { teammates: () => this.listener.teammates() })
    this.#changes.add(undefined)
    this.#watch(dirname(path), transcript.subagentFolder)
    return transcript
  }

  async #takeIn(transcript: Transcript | undefined): Promise<void> {
    if (!transcript) return
    for await (const records of transcript.read({ changed: this.#changes.take() })) {
      if (this.#isClosed) return
      if (records.length > 0 && this.#hasAssumedResults) throw new LogReplacedError()
      if (this.conversation.problem?.kind === 'unreadable') this.conversation.problem = null
      for (const record of records) {
        // A transcript may hold records that were copied from another session.
        if ('sessionId' in this.source) record.sessionId = this.source.sessionId
        this.conversation.replay(record)
      }
    }
    for (const warning of transcript.warnings.all.slice(this.#warningsShown)) {
      this.conversation.log.add({ kind: 'notice', text: `In the log, ${warning}.` })
      this.#warningsShown++
    }
    if (!('path' in this.source)) return
    clearTimeout(this.#settling)
    if (Math.abs(Date.now() - transcript.changedAt) > SETTLE_MS) this.#assumeResults()
    else this.#settling = setTimeout(() => void this.read(), SETTLE_MS).unref()
  }

  #assumeResults(): void {
    for (const warning of this.#hasAssumedResults ? [] : this.listener.finished()) {
      this.conversation.log.add({ kind: 'notice', text: `Warning: ${warning}.` })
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
      // Its log then begins with the current session.
    }
  }
}

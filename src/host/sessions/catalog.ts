// The sessions on this machine, for choosing among them. Read only when asked: nothing here is watched.
import { statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { TranscriptHead } from '../../core/formats/claude/head-reader'
import type { SessionHead } from '../../core/protocol/results'
import { isOwnTeamName, isSessionId } from '../../core/formats/claude/list-names'
import type { LogContents } from '../../core/tasks/report'
import { summarise, type ListSummary } from '../../core/tasks/unfinished'
import { clip, oneLine } from '../../core/text'
import { allTranscripts, projectFolder, sessionIdOf } from '../claude/projects'
import { lastIn, readHead } from '../claude/transcript-ends'
import { readRunningSessions, type RunningSession } from '../claude/running-sessions'
import { mapInBatches, namesIn, realFolder } from '../system/files'
import { SessionReader } from './session-reader'

/** How far back to look for an unfinished list. */
const MAX_SEARCHED = 50
/** How many of the latest sessions are checked for having begun in a folder, although their files lie under another. */
const MAX_STRAYS = 200
const MAX_TITLE = 120
const STATS_AT_ONCE = 500

export const STATUS_OF = { idle: 'idle', busy: 'working', waiting: 'needs-you' } as const

function changedAtOf(path: string): number {
  try {
    return statSync(path).mtimeMs
  } catch {
    return 0
  }
}

async function newestFirst(paths: string[]): Promise<{ path: string; changedAt: number }[]> {
  const dated = []
  for (const path of paths) {
    // A synchronous `stat` costs a fifth of one through the thread pool, so use that, and yield only now and then.
    if (dated.length % STATS_AT_ONCE === STATS_AT_ONCE - 1) await nextTurn()
    dated.push({ path, changedAt: changedAtOf(path) })
  }
  return dated.sort((a, b) => b.changedAt - a.changedAt)
}

export class Catalog {
  /** A transcript's beginning never changes. */
  readonly #heads = new Map<string, TranscriptHead>()

  constructor(
    readonly claudeFolder: string,
    private readonly seenListOf: (sessionId: string) => string | undefined = () => undefined,
  ) {}

  async sessions(limit = Infinity): Promise<SessionHead[]> {
    const running = await readRunningSessions(this.claudeFolder)
    const paths = await allTranscripts(this.claudeFolder)
    const isRunning = (path: string) => running.some(({ sessionId }) => path.endsWith(`${sessionId}.jsonl`))
    const recent = (await newestFirst(paths)).filter(({ path }, index) => index < limit || isRunning(path))
    const past = await mapInBatches(recent, (transcript) => this.#headOf(transcript, running))
    const unwritten = running
      .filter(({ sessionId }) => !past.some(({ id }) => id === sessionId))
      .map(({ sessionId, folder, status, background }) => ({
        id: sessionId,
        folder,
        title: '',
        status: STATUS_OF[status],
        changedAt: Date.now(),
        background,
      }))
    return [...unwritten, ...past.filter(({ title, status }) => title !== '' || status !== 'ended')]
  }

  async summary(sessionId: string): Promise<ListSummary | undefined> {
    return summarise((await this.#readerOf(sessionId).read()).lists)
  }

  async latestUnfinished(folder: string): Promise<(SessionHead & ListSummary & { contents: LogContents }) | undefined> {
    const running = await readRunningSessions(this.claudeFolder)
    let searched = 0
    for await (const transcript of this.#transcriptsOf(folder)) {
      if (++searched > MAX_SEARCHED) break
      const reader = this.#readerOf(sessionIdOf(transcript.path), transcript.path)
      const contents = await reader.read().catch(() => undefined)
      const summary = contents && summarise(contents.lists)
      if (!contents || !summary || summary.completed === summary.total) continue
      return { ...(await this.#headOf(transcript, running)), ...summary, contents }
    }
    return undefined
  }

  /** The lists that people have named. */
  async listNames(): Promise<string[]> {
    const names = await namesIn(join(this.claudeFolder, 'tasks'))
    return names.filter((name) => /^[\w-]+$/.test(name) && !isSessionId(name) && !isOwnTeamName(name)).sort()
  }

  /** Newest first. Folders with like names share a project's folder, so only a transcript's records tell whose it is. */
  async *#transcriptsOf(folder: string) {
    const [project, real] = [await projectFolder(this.claudeFolder, folder), await realFolder(folder)]
    const isHere = async (recorded: string | undefined) =>
      recorded !== undefined && (await realFolder(recorded)).normalize() === real.normalize()
    for (const [index, transcript] of (await newestFirst(await allTranscripts(this.claudeFolder))).entries()) {
      const { path } = transcript
      // The project of one of its worktrees has a longer name that begins alike.
      if (index >= MAX_STRAYS && !path.startsWith(project)) continue
      const begun = (await this.#readHead(path)).folder
      const hasMovedHere = async () =>
        dirname(path) === project &&
        (begun === undefined || (await isHere(await lastIn(path, 'cwd').catch(() => undefined))))
      if ((await isHere(begun)) || (await hasMovedHere())) yield transcript
    }
  }

  async #readHead(path: string): Promise<TranscriptHead> {
    const head = this.#heads.get(path) ?? (await readHead(path))
    const titled = { ...head, title: clip(oneLine(head.title ?? ''), MAX_TITLE) }
    if (titled.title) this.#heads.set(path, titled)
    return titled
  }

  #readerOf(sessionId: string, transcriptPath?: string): SessionReader {
    return new SessionReader(this.claudeFolder, sessionId, { transcriptPath, seen: this.seenListOf(sessionId) })
  }

  async #headOf(
    { path, changedAt }: { path: string; changedAt: number },
    running: RunningSession[],
  ): Promise<SessionHead> {
    const { title = '', folder } = await this.#readHead(path)
    const id = sessionIdOf(path)
    const live = running.find(({ sessionId }) => sessionId === id)
    return {
      id,
      title,
      changedAt,
      folder: folder ?? live?.folder ?? '',
      status: live ? STATUS_OF[live.status] : 'ended',
      background: live?.background,
    }
  }
}

// The sessions on this machine, for choosing among them. Read only when asked: nothing here is watched.
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { SessionHead } from '../../core/protocol/results'
import { isOwnTeamName, isSessionId } from '../../core/formats/claude/list-names'
import type { LogContents } from '../../core/tasks/report'
import { summarise, type ListSummary } from '../../core/tasks/unfinished'
import { clip, oneLine } from '../../core/text'
import {
  allProjectFolders,
  projectFolder,
  readHead,
  sessionIdOf,
  transcriptsIn,
  type TranscriptHead,
} from '../claude/projects'
import { readRunningSessions, type RunningSession } from '../claude/running-sessions'
import { mapInBatches, namesIn } from '../system/files'
import { SessionReader } from './session-reader'

const MAX_LISTED = 1_000
/** How far back to look for an unfinished list. */
const MAX_SEARCHED = 50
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

  async sessions(limit = MAX_LISTED): Promise<SessionHead[]> {
    const running = await readRunningSessions(this.claudeFolder)
    const paths = (await mapInBatches(await allProjectFolders(this.claudeFolder), transcriptsIn)).flat()
    const isRunning = (path: string) => running.some(({ sessionId }) => path.endsWith(`${sessionId}.jsonl`))
    const recent = (await newestFirst(paths)).filter(
      ({ path }, index) => index < Math.min(limit, MAX_LISTED) || isRunning(path),
    )
    const past = await mapInBatches(recent, (transcript) => this.#headOf(transcript, running))
    const unwritten = running
      .filter(({ sessionId }) => !past.some(({ id }) => id === sessionId))
      .map(({ sessionId, folder, status }) => ({
        id: sessionId,
        folder,
        title: '',
        status: STATUS_OF[status],
        changedAt: Date.now(),
      }))
    return [...unwritten, ...past.filter(({ title, status }) => title !== '' || status !== 'ended')]
  }

  async summary(sessionId: string): Promise<ListSummary | undefined> {
    return summarise((await this.#readerOf(sessionId).read()).lists)
  }

  async latestUnfinished(folder: string): Promise<(SessionHead & ListSummary & { contents: LogContents }) | undefined> {
    const running = await readRunningSessions(this.claudeFolder)
    const transcripts = await newestFirst(await transcriptsIn(await projectFolder(this.claudeFolder, folder)))
    for (const transcript of transcripts.slice(0, MAX_SEARCHED)) {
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

  #readerOf(sessionId: string, transcriptPath?: string): SessionReader {
    return new SessionReader(this.claudeFolder, sessionId, { transcriptPath, seen: this.seenListOf(sessionId) })
  }

  async #headOf(
    { path, changedAt }: { path: string; changedAt: number },
    running: RunningSession[],
  ): Promise<SessionHead> {
    const head = this.#heads.get(path) ?? (await readHead(path))
    const title = clip(oneLine(head.title ?? ''), MAX_TITLE)
    if (title) this.#heads.set(path, { ...head, title })
    const id = sessionIdOf(path)
    const live = running.find(({ sessionId }) => sessionId === id)
    return {
      id,
      title,
      changedAt,
      folder: head.folder ?? live?.folder ?? '',
      status: live ? STATUS_OF[live.status] : 'ended',
    }
  }
}

import type { TaskList } from '../../core/tasks/model'
import { resolveLink, type Link } from '../lists/link'
import { projectFolder } from '../claude/projects'
import { SessionMonitor, type RunningSession } from '../claude/running-sessions'
import { SessionReader } from './session-reader'
import { coalesce } from '../system/coalesce'
import { FolderWatch } from '../system/folder-watch'

export interface OutsideSession {
  running: RunningSession
  link: Link
}

/** Follows a session that has no tab, for the one thing that only its transcript tells: which tasks it began. */
export class OutsideWork {
  lists: TaskList[] = []
  /** It has ended, and has been read for the last time. */
  isOver = false
  readonly #read: () => Promise<void>
  #watch?: FolderWatch
  #isEnding = false

  constructor(
    claudeFolder: string,
    readonly outsideSession: OutsideSession,
    private readonly changed: () => void,
  ) {
    const { running, link } = outsideSession
    const reader = new SessionReader(claudeFolder, running.sessionId, { seen: link.namespaceId, withEffort: true })
    this.#read = coalesce(async () => {
      const { lists } = await reader.read().catch(() => this)
      if (lists === this.lists) return
      this.lists = lists
      changed()
    })
    void projectFolder(claudeFolder, running.folder).then((project) => {
      if (!this.#isEnding) this.#watch = new FolderWatch(project, () => void this.#read())
      return this.#read()
    })
  }

  end(): void {
    if (this.#isEnding) return
    this.#isEnding = true
    this.#watch?.close()
    void this.#read().then(() => {
      this.isOver = true
      this.changed()
    })
  }
}

/** The running sessions of one Claude folder, each with its list. */
export class OutsideSessions {
  all: OutsideSession[] = []
  isKnown = false
  /** By session id. */
  readonly work = new Map<string, OutsideWork>()
  readonly #stopListening: () => void

  constructor(
    private readonly claudeFolder: string,
    private readonly changed: () => void,
  ) {
    const monitor = SessionMonitor.of(claudeFolder)
    const withLink = async (running: RunningSession) => ({
      running,
      link: await resolveLink(claudeFolder, { ...running, running }),
    })
    const refresh = coalesce(async () => {
      this.all = await Promise.all(monitor.sessions.map(withLink))
      this.isKnown = true
      changed()
    })
    this.#stopListening = monitor.listen(() => void refresh())
    void monitor.refresh().then(refresh)
  }

  /** Follows the work of these sessions. Any other is read once more, and then forgotten. */
  follow(wanted: OutsideSession[]): void {
    for (const [sessionId, work] of this.work) {
      if (work.isOver) this.work.delete(sessionId)
      else if (!wanted.some(({ running }) => running.sessionId === sessionId)) work.end()
    }
    for (const outsideSession of wanted.filter(({ running }) => !this.work.has(running.sessionId))) {
      this.work.set(outsideSession.running.sessionId, new OutsideWork(this.claudeFolder, outsideSession, this.changed))
    }
  }

  stop(): void {
    this.#stopListening()
    this.follow([])
  }
}

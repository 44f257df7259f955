import { SessionMonitor, type RunningSession } from '../claude/running-sessions'
import { resolveLink, type Link } from '../lists/link'
import { coalesce } from '../system/coalesce'
import { SessionReader } from './session-reader'

export interface OutsideSession {
  running: RunningSession
  link: Link
}

/** A session with no tab, followed for the one thing that only its transcript tells: which tasks it began. */
interface OutsideWork extends OutsideSession {
  reader: SessionReader
  /** `ending`: it is being read for the last time. */
  stage: 'followed' | 'ending' | 'over'
}

/** The running sessions of one Claude folder, each with its list. */
export class OutsideSessions {
  /** Undefined until the running sessions have been read. */
  all?: OutsideSession[]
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
      changed()
    })
    this.#stopListening = monitor.listen(() => void refresh())
    void monitor.refresh().then(refresh)
  }

  /** Follows the work of these sessions. Any other is read once more, and then forgotten. */
  follow(wanted: OutsideSession[]): void {
    for (const [sessionId, work] of this.work) {
      if (work.stage === 'over') this.work.delete(sessionId)
      else if (!wanted.some(({ running }) => running.sessionId === sessionId)) void this.#end(work)
    }
    for (const { running, link } of wanted.filter(({ running }) => !this.work.has(running.sessionId))) {
      const options = {
        folder: running.folder,
        seen: link.namespaceId,
        wants: 'effort',
        changed: this.changed,
      } as const
      const reader = new SessionReader(this.claudeFolder, running.sessionId, options)
      this.work.set(running.sessionId, { running, link, reader, stage: 'followed' })
      reader.read().catch(() => {})
    }
  }

  stop(): void {
    this.#stopListening()
    for (const { reader } of this.work.values()) reader.close()
  }

  async #end(work: OutsideWork): Promise<void> {
    if (work.stage === 'ending') return
    work.stage = 'ending'
    await work.reader.read().catch(() => {})
    work.reader.close()
    work.stage = 'over'
    this.changed()
  }
}

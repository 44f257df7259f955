import type { TaskList } from '../../core/tasks/model'
import type { LogContents } from '../../core/tasks/report'
import { followedIn } from './life'
import { Session, type SessionOwner } from './session'

export interface ReaderOptions extends Partial<Pick<SessionOwner, 'folder' | 'transcriptPath' | 'wants' | 'changed'>> {
  /** The named list that the session was last seen on. */
  seen?: string
}

/** The lists of a session that has no tab. It is the same `Session` that a tab would have, with no log kept. */
export class SessionReader {
  readonly #session: Session

  constructor(claudeFolder: string, sessionId: string, { seen, ...options }: ReaderOptions = {}) {
    const evidence = () => {
      const { tasks, running, fold } = this.#session
      return tasks.hasTaskTools === false
        ? undefined
        : { seen, folder: running?.folder ?? fold.facts.startFolder ?? '' }
    }
    const owner = { claudeFolder, folder: '', wants: 'lists', evidence, isOutside: () => true, ...options } as const
    this.#session = new Session(owner, sessionId)
  }

  get lists(): TaskList[] {
    return this.#session.fold.lists
  }

  get activity() {
    return this.#session.tasks.activity
  }

  /** Whether there is any trace of the session. Known after a read. */
  get isKnown(): boolean {
    const { life } = this.#session
    return life.state === 'running' || followedIn(life)?.transcript !== undefined || this.lists.length > 0
  }

  /** Takes in what is new. Rejects if the transcript cannot be read. */
  async read(): Promise<LogContents> {
    const session = this.#session
    const isFirst = session.life.state === 'piped'
    if (isFirst) session.follow()
    else await session.checkProcess()
    await session.loaded
    // On a shared list, who began what is placed only after one more look at the folder.
    if (!isFirst || session.linked.link?.scope === 'namespace') await session.linked.refresh()
    await session.team.read()

    const { error, transcript } = followedIn(session.life) ?? {}
    if (error) throw error
    const { link, folder } = session.linked
    const isGuess = link?.isCertain === false && this.lists.some(({ current, key }) => current && key === link.key)
    const warnings = [
      ...(transcript?.warnings.all ?? []),
      ...(folder?.faults ?? []).map(({ text }) => `${text}, skipped`),
      ...(isGuess ? [link.reason] : []),
    ]
    return { lists: this.lists, warnings }
  }

  close(): void {
    this.#session.close()
  }
}

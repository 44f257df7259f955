import { readEvents } from '../../core/formats/claude/read-events'
import { SessionTasks } from '../../core/formats/claude/session-tasks'
import type { LogContents } from '../../core/formats/log-reader'
import { findTranscript } from '../claude/projects'
import { findRunningSession, type RunningSession } from '../claude/running-sessions'
import { readSessionTodos } from '../claude/todo-files'
import { Transcript } from '../claude/transcript'
import { LinkedList } from '../lists/linked-list'

interface ReaderOptions {
  transcriptPath?: string
  /** The named list that the session was last seen on. */
  seen?: string
  /** What each task cost is wanted too, which takes every record. */
  withEffort?: boolean
}

/** Reads the lists that one session is linked to, with no tab and no watches. Each read takes in what is new. */
export class SessionReader {
  readonly #tasks = new SessionTasks()
  readonly #linked: LinkedList
  #transcript?: Transcript
  #running?: RunningSession
  #folder?: string
  #version?: string
  #hasRead = false

  constructor(
    private readonly claudeFolder: string,
    private readonly sessionId: string,
    private readonly options: ReaderOptions = {},
  ) {
    const { transcriptPath, seen } = options
    const tasks = this.#tasks
    tasks.enter(sessionId, Date.now())
    if (transcriptPath) this.#transcript = this.#open(transcriptPath)
    const evidence = () => {
      const folder = this.#running?.folder ?? this.#folder ?? ''
      return tasks.hasTaskTools === false
        ? undefined
        : { sessionId, folder, running: this.#running, team: tasks.team, seen }
    }
    this.#linked = new LinkedList({ claudeFolder, tasks, evidence })
  }

  /** Whether there is any trace of the session. Known after a read. */
  get isKnown(): boolean {
    return Boolean(this.#transcript ?? this.#running) || this.#tasks.lists.length > 0
  }

  async read(): Promise<LogContents> {
    const { claudeFolder, sessionId } = this
    this.#running = await findRunningSession(claudeFolder, sessionId)
    const path = this.#transcript ? undefined : await findTranscript(claudeFolder, sessionId)
    if (path) this.#transcript = this.#open(path)

    const replay = async () => {
      for await (const records of this.#transcript?.read() ?? [])
        for (const event of records.flatMap(readEvents)) {
          if (event.kind === 'context') this.#folder ??= event.folder
          if (event.kind === 'context') this.#version = event.version ?? this.#version
          this.#tasks.read({ ...event, sessionId }, event.writtenAt)
        }
      const todos = await readSessionTodos(claudeFolder, sessionId, this.#version)
      if (todos) this.#tasks.readTodoFile(todos, Date.now())
    }
    await (this.#hasRead ? replay().then(() => this.#linked.refresh()) : this.#linked.afterReplay(replay))
    this.#hasRead = true
    // On a shared list, who began what is placed only after one more look at the folder.
    if (this.#linked.link?.scope === 'namespace') await this.#linked.refresh()

    if (this.#running && this.#running.status !== 'idle') this.#tasks.proceed(Date.now())
    else this.#tasks.halt(this.#tasks.lastAt)
    return { lists: this.#tasks.lists, warnings: this.#warnings() }
  }

  #open(path: string): Transcript {
    return new Transcript(path, { onlyLists: !this.options.withEffort })
  }

  #warnings(): string[] {
    const { link, faults } = this.#linked
    const isGuess =
      link?.isCertain === false && this.#tasks.lists.some(({ current, key }) => current && key === link.key)
    return [
      ...(this.#transcript?.warnings.all ?? []),
      ...faults.map(({ text }) => `${text}, skipped`),
      ...(isGuess ? [link.reason] : []),
    ]
  }
}

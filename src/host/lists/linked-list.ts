import type { LinkInfo } from '../../core/agent/info'
import type { FolderContents, SessionTasks } from '../../core/formats/claude/session-tasks'
import { findTranscript, isFork } from '../claude/projects'
import { taskFolderPath } from '../claude/task-folder'
import type { Changed } from '../system/folder-watch'
import { Follower } from '../system/follower'
import { resolveLink, type Evidence, type Link } from './link'
import { ListFolder, WIPE_SETTLE_MS, type ListUser } from './list-folder'

export type OtherAgents = Pick<LinkInfo, 'others' | 'endedSessions'>

export interface ListOwner {
  claudeFolder: string
  tasks: SessionTasks
  /** Whether the folder is watched. If not, only `refresh` reads it. */
  isWatched: boolean
  /** Undefined while the session can have no Task list. */
  evidence(): Evidence | undefined
  changed(): void
}

/** Keeps a session's tasks equal to the folder of whichever list it is on. */
export class LinkedList implements ListUser {
  link?: Link
  folder?: ListFolder
  /** The session that `link` was found for. The agent may have moved on since. */
  sessionId = ''
  /** Who else is on the list. */
  otherAgents: OtherAgents = { others: [], endedSessions: [] }
  /** The next reading is a first one: anything may have happened to the list since the session's tasks last saw it. */
  #isFirst = true
  /** What the session's tasks were last given. Undefined while there is no folder. */
  #shown?: FolderContents
  #replay?: () => Promise<void>
  #isLinkInDoubt = true
  readonly #follower: Follower

  constructor(private readonly owner: ListOwner) {
    this.#follower = new Follower((changed) => this.#update(changed), owner)
    owner.tasks.onTaskCall = (then, id) =>
      void this.refresh(id === undefined ? undefined : new Set([`${id}.json`])).then(then)
  }

  /** Checks the link, and reads the folder again. */
  refresh(changed?: Changed): Promise<void> {
    this.#isLinkInDoubt = true
    return this.#follower.read(changed)
  }

  /** Runs `replay` of the session's past, and only then reads the folder, which has the last word. */
  afterReplay(replay: () => Promise<void>): Promise<void> {
    this.#replay = replay
    return this.refresh()
  }

  heard(changed: Changed): void {
    // The folder's first file is itself evidence of the link.
    void (changed && this.link?.isCertain ? this.#follower.read(changed) : this.refresh(changed))
  }

  deletedByHand(id: string): void {
    if (this.link) this.owner.tasks.forget(this.link, id)
  }

  close(): void {
    this.#follower.close()
    this.folder?.leave(this)
  }

  async #update(changed: Changed): Promise<void> {
    const { tasks } = this.owner
    const { folder } = this
    const isInDoubt = this.#isLinkInDoubt
    this.#isLinkInDoubt = false
    if (isInDoubt) await this.#relink(false)
    const replay = this.#replay
    if (replay) {
      this.#replay = undefined
      // If we were reading the folder already, our tasks are up to date, and the replay does not make this a first reading.
      this.#isFirst ||= !tasks.hasFolder
      await tasks.replay(replay)
      await this.#relink(true)
    }
    await this.folder?.read(this.folder === folder ? changed : undefined)
    if (this.link && this.folder) await this.#show(this.link, this.folder)
    this.owner.changed()
    if (this.folder?.isUnsettled) this.#follower.readAgainIn(WIPE_SETTLE_MS)
  }

  async #relink(hasLearntMore: boolean): Promise<void> {
    const { claudeFolder, tasks, isWatched } = this.owner
    const evidence = this.owner.evidence()
    const link = evidence && (await resolveLink(claudeFolder, evidence))
    if (this.#follower.isClosed) return
    if (evidence && evidence.sessionId !== tasks.sessionId) return this.#relink(hasLearntMore)

    const hasMoved = link?.key !== this.link?.key
    // The link has become certain, so tasks known only from the transcript must now be checked against the folder.
    this.#isFirst ||= this.link?.isCertain === false && link?.isCertain === true && !tasks.hasFolder
    this.link = link
    this.sessionId = tasks.sessionId
    if (!hasMoved) return

    tasks.link(link, Date.now(), hasLearntMore)
    const path = link && taskFolderPath(claudeFolder, link.key)
    this.folder?.leave(this)
    this.folder = path === undefined ? undefined : isWatched ? ListFolder.join(path, this) : new ListFolder(path)
    this.#isFirst = true
    this.#shown = undefined
  }

  async #show(link: Link, { contents }: ListFolder): Promise<void> {
    const { tasks } = this.owner
    if (contents === 'unreadable') {
      this.#shown = undefined
      tasks.hasFolder = false
      return
    }
    // The agent has moved on meanwhile, and the next update will follow it.
    if (this.sessionId !== tasks.sessionId && link.scope === 'session') return
    if (contents === 'absent') return this.#showAbsent(link)
    if (this.#isFirst || contents !== this.#shown) {
      const known = new Set(this.#isFirst ? [] : this.#shown?.tasks)
      tasks.readFolder(link, { ...contents, known }, Date.now(), this.#isFirst)
    }
    this.#shown = contents
    this.#isFirst = false
  }

  async #showAbsent(link: Link): Promise<void> {
    const { claudeFolder, tasks } = this.owner
    const hasFolded = this.#isFirst && tasks.lists.some(({ current, key }) => current && key === link.key)
    const transcript = hasFolded ? await findTranscript(claudeFolder, tasks.sessionId) : undefined
    // Claude Code has cleaned up the whole session, so ours is the only copy. It stays until the session starts afresh.
    if (hasFolded && !transcript) return
    const isForked = transcript !== undefined && (await isFork(claudeFolder, transcript))
    if (isForked) tasks.dropCopy(link.key)
    if (this.#shown || (hasFolded && (link.isCertain || isForked))) {
      tasks.readFolder(link, { tasks: [], hasHighWaterMark: !isForked }, Date.now(), this.#isFirst)
    }
    this.#shown = undefined
    this.#isFirst = tasks.hasFolder = false
  }
}

import type { SessionTasks } from '../../core/formats/claude/session-tasks'
import { isTaskFileName } from '../../core/formats/claude/task-files'
import type { ListedTask } from '../../core/tasks/events'
import { resolveLink, type Evidence, type Link } from './link'
import { findTranscript, isFork } from '../claude/projects'
import { TaskFolder, taskFolderPath, type FolderReading } from '../claude/task-folder'
import { whyFileFailed } from '../system/file-errors'
import { coalesce } from '../system/coalesce'
import { Changes, FolderWatch, type Changed } from '../system/folder-watch'

/** A wipe deletes its files one by one. For this long, a finished list that shrinks may be in the middle of one. */
const WIPE_SETTLE_MS = 1_500

export interface ListOwner {
  claudeFolder: string
  tasks: SessionTasks
  /** Undefined while the session can have no Task list. */
  evidence(): Evidence | undefined
  /** If given, the folder is watched. If not, only `refresh` reads it. */
  changed?: () => void
}

/** Keeps a session's tasks equal to the folder of whichever list it is on. */
export class LinkedList {
  link?: Link
  faults: FolderReading['faults'] = []
  #folder?: TaskFolder
  #watch?: FolderWatch
  #linkedSession?: string
  #isFirst = true
  /** What was last applied. Undefined while there is no folder. */
  #shown?: ListedTask[]
  #shrunkAt?: number
  #replay?: () => Promise<void>
  readonly #changes = new Changes()
  #isLinkInDoubt = true
  #recheck?: NodeJS.Timeout
  #isClosed = false

  constructor(private readonly owner: ListOwner) {
    owner.tasks.onTaskCall = (then, id) =>
      void this.refresh(id === undefined ? undefined : new Set([`${id}.json`])).then(then)
  }

  /** Checks the link, and reads the folder again. Of the files that it had, only those named are looked at. */
  refresh(changed?: Changed): Promise<void> {
    this.#isLinkInDoubt = true
    return this.#look(changed)
  }

  #look(changed: Changed): Promise<void> {
    this.#changes.add(changed)
    return this.#run()
  }

  readonly #run = coalesce(async () => {
    const isInDoubt = this.#isLinkInDoubt
    this.#isLinkInDoubt = false
    if (isInDoubt) await this.#relink(false)
    const replay = this.#replay
    if (replay) {
      this.#replay = undefined
      // A folder that we were reading already has been right all along.
      this.#isFirst ||= !this.owner.tasks.hasFolder
      await this.owner.tasks.replay(replay)
      await this.#relink(true)
    }
    await this.#read()
    this.owner.changed?.()
    // Neither the end of a wipe's pause nor a file's staying broken makes an event.
    clearTimeout(this.#recheck)
    const isPending =
      this.#shrunkAt !== undefined || this.faults.some(({ since }) => Date.now() - since < WIPE_SETTLE_MS)
    if (isPending && this.#watch && !this.#isClosed)
      this.#recheck = setTimeout(() => void this.#look(new Set()), WIPE_SETTLE_MS).unref()
  })

  /** Runs `replay` of the session's past, and only then reads the folder, which has the last word. */
  afterReplay(replay: () => Promise<void>): Promise<void> {
    this.#replay = replay
    return this.refresh()
  }

  close(): void {
    this.#isClosed = true
    this.#watch?.close()
  }

  async #relink(hasLearntMore: boolean): Promise<void> {
    const { claudeFolder, tasks, changed } = this.owner
    const evidence = this.owner.evidence()
    const link = evidence && (await resolveLink(claudeFolder, evidence))
    if (this.#isClosed) return
    if (evidence && evidence.sessionId !== tasks.sessionId) return this.#relink(hasLearntMore)

    const hasMoved = link?.key !== this.link?.key
    // What was only folded so far must now stand up to the folder.
    this.#isFirst ||= this.link?.isCertain === false && link?.isCertain === true && !tasks.hasFolder
    this.link = link
    this.#linkedSession = tasks.sessionId
    if (!hasMoved) return

    tasks.link(link, Date.now(), hasLearntMore)
    this.#watch?.close()
    this.#folder = link && new TaskFolder(taskFolderPath(claudeFolder, link.key))
    // The folder's first file is itself evidence of the link.
    const hear = (names: Changed) => void (names && this.link?.isCertain ? this.#look(names) : this.refresh(names))
    this.#watch = this.#folder && changed && new FolderWatch(this.#folder.path, hear, isTaskFileName)
    this.#isFirst = true
    this.#shown = this.#shrunkAt = undefined
    this.faults = []
  }

  async #read(): Promise<void> {
    const { link } = this
    if (!link || !this.#folder) return
    let reading: FolderReading | undefined
    try {
      reading = await this.#folder.read(this.#changes.take())
    } catch (error) {
      this.faults = [{ text: `${this.#folder.path}: ${whyFileFailed(error)}`, since: 0 }]
      this.#shown = undefined
      this.owner.tasks.hasFolder = false
      return
    }
    // The agent has moved on meanwhile, and the next run will follow it.
    if (this.#linkedSession !== this.owner.tasks.sessionId && link.scope === 'session') return

    this.faults = reading?.faults ?? []
    if (!reading) return this.#readAbsent(link)
    if (this.#isNews(reading)) {
      this.owner.tasks.readFolder(
        link,
        { ...reading, known: new Set(this.#isFirst ? [] : this.#shown) },
        Date.now(),
        this.#isFirst,
      )
      this.#shown = reading.tasks
    }
    this.#isFirst = false
  }

  #isNews({ tasks, isChanged }: FolderReading): boolean {
    if (this.#isFirst || !this.#shown) return true
    const isAllDone = [...this.#shown, ...tasks].every(({ status }) => status === 'completed')
    const mayBeMidWipe = isAllDone && tasks.length > 0 && tasks.length < this.#shown.length
    const wasHeldBack = this.#shrunkAt !== undefined
    if (mayBeMidWipe && isChanged) this.#shrunkAt = Date.now()
    if (mayBeMidWipe && Date.now() - (this.#shrunkAt ?? 0) < WIPE_SETTLE_MS) return false
    this.#shrunkAt = undefined
    return isChanged || wasHeldBack
  }

  async #readAbsent(link: Link): Promise<void> {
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

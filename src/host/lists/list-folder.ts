import type { FolderContents } from '../../core/formats/claude/session-tasks'
import { isTaskFileName } from '../../core/formats/claude/task-files'
import type { Reversal, Step } from '../../core/tasks/reversal'
import { idsNamedBy, type Edit } from '../../core/steering/edits'
import { TaskFolder, type FolderReading } from '../claude/task-folder'
import { whyFileFailed } from '../system/file-errors'
import { FolderWatch, type Changed } from '../system/folder-watch'
import { Follower } from '../system/follower'
import type { Holding } from './task-writer'

/** A wipe deletes its files one by one. For this long, a finished list that shrinks may be in the middle of one. */
export const WIPE_SETTLE_MS = 1_500

/** A session that is on the list. */
export interface ListUser {
  /** The folder may have changed. It is read once for all who then ask. */
  heard(changed: Changed): void
  /** A person has deleted this task, so its going is no wipe. */
  deletedByHand(id: string): void
}

const fileNames = (ids: string[]) => new Set(ids.map((id) => `${id}.json`))

const shared = new Map<string, ListFolder>()

/** One Task list's folder. Every watched session on the list has the same object, and so the same watch and reading. */
export class ListFolder {
  /** Replaced only when it says something new. */
  contents: FolderContents | 'absent' | 'unreadable' = 'absent'
  faults: FolderReading['faults'] = []
  readonly #files: TaskFolder
  readonly #users = new Set<ListUser>()
  readonly #follower = new Follower((changed) => this.#read(changed))
  #watch?: FolderWatch
  /** Set while a reading is held back, in case it shows only the first part of a wipe. */
  #shrunkAt?: number

  /** Gives the folder's one object. It is watched until its last user leaves. */
  static join(path: string, user: ListUser): ListFolder {
    const folder = shared.get(path) ?? new ListFolder(path)
    shared.set(path, folder)
    folder.#users.add(user)
    const tellAll = (changed: Changed) => folder.#users.forEach((each) => each.heard(changed))
    folder.#watch ??= new FolderWatch(path, tellAll, isTaskFileName)
    return folder
  }

  constructor(readonly path: string) {
    this.#files = new TaskFolder(path)
  }

  /** Whether to read again soon. No watch fires when a possible wipe goes no further, or when a file stays broken. */
  get isUnsettled(): boolean {
    return this.#shrunkAt !== undefined || this.faults.some(({ since }) => Date.now() - since < WIPE_SETTLE_MS)
  }

  leave(user: ListUser): void {
    if (!this.#users.delete(user) || this.#users.size > 0) return
    this.#watch?.close()
    shared.delete(this.path)
  }

  /** Reads the folder again. Of the files already known, only those in `changed` are looked at. */
  read(changed?: Changed): Promise<void> {
    return this.#follower.read(changed)
  }

  /** Writes a person's edit under Claude Code's own locks. Resolves to the task's id. */
  async edit(edit: Edit): Promise<string> {
    // Loaded late, so that a command that only reads starts sooner.
    const { writeEdit } = await import('./task-writer')
    await this.read(fileNames(idsNamedBy(edit)))
    if (this.contents === 'unreadable') throw new Error(this.faults[0]?.text)
    const written = await writeEdit(this.path, edit, this.#files)
    if (edit.type === 'delete') for (const user of this.#users) user.deletedByHand(edit.id)
    await this.read(fileNames(written))
    return written[0]
  }

  /** Sets a task's owner or status to what `choose` makes of them, within Claude Code's own locks. False if it is gone. */
  async setHolding(id: string, choose: (now: Holding) => Partial<Holding>): Promise<boolean> {
    return (await import('./task-writer')).writeHolding(this.path, id, choose)
  }

  /** Takes back what an agent did, within Claude Code's own locks. `names` are the owners that stand for that agent. */
  async takeBack(reversals: Reversal[], names: string[]): Promise<Step[]> {
    const dropped = (id: string) => this.#users.forEach((user) => user.deletedByHand(id))
    return (await import('./reversal-writer')).writeReversals(this.path, reversals, names, dropped)
  }

  async copyTo(path: string): Promise<void> {
    return (await import('./reversal-writer')).copyList(this.path, path)
  }

  async #read(changed: Changed): Promise<void> {
    // Even to list a long folder takes a while, and its watch would have named any file.
    if (changed?.size === 0 && this.#watch && !this.isUnsettled && this.faults.length === 0) return
    try {
      const reading = await this.#files.read(changed)
      this.faults = reading?.faults ?? []
      if (!reading || this.#isNews(reading)) this.#show(reading ?? 'absent')
    } catch (error) {
      this.faults = [{ text: `${this.path}: ${whyFileFailed(error)}`, since: 0 }]
      this.#show('unreadable')
    }
  }

  #show(contents: ListFolder['contents']): void {
    this.contents = contents
    this.#shrunkAt = undefined
  }

  #isNews({ tasks, isChanged, hasHighWaterMark }: FolderReading): boolean {
    const shown = this.contents
    if (typeof shown === 'string') return true
    const hasShrunk = tasks.length > 0 && tasks.length < shown.tasks.length
    const mayBeMidWipe = hasShrunk && [...shown.tasks, ...tasks].every(({ status }) => status === 'completed')
    if (mayBeMidWipe && isChanged) this.#shrunkAt = Date.now()
    if (mayBeMidWipe && Date.now() - (this.#shrunkAt ?? 0) < WIPE_SETTLE_MS) return false
    return isChanged || this.#shrunkAt !== undefined || hasHighWaterMark !== shown.hasHighWaterMark
  }
}

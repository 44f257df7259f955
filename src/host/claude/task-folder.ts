import { readdir, readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { FolderContents } from '../../core/formats/claude/session-tasks'
import { isTaskFileName, readTaskFile, tasksInFiles, type TaskFile } from '../../core/formats/claude/task-files'
import { sameJson } from '../../core/json'
import { MAX_RECORD_BYTES, MAX_RECORD_MIB } from '../../core/limits'
import { decodeText } from '../../core/records/line-splitter'
import { errorCode, whyFileFailed } from '../system/file-errors'
import { mapInBatches, namesIn } from '../system/files'
import { Changes, type Changed } from '../system/folder-watch'
import { isUnchanged, stampOf, type Stamp } from '../system/stamp'

interface Known {
  stamp?: Stamp
  /** The last good value. It stays the same object while the file says the same. */
  task?: TaskFile
  fault?: { why: string; since: number }
}

export interface FolderReading extends FolderContents {
  isChanged: boolean
  /** Files that cannot be read. `since` tells one that is being written from one that is broken. */
  faults: { text: string; since: number }[]
}

export const taskFolderPath = (claudeFolder: string, key: string) => join(claudeFolder, 'tasks', key)

/** Whether a list has ever had a task. Teams leave empty folders as decoys. */
export async function isUsedList(path: string): Promise<boolean> {
  return (await namesIn(path)).some((name) => isTaskFileName(name) || name === '.highwatermark')
}

/** Reads one list's folder again and again, opening only the files that have changed. */
export class TaskFolder {
  /** As of the last reading. */
  tasks: FolderContents['tasks'] = []
  readonly #files = new Map<string, Known>()
  /** A watch names a file only once, so the name is kept through a reading that fails. */
  readonly #unread = new Changes()
  /** What the last listing found, if it and every file could be read. */
  #listed?: Pick<FolderReading, 'hasHighWaterMark'>

  constructor(readonly path: string) {}

  get taskFiles(): TaskFile[] {
    return [...this.#files.values()].map(({ task }) => task).filter((task) => task !== undefined)
  }

  /** Undefined if there is no folder. Rejects if there is one that cannot be read. */
  async read(reported?: Changed): Promise<FolderReading | undefined> {
    this.#unread.add(reported)
    const updated = await this.#readUpdates()
    if (updated) return updated
    this.#listed = undefined
    const names = await readdir(this.path).catch((error: unknown) => {
      if (errorCode(error) !== 'ENOENT') throw error
    })
    const changed = this.#unread.take()
    const files = this.#files
    const taskNames = names?.filter(isTaskFileName) ?? []
    const isSound = (known: Known | undefined) => known !== undefined && !known.fault
    const inDoubt = changed ? taskNames.filter((name) => changed.has(name) || !isSound(files.get(name))) : taskNames
    const read = await mapInBatches(inDoubt, async (name) => [name, await this.#readFile(name, changed)] as const)
    let isChanged = false
    for (const [name, known] of read) {
      isChanged ||= files.has(name) !== (known !== undefined) || files.get(name)?.task !== known?.task
      if (known) files.set(name, known)
      else files.delete(name)
    }
    if (files.size > taskNames.length - read.filter(([, known]) => !known).length) {
      const present = new Set(taskNames)
      for (const name of files.keys()) if (!present.has(name)) files.delete(name)
      isChanged = true
    }
    if (isChanged) this.tasks = tasksInFiles(this.taskFiles)
    if (!names) return undefined
    const hasHighWaterMark = names.includes('.highwatermark')
    // A file with a fault is always read again.
    const faults = read.flatMap(([name, known]) =>
      known?.fault ? [{ text: `${name}: ${known.fault.why}`, since: known.fault.since }] : [],
    )
    if (faults.length === 0) this.#listed = { hasHighWaterMark }
    return { isChanged, tasks: this.tasks, hasHighWaterMark, faults }
  }

  /** Even to list a long folder takes a while, and no listing is needed if known files have only been updated. */
  async #readUpdates(): Promise<FolderReading | undefined> {
    const changed = this.#unread.take()
    const names = [...(changed ?? [])]
    const isKnown = this.#listed && names.every((name) => this.#files.has(name))
    const read = isKnown ? await mapInBatches(names, (name) => this.#readFile(name, changed)) : []
    if (!this.#listed || read.length === 0 || read.some((known) => !known || known.fault))
      return void this.#unread.add(changed)
    const isChanged = names.some((name, index) => this.#files.get(name)?.task !== read[index]?.task)
    names.forEach((name, index) => this.#files.set(name, read[index] as Known))
    if (isChanged) this.tasks = tasksInFiles(this.taskFiles)
    return { ...this.#listed, isChanged, tasks: this.tasks, faults: [] }
  }

  async #readFile(name: string, changed: Changed): Promise<Known | undefined> {
    const known = this.#files.get(name)
    const path = join(this.path, name)
    let stamp: Stamp | undefined
    try {
      const stats = await stat(path)
      stamp = stampOf(stats)
      if (!changed?.has(name) && !known?.fault && isUnchanged(known?.stamp, stamp)) return known
      if (!stats.isFile()) throw new Error('it is not a file')
      if (stats.size > MAX_RECORD_BYTES) throw new Error(`it is over ${MAX_RECORD_MIB} MiB`)
      const task = readTaskFile(name, decodeText(await readFile(path)))
      if (!task) throw new Error('it is not a whole task')
      return { stamp, task: sameJson(task, known?.task) ? known?.task : task }
    } catch (error) {
      if (errorCode(error) === 'ENOENT') return undefined
      if (known?.fault && known.stamp?.text === stamp?.text) return known
      // A new file is empty for a moment, and an edited one may be half written.
      return { stamp, task: known?.task, fault: { why: whyFileFailed(error), since: Date.now() } }
    }
  }
}

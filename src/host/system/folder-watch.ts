import { realpathSync, statSync, watch, type FSWatcher } from 'node:fs'
import { basename, dirname, isAbsolute, relative, sep } from 'node:path'
import { errorCode } from './file-errors'

/** One change on disk is several events. Under a flood, this is also the least time between two reports. */
const GATHER_MS = 2
/** The system can drop events, and says nothing when a folder above is moved. */
const BACKSTOP_MS = 15_000
/** For what is shown in passing, and is not worth waking for as often. */
export const LAZY_BACKSTOP_MS = 120_000
const POLL_MS = 500
/** On macOS, the time that the stream of events is given to start again. */
const RESTART_MS = 250
const USED_UP: unknown[] = ['ENOSPC', 'EMFILE', 'ENFILE', 'ENOMEM']

/** The names in a folder that may have changed. Undefined: any of them. */
export type Changed = ReadonlySet<string> | undefined

/** Called whenever the system has no watch left to give. */
export const onWatchesUsedUp = new Set<() => void>()

function nearestFolder(path: string): string {
  try {
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path
  } catch {
    // We may not look at this folder, so watch its parent, which will tell when that changes.
  }
  return dirname(path) === path ? path : nearestFolder(dirname(path))
}

/** On macOS all watches share one stream, which starts afresh whenever one is added or closed, and misses what happens meanwhile. */
const onStreamRestarted = new Set<() => void>()
let restarting: NodeJS.Timeout | undefined

function lookAfterRestart(): void {
  clearTimeout(restarting)
  restarting = setTimeout(() => onStreamRestarted.forEach((look) => look()), RESTART_MS).unref()
}

/** Gathers changes until they are taken. At first, anything may have changed. */
export class Changes {
  #names?: Set<string>

  add(changed: Changed): void {
    if (!changed) this.#names = undefined
    for (const name of changed ?? []) this.#names?.add(name)
  }

  take(): Changed {
    const names = this.#names
    this.#names = new Set()
    return names
  }
}

/** Says when a folder may have changed. The folder need not exist yet, and may be deleted and made again. */
export class FolderWatch {
  #watcher?: FSWatcher
  #watched?: string
  readonly #lookAgain = () => this.#gather(undefined)
  #gathering?: NodeJS.Timeout
  #backstop?: NodeJS.Timeout
  readonly #changes = new Changes()

  constructor(
    private readonly folder: string,
    private readonly onChange: (changed: Changed) => void,
    private readonly matters: (name: string) => boolean = () => true,
    private readonly backstopMs = BACKSTOP_MS,
    private readonly platform = process.platform,
  ) {
    if (platform === 'darwin') onStreamRestarted.add(this.#lookAgain)
    this.#changes.take()
    this.#watch()
  }

  close(): void {
    clearTimeout(this.#backstop)
    clearTimeout(this.#gathering)
    this.#watcher?.close()
    if (onStreamRestarted.delete(this.#lookAgain)) lookAfterRestart()
  }

  /** A watch dies silently with its folder, and a new folder may get the same inode, so in doubt it is set anew. */
  #watch(): void {
    const watched = nearestFolder(this.folder)
    // macOS watches a path, whatever folder is there.
    if (this.platform !== 'darwin' || !this.#watcher || watched !== this.#watched) this.#replaceWatcher(watched)
    clearTimeout(this.#backstop)
    this.#backstop = setTimeout(this.#lookAgain, this.#watcher ? this.backstopMs : POLL_MS).unref()
  }

  #replaceWatcher(watched: string): void {
    const old = this.#watcher
    const [next] = relative(watched, this.folder).split(sep)
    const hear = (_event: string, name: string | null) => {
      // Windows reports the deletion of the watched folder by its whole path.
      if (!name || isAbsolute(name) || name === next || name === basename(watched)) this.#gather(undefined)
      else if (watched === this.folder && this.matters(name)) this.#gather(new Set([name]))
    }
    try {
      // libuv aborts the process if it watches a folder by a short name, such as RUNNER~1.
      const path = this.platform === 'win32' ? realpathSync.native(watched) : watched
      this.#watcher = watch(path, { persistent: false }, hear).on('error', () => {
        this.#watched = undefined
        this.#lookAgain()
      })
      this.#watched = watched
      if (this.platform === 'darwin') lookAfterRestart()
      if (nearestFolder(this.folder) !== watched) this.#gather(undefined)
    } catch (error) {
      this.#watcher = undefined
      if (USED_UP.includes(errorCode(error))) for (const tell of onWatchesUsedUp) tell()
    }
    old?.close()
  }

  #gather(changed: Changed): void {
    this.#changes.add(changed)
    this.#gathering ??= setTimeout(() => {
      const gathered = this.#changes.take()
      this.#gathering = undefined
      if (!gathered) this.#watch()
      this.onChange(gathered)
    }, GATHER_MS)
  }
}

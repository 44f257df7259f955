import { statSync, watch, type FSWatcher } from 'node:fs'
import { basename, dirname, relative, sep } from 'node:path'
import { errorCode } from './file-errors'

/** One change on disk is several events. Under a flood, this is also the least time between two reports. */
const GATHER_MS = 2
/** The system can drop events, and says nothing when a folder above is moved. */
const BACKSTOP_MS = 15_000
/** For what is shown in passing, and is not worth waking for as often. */
export const LAZY_BACKSTOP_MS = 120_000
const POLL_MS = 500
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
  #gathering?: NodeJS.Timeout
  #backstop?: NodeJS.Timeout
  readonly #changes = new Changes()

  constructor(
    private readonly folder: string,
    private readonly onChange: (changed: Changed) => void,
    private readonly matters: (name: string) => boolean = () => true,
    private readonly backstopMs = BACKSTOP_MS,
  ) {
    this.#changes.take()
    this.#watch()
  }

  close(): void {
    clearTimeout(this.#backstop)
    clearTimeout(this.#gathering)
    this.#watcher?.close()
  }

  /** A watch dies silently with its folder, and a new folder may get the same inode, so in doubt it is set anew. */
  #watch(): void {
    const old = this.#watcher
    const watched = nearestFolder(this.folder)
    const [next] = relative(watched, this.folder).split(sep)
    const hear = (_event: string, name: string | null) => {
      if (!name || name === next || name === basename(watched)) this.#gather(undefined)
      else if (watched === this.folder && this.matters(name)) this.#gather(new Set([name]))
    }
    try {
      this.#watcher = watch(watched, { persistent: false }, hear).on('error', () => this.#gather(undefined))
      if (nearestFolder(this.folder) !== watched) this.#gather(undefined)
    } catch (error) {
      this.#watcher = undefined
      if (USED_UP.includes(errorCode(error))) for (const tell of onWatchesUsedUp) tell()
    }
    old?.close()
    clearTimeout(this.#backstop)
    this.#backstop = setTimeout(() => this.#gather(undefined), this.#watcher ? this.backstopMs : POLL_MS).unref()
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

import { statSync, watch, type FSWatcher } from 'node:fs'
import { dirname } from 'node:path'

/** One change on disk is several events. */
const GATHER_MS = 20
/** The system can drop events, or have no watches left to give. */
const BACKSTOP_MS = 2_000

function nearestFolder(path: string): string {
  try {
    if (statSync(path).isDirectory()) return path
  } catch {
    // Not there yet, or not ours to see: its parent will tell when that changes.
  }
  return dirname(path) === path ? path : nearestFolder(dirname(path))
}

/** Says when a folder may have changed. The folder need not exist yet, and may be deleted and made again. */
export class FolderWatch {
  #watcher?: FSWatcher
  #gathering?: NodeJS.Timeout
  readonly #backstop = setInterval(() => this.#report(), BACKSTOP_MS).unref()

  constructor(
    private readonly folder: string,
    private readonly onChange: () => void,
  ) {
    this.#watch()
  }

  close(): void {
    clearInterval(this.#backstop)
    clearTimeout(this.#gathering)
    this.#watcher?.close()
  }

  /** A watch dies silently with its folder, and a new folder may get the same inode, so it is always set anew. */
  #watch(): void {
    const old = this.#watcher
    const gather = () => (this.#gathering ??= setTimeout(() => this.#report(), GATHER_MS))
    try {
      const watched = nearestFolder(this.folder)
      this.#watcher = watch(watched, { persistent: false }, gather).on('error', gather)
      if (nearestFolder(this.folder) !== watched) gather()
    } catch {
      this.#watcher = undefined
    }
    old?.close()
  }

  #report(): void {
    clearTimeout(this.#gathering)
    this.#gathering = undefined
    this.#watch()
    this.onChange()
  }
}
